// Leaks that leave every result right: weak randomness, a part sent unsplit, work that follows a
// secret, a trace left behind. All are watched through the public client, on every executor.

import { describe, expect, test, vi } from 'vitest';
import * as euclid from '../src/arithmetic/euclid.js';
import * as sharedRound from '../src/checks/shared-round.js';
import { type Client, later, type Secret, secret, visible } from '../src/index.js';
import { planOpen } from '../src/protocols/open.js';
import { executors, withExecutor } from './support/executors.js';
import { safeGroup, smallFactorGroup } from './support/groups.js';
import { leftovers, traceOf } from './support/kernel-spy.js';
import { withMocks } from './support/mock.js';
import { call, failure, range, routes } from './support/oracle.js';
import { looksUniform, seedRandomness } from './support/randomness.js';
import { watchDraws, workOf } from './support/spies.js';

const { p, q, g } = safeGroup;
const samples = range(160);
const WEIGHTS = 1n << 64n;

describe.each(routes)('from one verified %s call to the next', (route) => {
  test("the weight is uniform below 2^64, and so is each server's share of the right side", async () => {
    seedRandomness(route);
    // In a verified call on 3^2, R is 3 to the weight. Its request is the last to leave.
    const sent: bigint[][] = [[], []];
    const { client } = await withMocks({
      intercept({ server, exponents }, send) {
        sent[server].push(exponents[0]);
        return send();
      },
    });
    for (const _ of samples) await call(client, route, [3n], [2n], { secret: 'exponent' });
    const shares = sent.map((all) => all.filter((_, index) => index % 2 === 1));
    const weights = shares[0].map((share, i) => (share + shares[1][i]) % (p - 1n));
    expect([looksUniform(weights, WEIGHTS), new Set(weights).size]).toEqual([true, 160]);
    for (const own of shares) expect(looksUniform(own, p - 1n)).toBe(true);
  });
});

describe('every verified result gets a weight of 64 bits', () => {
  const [bases, exponents] = [range(40, 2), range(40).map((i) => q - i)];

  test.each([
    { of: 'stored masks', count: 5, use: (c: Client) => c.prepare({ masks: 5 }) },
    { of: 'a pool', count: 6, use: (c: Client) => c.precompute([3n, 5n], 3) },
    {
      of: 'the masks of an unchecked list',
      count: 40,
      use: (c: Client) => c.batchExp(bases, exponents, { secret: 'both', check: 'none' }),
    },
    {
      of: 'the masks of a draft under challenges',
      count: 1,
      use: (c: Client) => c.draft(later().pow(5n), { check: { challenges: 1 } }),
    },
  ])('with several servers: $of', async ({ count, use }) => {
    const { client } = await withMocks();
    const draws = watchDraws();
    await use(client);
    expect(draws.filter((bound) => bound === WEIGHTS)).toHaveLength(count);
  });

  test.each(['exponent', 'none', 'base'] as const)(
    'with one server and secret %s',
    async (secret) => {
      const { client, mocks } = await withExecutor('one server');
      const draws = watchDraws();
      await client.batchExp(bases, exponents, { secret });
      const [{ outputs, exponents: sent }] = mocks[0].received;
      // The last entry of each table is tested by itself.
      const count = outputs ? outputs.length - bases.length : sent.length;
      expect(draws.filter((bound) => bound === WEIGHTS)).toHaveLength(count);
    },
  );
});

describe('with both secret', () => {
  test("each server's shares in the first round are uniform modulo p-1", async () => {
    seedRandomness('first round');
    const { client, mocks } = await withMocks();
    const ones = samples.map(() => 1n);
    await client.batchExp(ones, ones, { secret: 'both', check: 'none', exponentBits: 1 });
    for (const mock of mocks) {
      expect(looksUniform(mock.on('fixed-base')[0].exponents, p - 1n)).toBe(true);
    }
  });

  test('a mask that is computed locally has a logarithm that is uniform modulo q', async () => {
    const { client } = await withMocks({ group: smallFactorGroup });
    const draws = watchDraws();
    await client.prepare({ masks: 3 });
    expect(draws).toEqual(new Array(3).fill(smallFactorGroup.q));
  });
});

