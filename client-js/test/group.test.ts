import { checkPrimeSync, generatePrimeSync, getDiffieHellman } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runAtOnce } from '../src/core/steps.js';
import { jacobiVarTime } from '../src/groups/jacobi.js';
import { isPrime, isPrimeAbove, powerVarTime } from '../src/groups/primes.js';
import { structureOf } from '../src/groups/validation.js';
import { canVerify, defineGroup, type Group, groups, isMember } from '../src/index.js';
import { safeGroup, smallFactorGroup, toySafeGroup, twoPrimeGroup } from './support/groups.js';
import { leftovers, traceOf } from './support/kernel-spy.js';
import { bits, hex, power, range, sharedData } from './support/oracle.js';

const prime = (n: bigint) => runAtOnce(isPrime(n));

describe('the primality test', () => {
  test('agrees with OpenSSL on small and on random numbers', () => {
    const numbers = [...range(6000), ...fc.sample(fc.bigInt(0n, 1n << 90n), 1500)];
    expect(numbers.filter(prime)).toEqual(numbers.filter((n) => checkPrimeSync(n)));
  });

  test.each([
    { kind: 'a strong pseudoprime to base 2', n: 8321n },
    { kind: 'one to the first 13 prime bases', n: 3_317_044_064_679_887_385_961_981n },
    { kind: 'an extra strong Lucas pseudoprime', n: 10_877n },
    { kind: 'the square of a Wieferich prime', n: 3511n * 3511n },
    { kind: 'a Fermat number', n: (1n << 128n) + 1n },
    { kind: 'a Mersenne number', n: (1n << 67n) - 1n },
  ])('is not fooled by $kind', ({ n }) => expect(prime(n)).toBe(false));
});

test("Pocklington's criterion agrees with OpenSSL", () => {
  const pairs = range(120, 3)
    .filter(prime)
    .flatMap((q) => range(Number(q) - 1, 1).map((k) => [q, k * q + 1n]));
  // A pseudoprime to base 2, which only the criterion's common divisor gives away.
  pairs.push([157n, 11_305n]);
  const proven = pairs.filter(([q, n]) => runAtOnce(isPrimeAbove(q, n)));
  expect(proven).toEqual(pairs.filter(([, n]) => checkPrimeSync(n)));
});

test('a public power runs on the kernel, and holds none of its memory between steps', async () => {
  const { p, q } = groups.modp2048;
  const steps = powerVarTime(3n, q / 3n, p);
  const { multiplications } = await traceOf(() => steps.next() && steps.next());
  expect([multiplications > 100, leftovers()]).toEqual([true, 0]);
  expect(runAtOnce(steps)).toBe(power(3n, q / 3n, p));
});

describe('the Jacobi symbol', () => {
  const legendre = (a: bigint, p: bigint) => Number(((power(a, p >> 1n, p) + 1n) % p) - 1n);
  const expected = (a: bigint, factors: bigint[]) =>
    factors.reduce((symbol, p) => symbol * legendre(a, p), 1) + 0;

  test("is the product of Euler's criteria, for all small numbers", () => {
    const lists = [[], [3n], [5n], [7n], [3n, 3n], [3n, 5n], [17n], [3n, 7n, 11n], [5n, 5n, 13n]];
    for (const factors of lists) {
      const n = factors.reduce((a, b) => a * b, 1n);
      expect(range(700).map((a) => jacobiVarTime(a, n))).toEqual(
        range(700).map((a) => expected(a, factors)),
      );
    }
  });

  test('and for long ones, with short and long quotients', () => {
    const primes = [3n, 5n, safeGroup.p, safeGroup.q, twoPrimeGroup.p, smallFactorGroup.q];
    const numbers = fc.nat(900).chain((length) => fc.bigInt(0n, 1n << BigInt(length)));
    fc.assert(
      fc.property(numbers, fc.subarray(primes), (a, factors) => {
        const n = factors.reduce((a, b) => a * b, 1n);
        for (const x of [a, n - (a % n)]) expect(jacobiVarTime(x, n)).toBe(expected(x, factors));
      }),
      { numRuns: 200 },
    );
  });
});

describe('isMember', () => {
  test.each([toySafeGroup, safeGroup, twoPrimeGroup, smallFactorGroup])(
    'is x^q = 1 in group %#',
    (group) => {
      const { p, q, g } = group;
      const numbers = range(22, 1).flatMap((x) => [x, p - x, power(g, x, p), p - power(g, x, p)]);
      expect(numbers.filter((x) => isMember(group, x))).toEqual(
        numbers.filter((x) => power(x, q, p) === 1n),
      );
      expect([0n, p, p + 1n, 1n - p].filter((x) => isMember(group, x))).toEqual([]);
    },
  );

  test('takes no power for a safe prime, which need not name its q', async () => {
    const { p } = groups.modp2048;
    defineGroup({ p });
    const { steps } = await traceOf(() =>
      expect([4n, p - 4n].map((x) => isMember({ p }, x))).toEqual([true, false]),
    );
    expect(steps).toEqual([]);
  });

  test('refuses a group with no known subgroup, a number that is no bigint, and an unknown arithmetic', () => {
    expect(() => isMember({ p: twoPrimeGroup.p }, 1n)).toThrow('names no q');
    expect(() => isMember(safeGroup, 4 as never)).toThrow('x must be a bigint');
    expect(() => isMember(safeGroup, 4n, { arithmetic: 'gmp' as never })).toThrow(
      'arithmetic must be',
    );
  });
});

