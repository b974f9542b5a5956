// The rules of each protocol, as they show in the requests.

import { describe, expect, test, vi } from 'vitest';
import { type Group, groups } from '../src/index.js';
import { safeGroup, smallFactorGroup, toySafeGroup, twoPrimeGroup } from './support/groups.js';
import { type Mock, withMocks } from './support/mock.js';
import { bits, call, checks, failure, oracle, power, range, routes } from './support/oracle.js';
import { looksUniform, seedRandomness } from './support/randomness.js';

const { p, q, g } = safeGroup;
const routesOf = ({ received }: Mock) => received.map(({ route }) => route).sort();
const sum = (a: bigint[], b: bigint[]) => a.map((value, i) => value + b[i]);

describe('ground rules', () => {
  test.each([
    { fault: 'is missing', crypto: undefined },
    { fault: 'throws', crypto: { getRandomValues: () => JSON.parse('') } },
    { fault: 'is stuck', crypto: { getRandomValues: (bytes: Uint8Array) => bytes.fill(255) } },
  ])('if randomness $fault, nothing is sent and nothing falls back', async ({ crypto }) => {
    const { client, first, second } = await withMocks({ fallback: 'local' });
    await client.batchExp([3n], [5n], { secret: 'exponent', check: 'none' });
    vi.stubGlobal('crypto', crypto);
    for (const secret of ['exponent', 'base', 'both'] as const) {
      const error = await failure(client.batchExp([3n], [5n], { secret }));
      expect(error).toMatchObject({
        code: 'INVALID_CONFIG',
        message: expect.stringContaining('getRandomValues'),
      });
    }
    expect([first.received.length, second.received.length]).toEqual([1, 1]);
  });

  test('bases are reduced before they are sent, and 0 is refused', async () => {
    const { client, first } = await withMocks();
    await client.batchExp([p + 3n, -3n], [1n, 1n], { secret: 'exponent', check: 'none' });
    for (const zero of [0n, p, -p]) {
      const error = await failure(client.batchExp([3n, zero], [1n, 1n], { secret: 'base' }));
      expect([error.code, error.message]).toEqual(['INVALID_INPUT', 'bases[1] is 0 modulo p.']);
    }
    expect(first.received.map(({ bases }) => bases)).toEqual([[3n, p - 3n]]);
  });

  test('an empty call needs no request', async () => {
    const { client, mocks } = await withMocks();
    for (const secret of ['exponent', 'base', 'both', 'none'] as const) {
      expect(await client.batchExp([], [], { secret })).toEqual([]);
      expect(await client.productExp([], [], { secret })).toBe(1n);
      expect(await client.fixedBaseExp(g, [], { secret })).toEqual([]);
    }
    expect(mocks.map((mock) => mock.received.length + mock.infoRequests)).toEqual([0, 0]);
  });

  test.each([
    { group: twoPrimeGroup as Group, exponentBits: undefined, length: bits(twoPrimeGroup.q) },
    { group: { p }, exponentBits: undefined, length: 256 },
    { group: safeGroup, exponentBits: 10, length: 10 },
  ])('a secret exponent of over $length bits is refused', async ({ group, ...given }) => {
    const { client, first } = await withMocks({ group });
    const options = { exponentBits: given.exponentBits, baseInSubgroup: true };
    const bound = 1n << BigInt(given.length);
    for (const secret of ['exponent', 'both'] as const) {
      for (const y of [bound, -bound]) {
        const error = await failure(client.batchExp([3n, 3n], [1n, y], { ...options, secret }));
        expect(error.code).toBe('INVALID_INPUT');
        expect(error.message).toBe(`exponents[1] is longer than exponentBits, ${given.length}.`);
      }
    }
    expect(first.received).toEqual([]);
    await client.batchExp([3n], [bound - 1n], { ...options, secret: 'exponent' });
  });

  test('a public exponent may have any length', async () => {
    const { client } = await withMocks();
    const exponents = [-(p << 300n) - 5n, p - 1n];
    expect(await client.fixedBaseExp(3n, exponents, { secret: 'base' })).toEqual(
      oracle({ route: 'fixed-base', modulus: p, bases: [3n], exponents }),
    );
  });

  test.each(routes)('a %s call goes to the matching route', async (route) => {
    const { client, first, second } = await withMocks();
    await call(client, route, [3n, 5n], [1n, 2n], { secret: 'exponent', check: 'none' });
    await call(client, route, [3n, 5n], [1n, 2n], { secret: 'base', check: 'none' });
    expect([...routesOf(first), ...routesOf(second)]).toEqual([route, route, route, route]);
  });
});

