// Builds the jobs of the three methods on lists. A message names the field and the index, never
// the value.

import { invalidInput, requireBigInt } from '../core/errors.js';
import { abs, bitLength, mod, twoToThe } from '../core/integers.js';
import {
  type Base,
  type Exponent,
  type Job,
  listOfPowers,
  type Term,
  visibleExponent,
} from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { Secret } from '../core/types.js';

export interface ListSetting {
  readonly p: bigint;
  readonly secret: Secret;
  /** The bound of secret exponents. */
  readonly bits: number;
  /** Whether a longer secret exponent raises that bound, instead of being refused. */
  readonly boundMayGrow?: boolean;
  /** Whether p may be any modulus, and a base 0. That is so where nothing has to be hidden. */
  readonly isLenient: boolean;
}

/** A call's numbers, copied, so that the caller may reuse its arrays at once. */
export interface List {
  readonly length: number;
  jobFor(setting: ListSetting): Steps<Job>;
}

export function batchList(bases: unknown, exponents: unknown): List {
  return pairedList(bases, exponents, itemsOf);
}

export function productList(bases: unknown, exponents: unknown): List {
  return pairedList(bases, exponents, (terms) => ({ products: [terms], powers: 0 }));
}

export function fixedBaseList(value: unknown, givenExponents: unknown): List {
  const values = readList(givenExponents, 'exponents');
  return {
    length: values.length,
    *jobFor(setting) {
      const base = { ...readBase(value, 'base', setting), fixed: true };
      const exponents = yield* readExponents(values, setting);
      return itemsOf(exponents.map((exponent) => ({ base, exponent })));
    },
  };
}

export function readList(list: unknown, name: string): unknown[] {
  if (!Array.isArray(list)) throw invalidInput(`${name} must be an array.`);
  return Array.from(list);
}

export function readBase(
  given: unknown,
  name: string,
  { p, secret, isLenient }: ListSetting,
): Base {
  const value = mod(requireBigInt(given, name), p);
  if (value === 0n && !isLenient) throw invalidInput(`${name} is 0 modulo p.`);
  return { value, secret: secret === 'base' || secret === 'both' };
}

function pairedList(
  givenBases: unknown,
  givenExponents: unknown,
  arrange: (terms: Term[]) => Job,
): List {
  const [xs, ys] = [readList(givenBases, 'bases'), readList(givenExponents, 'exponents')];
  if (xs.length !== ys.length) throw invalidInput('bases and exponents must have the same length.');
  return {
    length: ys.length,
    *jobFor(setting) {
      const bases = yield* mapSteps(xs, (x, index) => readBase(x, `bases[${index}]`, setting));
      const exponents = yield* readExponents(ys, setting);
      return arrange(bases.map((base, index) => ({ base, exponent: exponents[index] })));
    },
  };
}

function itemsOf(terms: readonly Term[]): Job {
  return listOfPowers(terms.map((term) => [term]));
}

function* readExponents(given: readonly unknown[], setting: ListSetting): Steps<Exponent[]> {
  const { p, secret, boundMayGrow, isLenient } = setting;
  const values = yield* mapSteps(given, (y, index) => requireBigInt(y, `exponents[${index}]`));
  if (secret === 'none' || secret === 'base') {
    // The remainder keeps its sign, so a short exponent stays as it is.
    return yield* mapSteps(values, (y) => visibleExponent(isLenient ? y : y % (p - 1n)));
  }

  let { bits } = setting;
  const bound = twoToThe(bits);
  yield* mapSteps(values, (y, index) => {
    if (abs(y) < bound) return;
    if (!boundMayGrow)
      throw invalidInput(`exponents[${index}] is longer than exponentBits, ${bits}.`);
    // The time then shows its length, but only in whole lengths of the modulus.
    bits = Math.max(bits, bitLength(p) * Math.ceil(bitLength(y) / bitLength(p)));
  });
  return values.map((value) => ({ value, bits, secret: true }));
}