describe('defineGroup', () => {
  const { p, q, g } = twoPrimeGroup;

  test('gives the numbers back, frozen', () => {
    const group = defineGroup({ p, q, g });
    expect([group, Object.isFrozen(group)]).toEqual([{ p, q, g }, true]);
    expect(defineGroup({ p })).toEqual({ p, q: undefined, g: undefined });
  });

  test.each([
    { group: null, cause: 'A group is' },
    { group: { p: 23 }, cause: 'each a bigint' },
    { group: { p, q: `${q}` }, cause: 'each a bigint' },
    { group: { p: 2n }, cause: 'p is not an odd prime' },
    { group: { p: -23n }, cause: 'p is not an odd prime' },
    { group: { p: p * q }, cause: 'p is not an odd prime' },
    // A pseudoprime that Pocklington's criterion would pass, with a q so small.
    { group: { p: 2047n, q: 11n }, cause: 'p is not an odd prime' },
    { group: { p: 2n * q + 1n, q }, cause: 'p is not an odd prime' },
    { group: { p: (1n << 16_384n) + 1n }, cause: 'more than 16384 bits' },
    { group: { p, q: 0n }, cause: 'q does not divide' },
    { group: { p, q: safeGroup.q }, cause: 'q does not divide' },
    { group: { p, q: 2n }, cause: 'q is not an odd prime' },
    { group: { p, q: p >> 1n }, cause: 'q is not an odd prime' },
    { group: { p, q, g: 1n }, cause: 'g must lie in' },
    { group: { p, g: p - 1n }, cause: 'g must lie in' },
    { group: { p, q, g: p - g }, cause: 'g does not have order q' },
    { group: { ...groups.modp1024, g: groups.modp1024.p - 2n }, cause: 'does not have order q' },
  ])('refuses a group: $cause', ({ group, cause }) => {
    expect(() => defineGroup(group as Group)).toThrow(
      expect.objectContaining({ code: 'INVALID_CONFIG', message: expect.stringContaining(cause) }),
    );
  });

  test('validates the same numbers once', () => {
    const group = { p: generatePrimeSync(128, { bigint: true }) };
    const steps = () => [...structureOf({ ...group })].length;
    expect([steps() > 10, steps()]).toEqual([true, 0]);
  });
});

test('verification needs p ≡ 3 mod 4 and known odd factors above 2^64', () => {
  const { q } = twoPrimeGroup;
  /** A group with p-1 = factor·q·r, for the first prime r from a start. */
  function withRest(factor: bigint, start: bigint) {
    let r = start | 1n;
    while (!checkPrimeSync(r) || !checkPrimeSync(factor * q * r + 1n)) r += 2n;
    return { p: factor * q * r + 1n, q };
  }
  const verifiable = [safeGroup, { p: safeGroup.p }, twoPrimeGroup, withRest(2n, 1n << 64n)];
  const unverifiable = [
    { p: 3n },
    toySafeGroup,
    smallFactorGroup,
    { p: twoPrimeGroup.p },
    withRest(2n, 1n << 63n),
    withRest(4n, 1n << 64n),
    { p: withRest(2n, 1n << 63n).p, q: (withRest(2n, 1n << 63n).p >> 1n) / q },
  ];
  expect(verifiable.filter((group) => !canVerify(group))).toEqual([]);
  expect(unverifiable.filter(canVerify)).toEqual([]);
});

describe('the named groups, which are trusted without validation', () => {
  test.each(Object.entries(groups))('%s is valid and verifiable', (name, { p, q, g }) => {
    // Fermat's test is enough to catch a mistyped constant.
    const factors = [q, (p - 1n) / (2n * q)].filter((factor) => factor !== 1n);
    expect(factors.reduce((a, b) => a * b, 2n)).toBe(p - 1n);
    for (const n of factors) expect([n > 1n << 64n, power(2n, n - 1n, n)]).toEqual([true, 1n]);
    expect([power(g, q, p), bits(p)]).toEqual([1n, Number(/\d{4}/.exec(name)?.[0] ?? 4096)]);
    expect(canVerify({ p, q, g })).toBe(true);
  });

  test("are OpenSSL's, where it has them", () => {
    const primes = ['modp2', 'modp14', 'modp15', 'modp16'].map((name) =>
      hex(getDiffieHellman(name).getPrime('hex')),
    );
    const { modp1024, modp2048, modp3072, modp4096 } = groups;
    expect([modp1024, modp2048, modp3072, modp4096].map(({ p }) => p)).toEqual(primes);
  });

  test('are the published ones', ({ skip }) => {
    const published = sharedData('groups.json') ?? skip('the published groups are not here');
    for (const [name, group] of Object.entries(groups)) {
      const { p, q, g } = published.groups.find((each: { name: string }) =>
        each.name.replace('-', '').endsWith(name.toLowerCase()),
      );
      expect(group).toEqual({ p: hex(p), q: hex(q), g: hex(g) });
    }
  });
});
