// What every arithmetic must pass, in Node and in browsers. A check throws at a wrong result, and
// returns how many it has compared.

import fc from 'fast-check';
import { type ArithmeticChoice, chooseArithmetic } from '../../src/arithmetic/choice.js';
import { type Arithmetic, NOWHERE, type Register } from '../../src/arithmetic/contract.js';
import { secretBase, visibleBase, visibleExponent } from '../../src/core/job.js';
import { LocalEngine } from '../../src/local/engine.js';
import { safeGroup } from '../support/groups.js';
import {
  call,
  compute,
  jobsOf,
  numbersFrom,
  randomSecrets,
  resultsOf,
  signedSecret,
  term,
  times,
} from './jobs.js';

export const VECTOR_FILES = [
  'known-faults.json',
  'modexp-boringssl.json',
  'modexp-eip198-2565.json',
  'modexp-swisspost-elgamal.json',
];

const { p } = safeGroup;
const seed = 20_170_111;
const allOnes = (bits: number) => (1n << BigInt(bits)) - 1n;

function same(actual: readonly bigint[], expected: readonly bigint[], what: string): number {
  if (actual.join() !== expected.join()) throw new Error(`Wrong: ${what}.`);
  return expected.length;
}

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** Every operation of the contract, on two values in each order. */
function checkOperations(arithmetic: Arithmetic, x: bigint, y: bigint): number {
  const { modulus, modulusBits, width } = arithmetic;
  const lanes = arithmetic.open(true);
  let count = 0;
  const holds = (register: Register, expected: bigint[], what: string) => {
    const reduced = expected.slice(0, width).map((value) => value % modulus);
    count += same(lanes.read(register, width), reduced, `${what} at ${modulusBits} bits`);
  };
  try {
    const bank = lanes.newBank(3);
    const [left, right, one] = bank;
    const [target] = lanes.newBank(1);
    lanes.load(left, [x, y]);
    lanes.load(right, [y]);
    lanes.setOne(one);
    holds(left, [x, y], 'load');
    lanes.multiply(target, left, right);
    holds(target, [x * y, y], 'multiply');
    lanes.multiply(target, left, left);
    lanes.multiply(target, target, left);
    holds(target, [x * x * x, y * y * y], 'multiply in place');
    lanes.copy(target, left);
    lanes.square(target, 2);
    holds(target, [x * x * x * x, y * y * y * y], 'square');
    lanes.select(target, bank, 3, [2, 0]);
    holds(target, [1n, y], 'select');

    const [table, copy] = [lanes.newTable(3), lanes.newTable(4)];
    lanes.scatterVarTime(table, [0, 2], one);
    lanes.scatterVarTime(table, [2, NOWHERE], left);
    lanes.scatterVarTime(table, [1, NOWHERE], right);
    lanes.scatterVarTime(table, [NOWHERE, NOWHERE], left);
    lanes.gatherVarTime(target, table, [0, 2]);
    holds(target, [1n, x], 'gather');
    lanes.restore(copy, 2, lanes.save(table, 1, 2));
    lanes.scan(target, copy, 2, 2, [1, 0]);
    holds(target, [x, y], 'scan of restored entries');
    return count;
  } finally {
    lanes.close();
  }
}

/** Modulo 2^k - 1 Montgomery's form only rotates the bits, so m - 1 has limbs of all ones there too. */
function checkLength(choice: ArithmeticChoice, bits: number): number {
  const next = numbersFrom(bits);
  const moduli = [allOnes(bits), allOnes(bits - 1) + 2n, next(bits) | (allOnes(bits - 1) + 2n)];
  return sum(
    moduli.map((modulus) => {
      const arithmetic = chooseArithmetic(modulus, choice);
      const pairs = [
        [modulus - 1n, modulus - 2n],
        [next(bits) % modulus, 0n],
        [modulus >> 1n, next(bits) % modulus],
      ];
      return sum(pairs.map(([x, y]) => checkOperations(arithmetic, x, y)));
    }),
  );
}

/** The lengths beyond which 'auto' takes another arithmetic, found by bisection. */
function longestServed(): number[] {
  const nameAt = (bits: number) => chooseArithmetic(allOnes(bits), 'auto').name;
  const lengths: number[] = [];
  for (let low = 2; nameAt(low) !== 'bigint'; low++) {
    for (let step = 1 << 15; step >= 1; step /= 2)
      if (nameAt(low + step) === nameAt(low)) low += step;
    lengths.push(low);
  }
  return lengths;
}

