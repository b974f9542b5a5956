// What the sample ballots have in common. They hold the powers of real ballots, for measurement.
// They hash nothing and prove nothing, and no election would accept them.

import { type Group, modPow, randomBelow, type SecretHandle, type Tree } from 'twinexp';

export interface ElectionGroup extends Group {
  readonly q: bigint;
  readonly g: bigint;
}

/** One voter's formulas. */
export interface SampleBallot {
  /** The numbers that are known only once the voter has chosen. */
  readonly vote: readonly bigint[];
  /** The nonces and the proofs' masks. */
  readonly nonces: readonly SecretHandle[];
  /** Takes a handle for each number of the vote, and the nonces. */
  formulas(vote: readonly SecretHandle[], nonces: readonly SecretHandle[]): Tree;
  /** Without a draft: the number of secret bases, and so of the masks to `prepare`. */
  readonly masks: number;
  /** What can be computed only once the authorities have replied, from the nonces' values. */
  readonly reply?: (witnesses: readonly bigint[]) => Tree;
}

/** The first digits of π, in hex. */
const SEED = 0x243f6a8885a308d313198a2e03707344n;
/** Enough that a power of the seed is far longer than any modulus. */
const SPREAD = 257n;

/** A full-size element of order q. It follows from the seed, so every voter gets the same. */
export function publicElement(group: ElectionGroup, index: number): bigint {
  // In a toy group, the seed itself could be a multiple of p.
  const seed = 1n + ((SEED + BigInt(index) - 1n) % (group.p - 1n));
  return intoSubgroup(group, modPow(seed, SPREAD, group.p));
}

export function randomElement(group: ElectionGroup): bigint {
  return intoSubgroup(group, 1n + randomBelow(group.p - 1n));
}

/** The base whose powers mask a client's secret bases. */
export function maskBase({ p, q, g }: ElectionGroup): bigint {
  return p === 2n * q + 1n ? p - g : g;
}

export function productOf({ p }: Group, factors: readonly bigint[]): bigint {
  return factors.reduce((product, factor) => (product * factor) % p, 1n);
}

export function listOf<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}

function intoSubgroup({ p, q }: ElectionGroup, value: bigint): bigint {
  return modPow(value, (p - 1n) / q, p);
}