describe('a secret exponent', () => {
  test('is not split modulo q for a base outside the subgroup', async () => {
    const { client } = await withMocks({ group: toySafeGroup });
    const ones = new Array(60).fill(1n);
    const results = await client.fixedBaseExp(5n, ones, { secret: 'exponent', check: 'none' });
    expect(new Set(results)).toEqual(new Set([5n]));
  });

  test('is split modulo q for g alone, even beside other bases of order q', async () => {
    const { p, q, g } = twoPrimeGroup;
    const { client, first, second } = await withMocks({ group: twoPrimeGroup });
    await client.batchExp([g, (g * g) % p], [7n, 7n], { secret: 'exponent', check: 'none' });
    const [forG, forOther] = first.received[0].exponents;
    expect([forG >= 0n && forG < q, forOther < -q]).toEqual([true, true]);
    expect(sum([forG, forOther], second.received[0].exponents)).toEqual([q + 7n, 7n]);
  });
});

describe('nothing secret', () => {
  test.each(checks)('asks one server without a check, and both with one: %o', async (check) => {
    const { client, first, second } = await withMocks({ group: smallFactorGroup });
    await client.batchExp([3n], [5n], { secret: 'none', check });
    expect(first.received).toMatchObject([{ bases: [3n], exponents: [5n] }]);
    expect(second.received).toHaveLength(check === 'none' ? 0 : 1);
  });
});

describe('both secret', () => {
  test('masks with all of Z_p* for a safe prime, however short the exponents', async () => {
    seedRandomness('masks');
    const { client, first, second } = await withMocks();
    const count = 160;
    const options = { secret: 'both', check: 'none', exponentBits: 1 } as const;
    await client.batchExp(new Array(count).fill(g), new Array(count).fill(1n), options);
    const halves = sum(first.on('fixed-base')[0].exponents, second.on('fixed-base')[0].exponents);
    expect(Math.max(...halves.map((half) => bits(half % (p - 1n))))).toBe(bits(q));
    expect(first.on('fixed-base').map(({ bases }) => bases)).toEqual([[p - g], [p - g]]);
    const { bases } = first.on('batch')[0];
    expect(looksUniform(bases, p)).toBe(true);
    expect(new Set(bases.map((w) => power(w, q, p)))).toEqual(new Set([1n, p - 1n]));
  });

  test('needs baseInSubgroup, q and g in any other group', async () => {
    const { client, first } = await withMocks({ group: twoPrimeGroup });
    expect(await failure(client.batchExp([3n], [5n], { secret: 'both' }))).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining('baseInSubgroup'),
    });
    const bare = await withMocks({ group: { p: twoPrimeGroup.p } });
    const options = { secret: 'both', check: 'none', baseInSubgroup: true } as const;
    expect((await failure(bare.client.batchExp([3n], [5n], options))).message).toMatch('q and g');
    expect([...first.received, ...bare.first.received]).toEqual([]);
  });

  test.each(checks)('verifies the masks before any base is sent, with check %o', async (check) => {
    const { client, first, second } = await withMocks();
    second.alter = (results) => results.map(() => 1n);
    const error = await failure(client.batchExp([3n], [5n], { secret: 'both', check }));
    expect(error.code).toBe('CHECK_FAILED');
    expect(first.received.flatMap(({ bases }) => bases)).toEqual([p - g, p - g]);
  });

  test('computes the masks locally where they cannot be verified', async () => {
    const { client, first } = await withMocks({ group: smallFactorGroup });
    const options = { secret: 'both', check: 'none', baseInSubgroup: true } as const;
    await client.batchExp([smallFactorGroup.g], [5n], options);
    expect(routesOf(first)).toEqual(['batch', 'fixed-base']);
  });

  test("splits the exponents of h modulo q, and w's never, even if w is g", async () => {
    const group = { p: 31n, q: 5n, g: 2n };
    const { client, first } = await withMocks({ group });
    const options = { secret: 'both', check: 'none', baseInSubgroup: true } as const;
    await client.batchExp(new Array(200).fill(2n), new Array(200).fill(3n), options);
    const { bases, exponents } = first.on('batch')[0];
    expect(exponents.some((share, i) => bases[i] === group.g && share >= group.q)).toBe(true);
    expect(new Set(first.on('fixed-base')[0].exponents)).toEqual(new Set(range(5)));
  });

  test('has one correction for a product, and one mask for a fixed base', async () => {
    const sizes = async (route: 'product' | 'fixed-base') => {
      const { client, first } = await withMocks();
      await call(client, route, [3n, 5n, 7n], [1n, 2n, 3n], { secret: 'both', check: 'none' });
      return first.received.map((request) => `${request.route} ${request.exponents.length}`).sort();
    };
    expect(await sizes('product')).toEqual(['fixed-base 3', 'product 1', 'product 4']);
    expect(await sizes('fixed-base')).toEqual([
      'fixed-base 1',
      'fixed-base 3',
      'fixed-base 3',
      'product 1',
    ]);
  });
});