const ofBits = (bits: number) => fc.bigInt(0n, allOnes(bits));
const exponents = fc
  .tuple(fc.oneof(fc.nat(3), fc.nat(300)), fc.constantFrom('visible', 'signed', 'unsigned'))
  .chain(([bits, kind]) =>
    fc
      .tuple(ofBits(bits), fc.constantFrom(1n, kind === 'unsigned' ? 1n : -1n))
      .map(([magnitude, sign]) => {
        return {
          value: sign * magnitude,
          bits,
          secret: kind !== 'visible',
          unsigned: kind === 'unsigned',
        };
      }),
  );
const bases = fc.record({
  value: fc.oneof(fc.bigInt(1n, 3n), fc.bigInt(1n, p - 1n)),
  secret: fc.boolean(),
});
/** Terms share their operands, as in a ballot. */
const jobs = fc
  .tuple(fc.array(bases, { minLength: 1 }), fc.array(exponents, { minLength: 1 }))
  .chain(([someBases, someExponents]) => {
    const terms = fc.record({
      base: fc.constantFrom(...someBases),
      exponent: fc.constantFrom(...someExponents),
    });
    return fc.array(fc.array(terms));
  });

export const checks: Record<string, (choice: ArithmeticChoice) => number> = {
  'every operation, at every length across the first limbs and tiles': (choice) =>
    sum(times(450, (index) => checkLength(choice, index + 2))),

  'every operation, at the usual lengths and the longest that a kernel serves': (choice) =>
    sum([1024, 2048, 3072, 4096, ...longestServed()].map((bits) => checkLength(choice, bits))),

  'every way through the engine, and again with its combs kept': (choice) => {
    const engine = new LocalEngine(p, choice);
    const all = [1, 2].flatMap((round) => Object.entries(jobsOf(randomSecrets(round))));
    return sum(all.map(([name, job]) => same(compute(engine, job), resultsOf(job, p), name)));
  },

  'random jobs': (choice) => {
    const engine = new LocalEngine(p, choice);
    const sample = fc.sample(jobs, { seed, numRuns: 60 });
    return sum(
      sample.map((job, index) => same(compute(engine, job), resultsOf(job, p), `job ${index}`)),
    );
  },

  'random rows': (choice) => {
    const engine = new LocalEngine(p, choice);
    const sample = fc.sample(fc.array(fc.array(fc.bigInt(0n, p - 1n), { maxLength: 5 })), {
      seed,
      numRuns: 60,
    });
    return sum(
      sample.map((rows, index) => {
        const products = rows.map((row) => row.reduce((left, right) => (left * right) % p, 1n));
        return same(
          call(engine, (calculator) => calculator.multiply(rows)),
          products,
          `rows ${index}`,
        );
      }),
    );
  },
};

/** A published power, in hex. It has no result if the base has no inverse. */
export type Vector = Record<'b' | 'e' | 'm', string> & { r: string | null };

/** Takes each as a secret and as a visible power. The kernels leave even moduli to BigInt. */
export function checkVectors(choice: ArithmeticChoice, vectors: readonly Vector[]): number {
  const parse = (hex: string) =>
    hex[0] === '-' ? -BigInt(`0x${hex.slice(1)}`) : BigInt(`0x${hex}`);
  let count = 0;
  for (const [index, { b, e, m, r }] of vectors.entries()) {
    const [modulus, exponent] = [parse(m), visibleExponent(parse(e))];
    if (modulus < 1n) continue;
    const base = ((parse(b) % modulus) + modulus) % modulus;
    const engine = new LocalEngine(modulus, choice);
    const terms = [
      term(visibleBase(base), exponent),
      term(secretBase(base), signedSecret(exponent.value, exponent.bits + 1)),
    ];
    for (const each of terms) {
      let results: bigint[] = [];
      try {
        results = compute(engine, [[each]]);
      } catch (error) {
        if (!`${error}`.includes('no inverse')) throw error;
      }
      count += same(results, r === null ? [] : [parse(r)], `vector ${index}`);
    }
  }
  return count;
}
