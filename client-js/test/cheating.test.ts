// One server lies.

import { encode } from 'cborg';
import { describe, expect, test } from 'vitest';
import type { CallOptions } from '../src/index.js';
import { safeGroup, smallFactorGroup, twoPrimeGroup } from './support/groups.js';
import { withMocks } from './support/mock.js';
import { call, checks, failure, oracle, routes, secrets } from './support/oracle.js';
import { answer, listJob, outcomeOf, sharedPlanner } from './support/plans.js';
import { distribution, seedRandomness } from './support/randomness.js';
import { suspend } from './support/spies.js';

const { p } = safeGroup;
const bases = [3n, 5n, 7n];
const exponents = [11n, -12n, 13n];
const alterFirst = (modulus: bigint) => (results: bigint[]) =>
  results.with(0, (results[0] * 2n) % modulus);

describe.each([
  { hiding: 'a split modulo p-1', group: safeGroup, base: 3n, secret: 'exponent' },
  { hiding: 'a split modulo q', group: twoPrimeGroup, base: twoPrimeGroup.g, secret: 'exponent' },
  { hiding: 'the integer split', group: twoPrimeGroup, base: 3n, secret: 'exponent' },
  { hiding: 'a secret base', group: safeGroup, base: 3n, secret: 'base' },
] as const)('a server that alters one answer under $hiding', ({ hiding, group, base, secret }) => {
  async function catchRate(check: CallOptions['check'], trials: number) {
    seedRandomness(hiding);
    const { newClient, second } = await withMocks({ group });
    second.alter = (results, { route }) =>
      route === 'batch' ? alterFirst(group.p)(results) : results;
    let caught = 0;
    for (let trial = 0; trial < trials; trial++) {
      await newClient()
        .batchExp([base], [9n], { secret, check })
        .then(
          (results) => expect(results).not.toEqual([base ** 9n % group.p]),
          (error) => {
            expect([error.code, error.server]).toEqual(['CHECK_FAILED', second.url]);
            caught++;
          },
        );
    }
    return caught / trials;
  }

  test.each([1, 3])('is caught by %i challenges at the rate c/(c+1)', async (challenges) => {
    const trials = 120;
    const rate = challenges / (challenges + 1);
    const deviation = Math.sqrt((rate * (1 - rate)) / trials);
    expect(Math.abs((await catchRate({ challenges }, trials)) - rate)).toBeLessThan(3 * deviation);
  });

  test('is caught by verification every time', async () => {
    expect(await catchRate('verify', 20)).toBe(1);
  });
});

describe.each(routes)('over all randomness, in a %s call', (route) => {
  test.each([
    { secret: 'exponent', challenges: 1 },
    { secret: 'exponent', challenges: 3 },
    { secret: 'base', challenges: 1 },
    { secret: 'base', challenges: 3 },
  ] as const)('$challenges challenges catch exactly c/(c+1) for a secret $secret', (given) => {
    const { secret, challenges } = given;
    const job = listJob(route, 5n, secret, [2n], [3n], 2);
    const planner = sharedPlanner(job, { p: 5n }, { challenges });
    const outcomes = distribution((random) => {
      const plan = planner(random);
      return outcomeOf(
        () => answer(plan, 5n, (each) => (each === plan.questions[0] ? [2n] : [])),
        job,
        5n,
      );
    });
    expect(outcomes.get('caught')).toBeCloseTo(challenges / (challenges + 1), 9);
  });
});

describe.each(routes.flatMap((route) => secrets.map((secret) => ({ route, secret }))))(
  'verification of $route with secret $secret',
  ({ route, secret }) => {
    const expected = oracle({ route, modulus: p, bases, exponents });

    test('catches a server that answers 1', async () => {
      const { client, first } = await withMocks();
      first.skipWork();
      const error = await failure(call(client, route, bases, exponents, { secret }));
      expect(error.code).toBe('CHECK_FAILED');
    });

    test('is not harmed by flipped signs', async () => {
      const { client, second } = await withMocks();
      second.alter = (results) => results.map((z, i) => (i % 2 === 0 ? p - z : z));
      const outcome = await call(client, route, bases, exponents, { secret }).catch((e) => e.code);
      // A comparison has no sign to clear, and reports the difference.
      expect(outcome).toEqual(secret === 'none' ? 'CHECK_FAILED' : expected);
    });
  },
);

describe.each(secrets)('with secret %s', (secret) => {
  test.each([
    { lie: 'reordered results', alter: (results: bigint[]) => results.toReversed() },
    {
      lie: 'two errors that cancel in a plain product',
      alter: ([a, b, ...rest]: bigint[]) => [(a * 2n) % p, (b * ((p + 1n) / 2n)) % p, ...rest],
    },
  ])('verification catches $lie', async ({ alter }) => {
    const { client, second } = await withMocks();
    second.alter = (results, { route }) => (route === 'batch' ? alter(results) : results);
    expect((await failure(client.batchExp(bases, exponents, { secret }))).code).toBe(
      'CHECK_FAILED',
    );
  });

  test.each([
    { lie: 'every sign flipped', alter: (z: bigint) => p - z },
    { lie: 'every answer 1', alter: () => 1n },
  ])('challenges catch $lie', async ({ alter }) => {
    const { client, second } = await withMocks();
    second.alter = (results, { route }) => (route === 'batch' ? results.map(alter) : results);
    const options = { secret, check: { challenges: 1 } };
    expect((await failure(client.batchExp(bases, exponents, options))).code).toBe('CHECK_FAILED');
  });
});