describe('challenges', () => {
  test('give each item a slot of its own, with the item at a uniform position', async () => {
    seedRandomness('slots');
    const { client, first, second } = await withMocks({ group: toySafeGroup });

    const bases = range(256).map((i) => 3n + (i % 19n));
    const options = { secret: 'exponent', check: { challenges: 15 } } as const;
    for (const mock of [first, second]) mock.skipWork();
    await client.batchExp(bases, new Array(256).fill(1n), options);

    const [{ bases: sent, exponents }] = first.received;
    expect(sent).toEqual(bases.flatMap((base) => new Array(16).fill(base)));
    const secrets = sum(exponents, second.received[0].exponents).map((y) => y % 22n);
    const real = secrets.flatMap((y, i) => (y === 0n ? [] : [BigInt(i)]));
    expect(real.map((i) => i / 16n)).toEqual(range(256));
    expect(
      looksUniform(
        real.map((i) => i % 16n),
        16n,
      ),
    ).toBe(true);
  });

  test.each([
    { route: 'product', secret: 'exponent' },
    { route: 'product', secret: 'base' },
    { route: 'fixed-base', secret: 'base' },
  ] as const)('are whole requests for $route with a secret $secret', async ({ route, secret }) => {
    const { client, first } = await withMocks();
    await call(client, route, [3n, 5n], [7n, 9n], { secret, check: { challenges: 3 } });
    expect(routesOf(first)).toEqual(new Array(4).fill(route));
    expect(new Set(first.received.map(({ body }) => body.length)).size).toBe(1);
    expect(new Set(first.received.map(({ body }) => body.toString('hex'))).size).toBe(4);
  });
});

describe('verification', () => {
  test('is the default, and sends its product along with the first request', async () => {
    const { client, first } = await withMocks();
    const held: (() => void)[] = [];
    first.respond = (_, answer) => held.push(answer) === 2 && held.map((release) => release());
    expect(await client.batchExp([3n], [5n], { secret: 'exponent' })).toEqual([243n]);
    expect(routesOf(first)).toEqual(['batch', 'product']);
  });

  test('merges equal bases, and draws a weight of 64 bits for each item', async () => {
    seedRandomness('weights');
    const { client, first, second } = await withMocks();
    const bases = range(160, 5);
    const options = { secret: 'exponent', exponentBits: 2 } as const;
    await client.batchExp([3n, 3n, ...bases], new Array(162).fill(2n), options);
    expect(first.on('product')[0].bases).toEqual([3n, ...bases]);
    const weights = sum(first.on('product')[0].exponents, second.on('product')[0].exponents);
    expect(looksUniform(weights.slice(1), 1n << 64n)).toBe(true);
  });

  test('splits afresh, with the bound raised by 64 and by log2 of the number merged', async () => {
    seedRandomness('afresh');
    const { client, first } = await withMocks({ group: groups.modp1024 });
    const bases = range(20, 3).flatMap((base) => [base, base, base, base]);
    await client.batchExp(bases, new Array(80).fill(3n), { secret: 'exponent', exponentBits: 2 });
    const shares = first.on('product')[0].exponents;
    expect(Math.max(...shares.map(bits))).toBe(2 + 64 + 2 + 128);

    await client.batchExp([3n], [3n], { secret: 'exponent', exponentBits: 2 });
    expect(first.on('product')[1].exponents[0] % first.on('batch')[1].exponents[0]).not.toBe(0n);
  });

  test.each(['batch', 'product'] as const)(
    'masks x^r and merges equal exponents, for a %s of secret bases',
    async (route) => {
      const { client, first, second } = await withMocks();
      await call(client, route, [1n, 1n, 1n], [6n, 7n, 20n], { secret: 'base' });
      const [masks, masked] = [first, second].map(
        (mock) => mock.on('product').find(({ bases }) => bases.length === 2)!,
      );
      expect([masks.exponents, masked.exponents]).toEqual([
        [-3n, -10n],
        [3n, 10n],
      ]);
      const everyBase = second.received.flatMap(({ bases }) => bases);
      expect(new Set([1n, ...everyBase]).size).toBe(6);
    },
  );

  test('computes R locally for one secret base, which has one mask', async () => {
    const { client, first } = await withMocks();
    await client.fixedBaseExp(3n, [5n, -9n], { secret: 'base' });
    expect(first.received).toMatchObject([{ route: 'fixed-base', exponents: [-2n, 5n] }]);
  });

  test.each([smallFactorGroup, toySafeGroup, { p: twoPrimeGroup.p }])(
    'is refused where it is unsound, with challenges named',
    async (group) => {
      const { client, first } = await withMocks({ group, fallback: 'local' });
      for (const refused of [
        () => client.batchExp([3n], [5n], { secret: 'exponent' }),
        () => client.productExp([3n], [5n], { secret: 'base', check: 'verify' }),
        () => client.precompute([3n], 1),
      ]) {
        const error = await failure(refused());
        expect([error.code, /challenges/.test(error.message)]).toEqual(['INVALID_INPUT', true]);
      }
      expect(first.received).toEqual([]);
    },
  );
});
