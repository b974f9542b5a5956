import { invalidInput } from './core/errors.js';
import { bitLength, twoToThe } from './core/integers.js';
import { type Exponent, unsignedSecret } from './core/job.js';
import type { Random } from './core/random.js';
import { mapSteps, type Steps } from './core/steps.js';
import type { Group, Pool, PoolEntry } from './core/types.js';

/** Uniform below the group's order, and below 2^bits. */
export function drawExponents(count: number, { p, q }: Group, bits: number, random: Random) {
  const [order, short] = [q ?? p - 1n, twoToThe(bits)];
  const bound = short < order ? short : order;
  const boundBits = Math.max(bitLength(bound - 1n), 1);
  return mapSteps(new Array(count), () => unsignedSecret(random.below(bound), boundBits));
}

/** Takes the powers base by base. The entries live in a closure, so no log or JSON shows them. */
export function* fillPool(exponents: readonly Exponent[], powers: readonly bigint[]): Steps<Pool> {
  const { length } = exponents;
  return poolOf(
    yield* mapSteps(exponents, ({ value }, index) => ({
      exponent: value,
      powers: Array.from({ length: powers.length / length }, (_, i) => powers[i * length + index]),
    })),
  );
}

function poolOf(entries: PoolEntry[]): Pool {
  return {
    get size() {
      return entries.length;
    },
    take() {
      const entry = entries.pop();
      if (!entry) throw invalidInput('The pool is empty: precompute more entries.');
      return entry;
    },
  };
}
