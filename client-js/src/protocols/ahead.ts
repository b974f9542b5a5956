// Ahead of the vote. A term is late if its base or its exponent waits for the vote, and all others
// can be computed early. So can the mask of a late term's base, and the correction h^(-a·y) wherever
// y is early, since it needs no x.

import type { Calculator } from '../core/calculator.js';
import { bitLength } from '../core/integers.js';
import { joined, type Product, type Term } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import { blindBases, correctionsOf, type Logarithm, type Mask, type MaskGroup } from './masks.js';

/** Checking a result costs the client about as much as a power of so many bits. */
const CHECK_BITS = 32;

/** For each formula, its early and its late terms. Either may be empty. */
export interface Phases {
  readonly early: readonly Product[];
  readonly late: readonly Product[];
}

/** A mask for each secret base of the late terms, whether that base is itself early or late. */
export interface LateMasks {
  readonly group: MaskGroup;
  readonly masks: readonly Mask[];
}

export function phasesOf(products: readonly Product[]): Phases {
  const isLate = ({ base, exponent }: Term) => base.late || exponent.late;
  return {
    early: products.map((terms) => terms.filter((term) => !isLate(term))),
    late: products.map((terms) => terms.filter(isLate)),
  };
}

/** Whether sending the terms would save less than half a power, which is about a round trip. */
export function isCheap(products: readonly Product[], modulus: bigint): boolean {
  const saved = products.flat().map(({ exponent }) => Math.max(exponent.bits - CHECK_BITS, 0));
  return 2 * saved.reduce((sum, bits) => sum + bits, 0) < bitLength(modulus);
}

/** The early terms, with the corrections that are known before the vote. They need no mask's value. */
export function* correctEarly(
  { early, late }: Phases,
  { group, masks }: { group: MaskGroup; masks: readonly Logarithm[] },
): Steps<Product[]> {
  return joined(early, yield* correctionsOf(late, masks, group, (y) => !y.late));
}

/**
 * The late terms once their values are in, with the remaining corrections. Each raises w, wherever
 * it is computed, or the early corrections would not cancel.
 */
export function* maskLate(
  late: readonly Product[],
  { group, masks }: LateMasks,
  calculator: Calculator,
): Steps<Product[]> {
  return joined(
    yield* blindBases(late, masks, calculator),
    yield* correctionsOf(late, masks, group, (y) => y.late === true),
  );
}
