import { type ArithmeticChoice, requireChoice } from '../arithmetic/choice.js';
import { invalidConfig, requireBigInt } from '../core/errors.js';
import { bitLength, twoToThe } from '../core/integers.js';
import { Lru } from '../core/lru.js';
import { refuseUnknown } from '../core/names.js';
import { runAtOnce, type Steps } from '../core/steps.js';
import type { Group } from '../core/types.js';
import { jacobiVarTime } from './jacobi.js';
import { groups } from './named.js';
import { isPrime, isPrimeAbove, powerVarTime } from './primes.js';

/** A valid group, with what the protocols need to know of it. */
export interface Structure extends Group {
  /** Whether (p-1)/2 is an odd prime. */
  readonly safe: boolean;
  /** Whether p ≡ 3 mod 4 and every odd prime factor of p-1 is known to be above 2^WEIGHT_BITS. */
  readonly verifiable: boolean;
}

/** The length of verification's weights. A wrong result passes with probability 2^-WEIGHT_BITS. */
export const WEIGHT_BITS = 64;
/** An error of a smaller order would vanish under more than one weight. */
const SMALLEST_VERIFIABLE_FACTOR = twoToThe(WEIGHT_BITS);
const MAX_MODULUS_BITS = 16_384;

export interface GroupOptions {
  /** As for `createClient`. Under 'bigint', nothing touches WebAssembly. */
  readonly arithmetic?: ArithmeticChoice;
}

function choiceIn(options: GroupOptions | undefined): ArithmeticChoice {
  return requireChoice(refuseUnknown(options, ['arithmetic'], invalidConfig).arithmetic);
}

const named = Object.values(groups);
const validated = new Lru<string, Structure>(64);

/** Validates a group. That costs about five powers, once for the same numbers. */
export function defineGroup<Given extends Group>(
  group: Given,
  options?: GroupOptions,
): Pick<Given, keyof Group> & Group {
  const { p, q, g } = runAtOnce(structureOf(group, choiceIn(options)));
  return Object.freeze({ p, q, g }) as Given;
}

/** Whether `check: 'verify'` is available in this group. */
export function canVerify(group: Group): boolean {
  return runAtOnce(structureOf(group)).verifiable;
}

/**
 * Whether x lies in the subgroup of order q, which for a safe prime is that of the squares.
 * Cost: a Jacobi symbol for a safe prime, else a power. Leaks x, so it must be public.
 */
export function isMember(group: Group, x: bigint, options?: GroupOptions): boolean {
  const choice = choiceIn(options);
  const { p, q, safe } = runAtOnce(structureOf(group, choice));
  if (q === undefined && !safe) {
    throw invalidConfig(
      'The group names no q, and its p is no safe prime: its subgroup is unknown.',
    );
  }
  if (requireBigInt(x, 'x') < 1n || x >= p) return false;
  if (safe || q === undefined) return jacobiVarTime(x, p) === 1;
  return runAtOnce(powerVarTime(x, q, p, choice)) === 1n;
}

/** The default public bound on a secret exponent's length. */
export function defaultExponentBits({ p, q }: Group): number {
  return bitLength(q ?? p);
}

export function* structureOf(group: Group, choice?: ArithmeticChoice): Steps<Structure> {
  const { p, q, g } = group ?? {};
  if (typeof p !== 'bigint' || [q, g].some((n) => n !== undefined && typeof n !== 'bigint')) {
    throw invalidConfig('A group is { p, q?, g? }, each a bigint.');
  }
  if (named.some((known) => known.p === p && known.q === q && known.g === g)) {
    return { p, q, g, safe: q === p >> 1n, verifiable: true };
  }
  const key = [p, q, g].map((n) => n?.toString(16)).join();
  return validated.set(key, validated.get(key) ?? (yield* validate({ p, q, g }, choice)));
}

function* validate({ p, q, g }: Group, choice?: ArithmeticChoice): Steps<Structure> {
  if (bitLength(p) > MAX_MODULUS_BITS) {
    throw invalidConfig(`The group's p has more than ${MAX_MODULUS_BITS} bits.`);
  }
  if (g !== undefined && (g <= 1n || g >= p - 1n)) {
    throw invalidConfig("The group's g must lie in 2..p-2.");
  }
  if (q !== undefined && (q < 1n || (p - 1n) % q !== 0n)) {
    throw invalidConfig("The group's q does not divide p-1.");
  }

  // (p-1)/2 is q, if that is named, times a rest. Its factors are known if the rest is 1 or prime.
  const rest = (p >> 1n) / (q ?? 1n);
  const factors = [q ?? 1n, rest].filter((factor) => factor > 1n);
  const primes: bigint[] = [];
  for (const factor of factors) if (yield* isOddPrime(factor, choice)) primes.push(factor);
  const large = primes.find((prime) => prime * prime > p);

  const isProvable = large !== undefined && !isNamed(p);
  if (!(yield* isProvable ? isPrimeAbove(large, p, choice) : isOddPrime(p, choice))) {
    throw invalidConfig("The group's p is not an odd prime.");
  }
  if (q !== undefined && !primes.includes(q)) {
    throw invalidConfig("The group's q is not an odd prime.");
  }
  const factored = primes.length === factors.length;
  const safe = factored && factors.length === 1;
  if (q !== undefined && g !== undefined) {
    const hasOrderQ = safe
      ? jacobiVarTime(g, p) === 1
      : (yield* powerVarTime(g, q, p, choice)) === 1n;
    if (!hasOrderQ) throw invalidConfig("The group's g does not have order q.");
  }
  const verifiable = factored && p > 3n && factors.every((n) => n > SMALLEST_VERIFIABLE_FACTOR);
  return { p, q, g, safe, verifiable };
}

export function* isOddPrime(n: bigint, choice?: ArithmeticChoice): Steps<boolean> {
  return isNamed(n) || (n !== 2n && (yield* isPrime(n, choice)));
}

function isNamed(n: bigint): boolean {
  return named.some(({ p, q }) => n === p || n === q);
}
