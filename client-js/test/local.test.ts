import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createLocal, groups, modPow } from '../src/index.js';
import { safeGroup as group } from './support/groups.js';
import {
  call,
  failure,
  hex,
  oracle,
  power,
  range,
  routes,
  secrets,
  sharedData,
} from './support/oracle.js';

const { p } = group;
const ofBits = (bits: number) => fc.bigInt(0n, (1n << BigInt(bits)) - 1n);
const anyLength = (most: number) => fc.integer({ min: 0, max: most }).chain(ofBits);
const signed = (most: number) =>
  fc.tuple(anyLength(most), fc.constantFrom(1n, -1n)).map(([a, b]) => a * b);

describe('modPow', () => {
  test('matches the oracle for any modulus', () => {
    fc.assert(
      fc.property(signed(300), anyLength(900), anyLength(200), (base, exponent, rest) => {
        expect(modPow(base, exponent, rest + 1n)).toBe(power(base, exponent, rest + 1n));
      }),
      { numRuns: 300 },
    );
  });

  test('inverts for a negative exponent, or says that it cannot', () => {
    expect([modPow(-3n, -1n, 7n), modPow(3n, -3n, 10n), modPow(0n, -1n, 1n)]).toEqual([2n, 3n, 0n]);
    expect(() => modPow(2n, -1n, 10n)).toThrow('no inverse');
    expect(() => modPow(2n, 1n, 0n)).toThrow('modulus must be positive');
  });

  test.for(['known-faults.json', 'modexp-boringssl.json', 'modexp-eip198-2565.json'])(
    'passes %s',
    (name, { skip }) => {
      const data = sharedData(name) ?? skip('the published vectors are not here');
      expect(data.cases.length).toBeGreaterThan(0);
      for (const { b, e, m, r } of data.cases) {
        const compute = () => modPow(hex(b), hex(e), hex(m));
        if (r === null || hex(m) === 0n) expect(compute).toThrow();
        else expect(compute()).toBe(hex(r));
      }
    },
  );
});

describe.each(['auto', 'bigint'] as const)('createLocal under %s', (arithmetic) => {
  const modes = routes.flatMap((route) => secrets.map((secret) => ({ route, secret })));

  test.each(modes)(
    'matches the oracle on $route, with secret $secret',
    async ({ route, secret }) => {
      const local = createLocal({ group, arithmetic });
      const base = fc.oneof(fc.constant(3n), fc.bigInt(1n, p - 1n), fc.bigInt(1n - p, -1n));
      const terms = fc.array(fc.tuple(base, signed(300)), {
        minLength: 1,
        maxLength: 30,
        size: 'max',
      });
      await fc.assert(
        fc.asyncProperty(terms, async (pairs) => {
          const [bases, exponents] = [0, 1].map((i) => pairs.map((pair) => pair[i]));
          expect(await call(local, route, bases, exponents, { secret })).toEqual(
            oracle({ route, modulus: p, bases, exponents }),
          );
        }),
        { numRuns: 30 },
      );
    },
  );

  test.each(secrets)(
    'takes any modulus, a base of 0 and empty lists, with secret %s',
    async (secret) => {
      const local = createLocal({ group: { p: 100n } });
      expect(await local.batchExp([0n, 0n, 7n], [0n, 3n, -1n], { secret })).toEqual([1n, 0n, 43n]);
      expect(await local.fixedBaseExp(2n, range(40), { secret })).toEqual(
        range(40).map((y) => (1n << y) % 100n),
      );
      expect([await local.batchExp([], []), await local.productExp([], [])]).toEqual([[], 1n]);
      expect(
        await createLocal({ group: { p: 1n } }).productExp([2n, 3n], [0n, -1n], { secret }),
      ).toBe(0n);
      expect((await failure(local.batchExp([2n], [-1n], { secret }))).code).toBe('INVALID_INPUT');
    },
  );

  test('refuses a bad group, a misspelt secret and a bad bound', async () => {
    expect(() => createLocal({ group: { p: 0n } })).toThrow('positive bigints');
    const attempt = (options: object) => failure(createLocal({ group }).batchExp([], [], options));
    expect((await attempt({ secret: 'exponents' })).message).toMatch("'exponent', 'base'");
    expect((await attempt({ secret: 'both', exponentBits: 0 })).message).toMatch('exponentBits');
  });

  test('keeps the tables of public and of secret calls apart', async () => {
    const local = createLocal({ group, arithmetic });
    const exponents = range(60).map((i) => group.q - i);
    const expected = oracle({ route: 'fixed-base', modulus: p, bases: [3n], exponents });
    for (const secret of ['none', 'exponent', 'none', 'exponent'] as const) {
      expect(await local.fixedBaseExp(3n, exponents, { secret })).toEqual(expected);
    }
  });

  test('lets other tasks run, reports progress, and can be aborted in the middle', async () => {
    const local = createLocal({ group: groups.modp2048, arithmetic });
    const controller = new AbortController();
    const progress: number[] = [];
    const onProgress = (done: number) => {
      if (progress.push(done) === 2) setTimeout(() => controller.abort('enough'));
    };
    const exponents = new Array(5000).fill(groups.modp2048.q);
    const result = local.batchExp(range(5000, 2), exponents, {
      signal: controller.signal,
      onProgress,
    });
    expect([await failure(result), progress.slice(0, 2)]).toEqual(['enough', [1, 2]]);
  });
});
