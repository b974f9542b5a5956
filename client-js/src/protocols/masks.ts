// A secret base x is hidden by a mask v = h^a, for a uniform a. Then w = x·v is uniform and may be
// public, and x^y = w^y · h^(-a·y), where only exponents are secret. Hohenberger and Lysyanskaya,
// "How to Securely Outsource Cryptographic Computations", do the same job with pairs (a, h^a) that
// were computed beforehand.

import type { Calculator } from '../core/calculator.js';
import { bitLength } from '../core/integers.js';
import {
  type Base,
  boundOver,
  type Exponent,
  gridOf,
  isExposed,
  type Job,
  type Product,
  replaceEach,
  unsignedSecret,
} from '../core/job.js';
import type { Random } from '../core/random.js';
import { reduceSecret, weightedSum } from '../core/secret-integers.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { Structure } from '../groups/validation.js';

/** Masks are drawn from the powers of h. Those must hold every base, or w shows its coset. */
export interface MaskGroup {
  /** h, and its order. */
  readonly generator: Base;
  readonly order: bigint;
  /** Whether h generates all of 1..p-1. If not, a secret base must have order q. */
  readonly hidesAnyBase: boolean;
}

/** a and v = h^a. It serves one base in one call: two bases with one mask show their quotient. */
export interface Mask {
  readonly logarithm: bigint;
  readonly value: bigint;
}

/** A mask whose value is yet to be computed. */
export type Logarithm = Omit<Mask, 'value'>;

/** There is none unless p is a safe prime, or the group names q and g. */
export function maskGroupOf({ p, q, g, safe }: Structure): MaskGroup | undefined {
  const fixed = (value: bigint) => ({ value, secret: false, fixed: true });
  const isNamed = q !== undefined && g !== undefined;
  // Minus an element of order (p-1)/2 generates everything. As a square, 4 has that order.
  if (safe) return { generator: fixed(p - (isNamed ? g : 4n)), order: p - 1n, hidesAnyBase: true };
  return isNamed ? { generator: fixed(g), order: q, hidesAnyBase: false } : undefined;
}

/** The distinct bases that need a mask before they are sent, in the order of first use. */
export function exposedBases(products: readonly Product[]): Base[] {
  return [...new Set(products.flatMap((terms) => terms.map(({ base }) => base).filter(isExposed)))];
}

/** Fresh, uniform logarithms a, and the job whose results are their masks' values h^a. */
export function* drawMasks(
  count: number,
  { generator, order }: MaskGroup,
  random: Random,
): Steps<{ logarithms: Logarithm[]; job: Job }> {
  const bits = bitLength(order);
  const logarithms = yield* mapSteps(new Array(count), () => ({ logarithm: random.below(order) }));
  const exponents = logarithms.map(({ logarithm }) => unsignedSecret(logarithm, bits));
  return { logarithms, job: yield* gridOf([generator], exponents) };
}

/**
 * Masks every exposed base. Requires a mask for each, in the order of `exposedBases`. The results of
 * the masked products and of their corrections multiply to those of the given ones.
 */
export function* maskBases(
  products: readonly Product[],
  masks: readonly Mask[],
  group: MaskGroup,
  calculator: Calculator,
): Steps<{ masked: Product[]; corrections: Product[] }> {
  return {
    masked: yield* blindBases(products, masks, calculator),
    corrections: yield* correctionsOf(products, masks, group),
  };
}

/** Puts w = x·v in the place of each exposed base x. */
export function* blindBases(
  products: readonly Product[],
  masks: readonly Mask[],
  calculator: Calculator,
): Steps<Product[]> {
  const bases = exposedBases(products);
  const values = yield* calculator.multiply(bases.map((x, i) => [x.value, masks[i].value]));
  const masked = new Map<Base, Base>(
    bases.map((x, i) => [x, { ...x, value: values[i], blinded: 'masked' }]),
  );
  return yield* replaceEach('base', products, (base) => masked.get(base) ?? base);
}

/** For each product, h^(-Σ a·y) over its terms with an exposed base and a y that is due, if any. */
export function* correctionsOf(
  products: readonly Product[],
  masks: readonly Logarithm[],
  { generator, order }: MaskGroup,
  isDue: (exponent: Exponent) => boolean = () => true,
): Steps<Product[]> {
  const logarithms = new Map(
    exposedBases(products).map((base, index) => [base, masks[index].logarithm]),
  );
  const orderBits = bitLength(order);
  const corrections: Product[] = [];
  for (const product of products) {
    const terms = product.filter(({ base, exponent }) => logarithms.has(base) && isDue(exponent));
    if (terms.length === 0) {
      corrections.push([]);
      continue;
    }
    const { value, bits } = yield* weightedSum(
      terms.map(({ base }) => logarithms.get(base) as bigint),
      orderBits,
      terms.map(({ exponent }) => exponent.value),
      boundOver(terms),
    );
    const exponent = unsignedSecret(reduceSecret(-value, bits, order), orderBits);
    corrections.push([{ base: generator, exponent }]);
  }
  return corrections;
}

export function pairUp(logarithms: readonly Logarithm[], values: readonly bigint[]): Steps<Mask[]> {
  return mapSteps(logarithms, ({ logarithm }, index) => ({ logarithm, value: values[index] }));
}
