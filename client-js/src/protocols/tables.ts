// A secret exponent with one server: Protocol 5 of Chevalier, Laguillaumie and Vergnaud, "Privately
// Outsourcing Exponentiation to a Single Server". For d digits of k bits, the server gives the
// table T_i = x^(2^(ik)), which holds most of a power's squarings. The client computes ∏ T_i^(y_i)
// from the digits y_i. Nothing that is sent depends on y.

import type { Calculator } from '../core/calculator.js';
import { toBigInt, twoToThe } from '../core/integers.js';
import {
  type Base,
  type Exponent,
  gridOf,
  type Job,
  secretBase,
  type Term,
  unsignedSecret,
  visibleExponent,
} from '../core/job.js';
import { integerPadding, reduceSecret } from '../core/secret-integers.js';
import { mapSteps, type Steps } from '../core/steps.js';

/** How an exponent is cut: into d = `count` digits of k = `bits` bits. */
export interface Digits {
  readonly count: number;
  readonly bits: number;
}

/** Its entries are marked secret, so that the local engine keeps nothing of them. */
export interface Table {
  /** T_0 to T_d. T_0 is the base, and the others are squares. */
  readonly entries: readonly Base[];
  /** N = 1/T_d, for a negative exponent. */
  readonly inverse: Base;
}

/** An entry costs a phone so many squarings: half to check it, and half in time on a mobile link. */
const ENTRY_COST = 60;

/** d digits leave 1/d of the squarings, and cost d entries. The sum is least where both are equal. */
export function digitsFor(bits: number): Digits {
  const count = Math.max(Math.round(Math.sqrt(bits / ENTRY_COST)), 2);
  return { count, bits: Math.ceil(bits / count) };
}

/** For each base: a square root of each of T_1 to T_d, and then N. */
export function* tableJob(bases: readonly Base[], { count, bits }: Digits): Steps<Job> {
  const roots = Array.from({ length: count }, (_, i) => twoToThe((i + 1) * bits - 1));
  const exponents = [...roots, -twoToThe(count * bits)].map(visibleExponent);
  return yield* gridOf(bases, exponents);
}

/** The tables that a server claims. Squaring its roots removes any sign that it gave them. */
export function* readTables(
  bases: readonly Base[],
  { count }: Digits,
  results: readonly bigint[],
  calculator: Calculator,
): Steps<Table[]> {
  const roots = results.filter((_, index) => index % (count + 1) < count);
  const squares = yield* calculator.multiply(roots.map((root) => [root, root]));
  return yield* mapSteps(bases, ({ value }, index) => ({
    entries: [value, ...squares.slice(index * count, (index + 1) * count)].map(secretBase),
    inverse: secretBase(results[index * (count + 1) + count]),
  }));
}

/**
 * Writes a power as terms over its base's checked table. Requires digits that cover its bound or p.
 * The digits of a negative y are those of y + 2^(dk), so N has the sign as a secret exponent.
 */
export function overTable(
  { entries, inverse }: Table,
  exponent: Exponent,
  { count, bits }: Digits,
  p: bigint,
): Term[] {
  const isLong = exponent.bits > count * bits;
  const y = isLong ? reduceSecret(exponent.value, exponent.bits, p - 1n) : exponent.value;
  // The padding gives every y one length and sign. It is 3·2^(dk), whose low bit a negative y borrows.
  const padded = y + integerPadding(count * bits);
  const mask = twoToThe(bits) - 1n;
  const digitAt = (index: number) => (padded >> toBigInt(index * bits)) & mask;
  return [
    ...entries
      .slice(0, -1)
      .map((base, i) => ({ base, exponent: unsignedSecret(digitAt(i), bits) })),
    { base: inverse, exponent: unsignedSecret(~digitAt(count) & 1n, 1) },
  ];
}