describe.each(executors)('on %s', (name) => {
  /** Pairs of a base and an exponent, as different as secrets can be. */
  const cases = [
    [1n, 0n],
    [p - 2n, 2n - q],
    [3n, 1n],
  ];
  const many = (value: bigint) => new Array<bigint>(12).fill(value);
  const list = (secret: Secret) => (client: Client, x: bigint, y: bigint) =>
    client.batchExp(
      secret === 'exponent' ? range(12, 2) : many(x),
      many(secret === 'base' ? q - 9n : y),
      { secret },
    );
  const uses: Record<string, (client: Client, x: bigint, y: bigint) => Promise<unknown>> = {
    'secret exponents': list('exponent'),
    'secret bases': list('base'),
    'both secret': list('both'),
    'a fixed base': (client, _, y) => client.fixedBaseExp(3n, many(y), { secret: 'exponent' }),
    'a product': (client, x, y) => client.productExp(many(x), many(y), { secret: 'both' }),
    formulas: (client, x, y) =>
      client.evaluate(
        range(12, 2).map((base) => visible(base).pow(y).over(secret(x).pow(y)).over(secret(x))),
      ),
    async 'a draft'(client, x, y) {
      const [base, exponent, bit] = [later(), later(), later({ bits: 1 })];
      const draft = await client.draft([
        base.pow(5n),
        secret(x).pow(exponent),
        visible(g).pow(bit).times(base),
      ]);
      return draft.complete([
        [base, x],
        [exponent, y],
        [bit, y & 1n],
      ]);
    },
  };

  test.each(Object.keys(uses))(
    'the kernel does the same for all secrets, and keeps none: %s',
    async (use) => {
      const work = [];
      for (const [x, y] of cases) {
        const { client } = await withExecutor(name);
        work.push(await workOf(() => uses[use](client, x, y)));
        expect(leftovers()).toBe(0);
      }
      expect(Object.keys(work[0]).length).toBeGreaterThan(3);
      expect(work.slice(1)).toEqual([work[0], work[0]]);
    },
  );

  test.each(['base', 'both'] as const)(
    'a call is no quicker for a secret base that came before: %s',
    async (secret) => {
      async function workAfter(earlier: bigint) {
        const { client } = await withExecutor(name);
        await client.fixedBaseExp(
          earlier,
          samples.map((i) => q - i),
          { secret },
        );
        return workOf(() => client.fixedBaseExp(3n, [q - 1n], { secret }));
      }
      expect(await workAfter(3n)).toEqual(await workAfter(5n));
    },
  );

  test('formulas are no quicker for a secret base that came before', async () => {
    async function workAfter(earlier: bigint) {
      const { client } = await withExecutor(name);
      const x = secret(earlier);
      await client.evaluate(samples.map((i) => x.pow(q - i)));
      return workOf(() => client.evaluate(secret(3n).pow(q - 1n)));
    }
    expect(await workAfter(3n)).toEqual(await workAfter(5n));
  });

  test('a secret is blinded anew before each inversion', async () => {
    const { client } = await withExecutor(name);
    const inversions = vi.spyOn(euclid, 'inverseVarTime');
    for (const _ of range(3)) await client.evaluate(visible(3n).pow(-5n).over(secret(7n)));
    const inverted = inversions.mock.calls.map(([value]) => value);
    expect([inverted.length >= 3, new Set(inverted).size]).toEqual([true, inverted.length]);
  });

  test('an abort in the middle of local work leaves nothing in the kernel', async () => {
    const { client } = await withExecutor(name);
    const controller = new AbortController();
    const exponents = range(1500).map((i) => q - i);
    const options = { secret: 'both', signal: controller.signal } as const;
    const call = failure(client.batchExp(range(1500, 2), exponents, options));
    while (leftovers() === 0) await new Promise(setImmediate);
    controller.abort('left');
    expect([await call, leftovers()]).toEqual(['left', 0]);
  });
});

test.each(['createLocal', 'the fallback'] as const)(
  'on %s, a call is quicker for a visible base that came before',
  async (name) => {
    async function workAfter(earlier: bigint) {
      const { client } = await withExecutor(name);
      await client.fixedBaseExp(
        earlier,
        samples.map((i) => q - i),
        { secret: 'exponent' },
      );
      return (await traceOf(() => client.fixedBaseExp(3n, [q - 1n], { secret: 'exponent' })))
        .multiplications;
    }
    expect(await workAfter(3n)).toBeLessThan(await workAfter(5n));
  },
);

test.each(['exponent', 'base'] as const)(
  'the search for a liar does the same for every secret %s',
  async (secret) => {
    const work = [];
    for (const value of [1n, q - 2n]) {
      const { client, second } = await withMocks();
      second.lie();
      const [x, y] = secret === 'base' ? [value, 5n] : [3n, value];
      work.push(await workOf(() => failure(client.batchExp([x, x], [y, y], { secret }))));
      expect(leftovers()).toBe(0);
    }
    expect(work[1]).toEqual(work[0]);
  },
);

test('the transport refuses a secret that a protocol has left unhidden', async () => {
  const { client, first } = await withMocks();
  vi.spyOn(sharedRound, 'planShared').mockImplementation(function* (job) {
    yield;
    return planOpen(job);
  });
  for (const secret of ['base', 'exponent'] as const) {
    expect((await failure(client.batchExp([3n], [5n], { secret }))).message).toMatch('unhidden');
  }
  expect(first.received).toEqual([]);
});
