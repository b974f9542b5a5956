import { createCipheriv, createHash } from 'node:crypto';
import { vi } from 'vitest';
import type { Random } from '../../src/core/random.js';

/** Replaces the platform's randomness by a keystream, so that a statistical test cannot flake. */
export function seedRandomness(seed: string) {
  const key = createHash('sha256').update(seed).digest();
  const stream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  return vi.spyOn(crypto, 'getRandomValues').mockImplementation((array) => {
    const bytes = array as Uint8Array;
    bytes.set(stream.update(Buffer.alloc(bytes.length)));
    return array;
  });
}

/** A source of randomness that runs through every sequence of draws, one in each run. */
export class Odometer implements Random {
  private readonly draws: { value: bigint; bound: bigint }[] = [];
  private position = 0;

  below(bound: bigint) {
    if (bound > 65_536n) throw new Error('That is too many draws to run through.');
    this.draws[this.position] ??= { value: 0n, bound };
    return this.draws[this.position++].value;
  }

  /** Of the run so far. */
  get probability() {
    return this.draws.reduce((product, { bound }) => product / Number(bound), 1);
  }

  /** Whether there is another run. */
  advance() {
    const { draws } = this;
    while (draws.length > 0 && ++draws.at(-1)!.value === draws.at(-1)!.bound) draws.pop();
    this.position = 0;
    return draws.length > 0;
  }
}

/** The exact distribution of an outcome. */
export function distribution(outcome: (random: Random) => string) {
  const probabilities = new Map<string, number>();
  const odometer = new Odometer();
  do {
    const key = outcome(odometer);
    probabilities.set(key, (probabilities.get(key) ?? 0) + odometer.probability);
  } while (odometer.advance());
  return probabilities;
}

/** The total variation distance. */
export function distance(a: Map<string, number>, b: Map<string, number>) {
  let sum = 0;
  for (const key of new Set([...a.keys(), ...b.keys()])) {
    sum += Math.abs((a.get(key) ?? 0) - (b.get(key) ?? 0));
  }
  return sum / 2;
}

/** Whether values spread evenly over 0..bound-1, by χ² on their top and on their bottom bits. */
export function looksUniform(values: readonly bigint[], bound: bigint) {
  const chiSquared = (binOf: (value: bigint) => bigint) => {
    const counts = new Array(16).fill(0);
    for (const value of values) counts[Number(binOf(value))]++;
    const expected = values.length / 16;
    return counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  };
  const limit = 45; // Passed with probability 0.9999, at 15 degrees of freedom.
  return (
    values.every((value) => value >= 0n && value < bound) &&
    chiSquared((value) => (value * 16n) / bound) < limit &&
    chiSquared((value) => value % 16n) < limit
  );
}
