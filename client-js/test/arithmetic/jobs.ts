// Jobs for the engine, and their results by arithmetic that shares no code with it. It runs in
// browsers too.

import { modPow } from 'bigint-mod-arith';
import type { Calculator } from '../../src/core/calculator.js';
import {
  type Base,
  type Exponent,
  type Product,
  secretBase,
  unsignedSecret,
  visibleBase,
  visibleExponent,
} from '../../src/core/job.js';
import { runAtOnce, type Steps } from '../../src/core/steps.js';
import type { LocalEngine } from '../../src/local/engine.js';

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

export const term = (base: Base, exponent: Exponent) => ({ base, exponent });

export const signedSecret = (value: bigint, bits: number): Exponent => ({
  value,
  bits,
  secret: true,
});

export function resultsOf(job: readonly Product[], modulus: bigint): bigint[] {
  return job.map((terms) =>
    terms.reduce(
      (product, { base, exponent }) =>
        (product * modPow(base.value, exponent.value, modulus)) % modulus,
      1n % modulus,
    ),
  );
}

/** One whole call. */
export function call<T>(engine: LocalEngine, work: (calculator: Calculator) => Steps<T>): T {
  const calculator = engine.open();
  try {
    return runAtOnce(work(calculator));
  } finally {
    calculator.close();
  }
}

export const compute = (engine: LocalEngine, job: readonly Product[]) =>
  call(engine, (calculator) => calculator.compute(job));

/** Gives numbers of so many bits, the same for the same seed: a linear congruential generator. */
export function numbersFrom(seed: number): (bits: number) => bigint {
  let state = BigInt(seed);
  return (bits) => {
    let value = 0n;
    for (let have = 0; have < bits; have += 32) {
      state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
      value = (value << 32n) | (state >> 32n);
    }
    return BigInt.asUintN(bits, value);
  };
}

/** Where a job takes its secrets from. */
export interface Secrets {
  base(): bigint;
  /** Of either sign. */
  exponent(bits: number): bigint;
}

/** A job for each way through the engine. Its public parts do not depend on the secrets. */
export function jobsOf(secrets: Secrets): Record<string, Product[]> {
  const open = numbersFrom(1);
  const [hidden, known] = [() => secretBase(secrets.base()), () => visibleBase(2n + open(200))];
  const signed = (bits: number) => signedSecret(secrets.exponent(bits), bits);
  const unsigned = (bits: number) =>
    unsignedSecret(BigInt.asUintN(bits, secrets.exponent(bits)), bits);
  const [g, vote, key, common] = [known(), hidden(), signed(255), visibleExponent(-open(255))];
  return {
    'one power': [[term(known(), signed(255))]],
    'a batch': times(5, () => [term(hidden(), signed(255))]),
    'a short product': [times(3, () => term(known(), signed(255)))],
    'a long product': [times(301, () => term(hidden(), unsigned(64)))],
    'a comb': times(25, (index) => [term(g, signed(index < 20 ? 255 : 40))]),
    "a secret base's comb": times(25, () => [term(vote, signed(255))]),
    'a comb for visible exponents': times(25, () => [term(vote, visibleExponent(open(255)))]),
    'sliding windows': times(3, () => [term(hidden(), common)]),
    'visible exponents': times(4, () => times(5, () => term(hidden(), visibleExponent(open(100))))),
    buckets: [times(1501, () => term(hidden(), visibleExponent(open(16))))],
    restoring: times(5, () => [term(hidden(), visibleExponent(2n)), term(hidden(), unsigned(1))]),
    segments: [[term(hidden(), signed(11_000)), term(known(), unsigned(5121))]],
    'a ballot': [
      [],
      [term(g, key), term(vote, visibleExponent(1n)), term(known(), signed(8))],
      ...times(7, () => [term(hidden(), key), term(known(), signed(255))]),
      ...times(9, () => [term(g, signed(255)), term(vote, visibleExponent(0n))]),
    ],
  };
}

export function randomSecrets(seed: number): Secrets {
  const next = numbersFrom(seed);
  return { base: () => 1n + next(250), exponent: (bits) => (next(1) ? next(bits) : -next(bits)) };
}
