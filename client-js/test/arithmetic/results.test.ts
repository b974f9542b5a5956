import { gcd, modInv } from 'bigint-mod-arith';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BigIntArithmetic } from '../../src/arithmetic/bigint.js';
import { inverseVarTime } from '../../src/arithmetic/euclid.js';
import { secretBase, visibleBase, visibleExponent } from '../../src/core/job.js';
import { runAtOnce } from '../../src/core/steps.js';
import { buildCost, cheapestComb, powerCost } from '../../src/local/comb.js';
import { LocalEngine } from '../../src/local/engine.js';
import { safeGroup } from '../support/groups.js';
import { sharedData } from '../support/oracle.js';
import { compute, jobsOf, randomSecrets, resultsOf, signedSecret, term, times } from './jobs.js';
import { checks, checkVectors, VECTOR_FILES } from './suite.js';

const { p } = safeGroup;

describe.each(['auto', 'bigint'] as const)('under %s', (choice) => {
  test.each(Object.keys(checks))('%s', (name) => expect(checks[name](choice)).toBeGreaterThan(100));

  test.for(VECTOR_FILES)('the vectors of %s', (name, { skip }) => {
    const { cases } = sharedData(name) ?? skip('the published vectors are not here');
    expect(checkVectors(choice, cases)).toBeGreaterThan(cases.length);
  });

  test('only a base with a negative exponent needs an inverse', () => {
    const engine = new LocalEngine(105n, choice);
    const job = (sign: bigint) =>
      [0n, 2n, 21n, 4n, 35n].map((x) => [
        term(secretBase(x), signedSecret(x === 21n ? sign : x % 7n === 0n ? x % 2n : -1n, 1)),
      ]);
    // Most masks have no inverse either, modulo 105, and are drawn again.
    for (let round = 0; round < 20; round++)
      expect(compute(engine, job(1n))).toEqual([1n, 53n, 21n, 79n, 35n]);
    expect(() => compute(engine, job(-1n))).toThrow('no inverse');
  });

  test.each([1n, 2n, 3n, 100n])('the modulus may be %i', (modulus) => {
    const job = [
      [],
      ...times(40, (y) => [term(visibleBase(BigInt(y % 3) % modulus), signedSecret(BigInt(y), 6))]),
    ];
    expect(compute(new LocalEngine(modulus, choice), job)).toEqual(resultsOf(job, modulus));
  });

  test('the steps of many calls may be interleaved, while one of them is closed midway', () => {
    const engine = new LocalEngine(p, choice);
    const [shared, doomed] = [engine.open(), engine.open()];
    const jobs = Object.values(jobsOf(randomSecrets(3)));
    const running = new Map(jobs.map((job, index) => [index, shared.compute(job)]));
    const abandoned = doomed.compute(jobs[3]);
    const results: bigint[][] = [];
    for (let turn = 0; running.size > 0; turn++) {
      if (turn < 8) expect(abandoned.next().done).toBe(false);
      if (turn === 8) doomed.close();
      for (const [index, steps] of running) {
        const step = steps.next();
        if (step.done && running.delete(index)) results[index] = step.value;
      }
    }
    expect(results).toEqual(jobs.map((job) => resultsOf(job, p)));
    expect(() => abandoned.next()).toThrow('closed');
    expect(() => runAtOnce(doomed.multiply([[2n, 3n]]))).toThrow('closed');
  });

  test('progress rises to 1, in small steps', () => {
    const job = times(200, (x) => [
      term(secretBase(BigInt(x + 1)), visibleExponent(p - BigInt(x))),
    ]);
    const fractions = [0];
    runAtOnce(
      new LocalEngine(p, choice).open().compute(job, (fraction) => fractions.push(fraction)),
    );
    const rises = fractions.slice(1).map((fraction, index) => fraction - fractions[index]);
    expect([fractions.at(-1), rises.filter((rise) => rise <= 0 || rise > 0.1)]).toEqual([1, []]);
  });
});

test("Lehmer's inverse is the oracle's, or missing where the oracle has none", () => {
  const anyLength = fc.nat(2100).chain((bits) => fc.bigInt(0n, (1n << BigInt(bits)) - 1n));
  fc.assert(
    fc.property(anyLength, anyLength, (given, rest) => {
      const modulus = rest + 2n;
      const value = given % modulus;
      const expected = gcd(value, modulus) === 1n ? modInv(value, modulus) : undefined;
      expect(inverseVarTime(value, modulus)).toBe(expected);
    }),
    { numRuns: 500 },
  );
  // Neighbouring Fibonacci numbers take the most steps, and p-1 and 1 the fewest.
  let [small, large] = [1n, 2n];
  for (let i = 0; i < 1000; i++) [small, large] = [large, small + large];
  expect(inverseVarTime(small, large)).toBe(modInv(small, large));
  expect([1n, p - 1n, 0n].map((x) => inverseVarTime(x, p))).toEqual([1n, p - 1n, undefined]);
});

// Half of the shuffle row in Table 4 of Haenni, Locher and Gailly.
test.each([
  [10, 608],
  [100, 313],
  [1000, 225],
])('a comb for %i powers needs about the published multiplications', (count, published) => {
  const arithmetic = new BigIntArithmetic(p);
  const shape = cheapestComb(arithmetic, 2047, count, false);
  const cost = buildCost(arithmetic, shape) / count + powerCost(arithmetic, shape, 2047, false);
  expect(Math.abs(cost / published - 1)).toBeLessThan(0.015);
});