describe.each(checks)('with check %o, a bad response is laid to its server', (check) => {
  test.each([
    { lie: 'zeros', alter: (results: bigint[]) => results.map(() => 0n) },
    { lie: 'an unreduced result', alter: (results: bigint[]) => results.with(0, results[0] + p) },
    { lie: 'p itself', alter: (results: bigint[]) => results.with(0, p) },
    { lie: 'a negative result', alter: (results: bigint[]) => results.with(0, -results[0]) },
    { lie: 'a dropped result', alter: (results: bigint[]) => results.slice(1) },
    { lie: 'an added result', alter: (results: bigint[]) => [...results, 1n] },
  ])('for $lie', async ({ alter }) => {
    const { client, first } = await withMocks();
    first.alter = alter;
    for (const secret of secrets) {
      const error = await failure(client.batchExp(bases, exponents, { secret, check }));
      expect([error.code, error.server]).toEqual(['BAD_RESPONSE', first.url]);
    }
  });
});

test.each([
  { garbage: 'nothing', body: '' },
  { garbage: 'a web page', body: '<html>Welcome</html>' },
  { garbage: 'null', body: encode(null) },
  { garbage: 'a map with no results', body: encode({ result: Uint8Array.of(0, 1) }) },
  { garbage: 'results of another type', body: encode({ results: [1] }) },
  { garbage: 'results that are no list', body: encode({ results: Uint8Array.of(0) }) },
  { garbage: 'a number with no sign', body: encode({ results: [new Uint8Array()] }) },
  { garbage: 'a cut answer', body: encode({ results: [Uint8Array.of(0, 1, 2)] }).slice(0, -1) },
  { garbage: 'endless nesting', body: Buffer.alloc(60_000, 0x81) },
  { garbage: 'a list that claims 2^32 items', body: Buffer.from('9affffffff', 'hex') },
  { garbage: 'megabytes', body: Buffer.alloc(4 << 20) },
])('garbage is a bad response, and is not asked for again: $garbage', async ({ body }) => {
  const { client, second } = await withMocks();
  second.respond = (response) => {
    response.write(body);
    response.end();
  };
  const error = await failure(client.batchExp([3n], [5n], { secret: 'base', check: 'none' }));
  expect([error.code, error.server]).toEqual(['BAD_RESPONSE', second.url]);
  expect(second.received).toHaveLength(1);
});

test('a lie through intercept is checked like any other', async () => {
  const { client } = await withMocks({
    intercept: async ({ server }, send) => (server === 1 ? alterFirst(p)(await send()) : send()),
  });
  const error = await failure(client.batchExp(bases, exponents, { secret: 'exponent' }));
  expect(error.code).toBe('CHECK_FAILED');
});

describe('after a failed check', () => {
  test.each([0, 1])('server %i is named even if it flips only one sign', async (liar) => {
    seedRandomness('signs');
    const { newClient, mocks } = await withMocks({ group: smallFactorGroup });
    mocks[liar].alter = (results) => results.with(1, smallFactorGroup.p - results[1]);
    for (let trial = 0; trial < 12; trial++) {
      const error = await failure(newClient().batchExp(bases, exponents, { secret: 'none' }));
      expect([error.code, error.server]).toEqual(['CHECK_FAILED', mocks[liar].url]);
      expect(error.message).toContain(mocks[liar].url);
    }
  });

  test.each(routes)('the liar is named under challenges, in a %s call in parts', async (route) => {
    const { newClient, second } = await withMocks({ group: smallFactorGroup });
    second.limit({ items: 2 });
    second.skipWork();
    for (const secret of ['exponent', 'base', 'both'] as const) {
      const options = { secret, check: { challenges: 1 }, baseInSubgroup: true };
      const error = await failure(call(newClient(), route, bases, exponents, options));
      expect([error.code, error.server]).toEqual(['CHECK_FAILED', second.url]);
    }
  });

  test('an abort ends the search for the liar, and the check still counts as failed', async () => {
    const { client, second } = await withMocks();
    second.skipWork();
    const controller = new AbortController();
    second.alter = (results) => {
      // The search is the next to draw random numbers.
      seedRandomness('abort').mockImplementation((array) => {
        controller.abort();
        // Uses up the time slice, after which the call looks at its signal.
        suspend(20);
        return array;
      });
      return results;
    };
    const options = { secret: 'exponent', signal: controller.signal } as const;
    const error = await failure(client.batchExp(bases, exponents, options));
    expect([error.code, error.server]).toEqual(['CHECK_FAILED', undefined]);
  });
});
