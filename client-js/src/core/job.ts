// The one kind of work: products of powers, whose operands say whether they are secret.
//
// Two operands are the same only if they are one object. Which object stands in which term, the
// bounds and the visible values are a job's shape, and are public. Nothing else may steer a choice.

import { bitLength } from './integers.js';

export interface Base {
  /** Reduced. */
  readonly value: bigint;
  readonly secret: boolean;
}

export interface Exponent {
  readonly value: bigint;
  /** A public bound: |value| < 2^bits. Every size and every split follows from it. */
  readonly bits: number;
  /** The sign is as secret as the rest, unless the exponent is `unsigned`. */
  readonly secret: boolean;
  /** Whether it is public that the value is not negative. */
  readonly unsigned?: boolean;
}

export interface Term {
  readonly base: Base;
  readonly exponent: Exponent;
}

/** Its result is the product of its terms' powers, or 1 if it has none. */
export type Product = readonly Term[];

export function visibleBase(value: bigint): Base {
  return { value, secret: false };
}

export function secretBase(value: bigint): Base {
  return { value, secret: true };
}

export function visibleExponent(value: bigint): Exponent {
  return { value, bits: bitLength(value), secret: false };
}

/** A secret in 0..2^bits-1. */
export function unsignedSecret(value: bigint, bits: number): Exponent {
  return { value, bits, secret: true, unsigned: true };
}

/** The largest bound among some terms. */
export function boundOver(terms: readonly Term[]): number {
  return terms.reduce((most, { exponent }) => Math.max(most, exponent.bits), 0);
}
