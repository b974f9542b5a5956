// What one server sees: exactly, in toy groups, and statistically, at real sizes.

import { describe, expect, test } from 'vitest';
import type { Job } from '../src/core/job.js';
import {
  type CallOptions,
  type Check,
  type Group,
  groups,
  type ServerRequest,
} from '../src/index.js';
import { splitOverIntegers } from '../src/protocols/splits.js';
import { combinations } from './support/combinations.js';
import { expectAlike } from './support/enumeration.js';
import { safeGroup, toySafeGroup } from './support/groups.js';
import { withMocks } from './support/mock.js';
import { call, power, range, routes } from './support/oracle.js';
import { answer, listJob, outcomeOf, sharedPlanner, viewOf } from './support/plans.js';
import { distance, distribution, looksUniform, seedRandomness } from './support/randomness.js';

/** Each server's view has the same distribution, whichever of the jobs is the real one. */
function expectSameViews(jobs: Job[], group: Group, check: Check) {
  expectAlike(
    jobs.map((job) => {
      const plan = sharedPlanner(job, group, check);
      return [0, 1].map((server) => distribution((random) => viewOf(plan(random), [server])));
    }),
  );
}

describe.each(routes)('in a toy group, over all randomness, the view of a %s call', (route) => {
  const group = toySafeGroup;
  const tiny = { p: 7n, q: 3n, g: 2n };
  const pairs = [
    [0n, 0n],
    [1n, 1n],
    [5n, -15n],
    [11n, 2n],
  ];

  test.each([
    { split: 'p-1', base: 5n },
    { split: 'q', base: 2n },
  ])('is the same for any exponents, split modulo $split', ({ base }) => {
    const jobs = pairs.map((exponents) =>
      listJob(route, group.p, 'exponent', [base, base], exponents),
    );
    expectSameViews(jobs, group, 'none');
  });

  test('is the same for any bases, in the subgroup or not', () => {
    const bases = [
      [1n, 1n],
      [2n, 2n],
      [5n, 22n],
      [22n, 3n],
    ];
    const jobs = bases.map((secret) => listJob(route, group.p, 'base', secret, [3n, 7n]));
    expectSameViews(jobs, group, 'none');
  });

  test.each(['exponent', 'base'] as const)('is the same for any %s, with challenges', (secret) => {
    const jobs = [1n, 2n, 6n].map((value) =>
      secret === 'base'
        ? listJob(route, tiny.p, secret, [value], [2n])
        : listJob(route, tiny.p, secret, [3n], [value - 1n]),
    );
    expectSameViews(jobs, tiny, { challenges: 2 });
  });

  test.each(['exponent', 'base'] as const)('is the same for any %s, when verified', (secret) => {
    const jobs = [
      [1n, 1n],
      [2n, 6n],
      [5n, 3n],
    ].map(([a, b]) =>
      secret === 'base'
        ? listJob(route, tiny.p, secret, [a, b], [2n, 3n])
        : listJob(route, tiny.p, secret, [3n, 3n], [a - 1n, 1n - b]),
    );
    expectSameViews(jobs, tiny, 'verify');
  });

  test.each(['exponent', 'base'] as const)(
    'does not help a lie past verification more often than 2^-w, for a secret %s',
    (secret) => {
      // The squares modulo 11 have order 5, which allows weights of 2 bits.
      const job = listJob(route, 11n, secret, [2n], [7n]);
      const planner = sharedPlanner(job, { p: 11n }, 'verify', { weights: 4n });
      // The liar multiplies its result by 3, and the right side by 3 to the weight that it guesses.
      const passRate = (guess: bigint) =>
        distribution((random) => {
          const lie = () =>
            answer(planner(random), 11n, ({ server }) => (server ? [] : [3n, 3n ** guess]));
          return outcomeOf(lie, job, 11n);
        }).get('wrong');
      for (const guess of range(4)) expect(passRate(guess)).toBeCloseTo(1 / 4, 9);
    },
  );

  test.each([
    { name: 'a safe prime', group: tiny, bases: [1n, 2n, 6n, 3n] },
    { name: 'a safe prime with no g', group: { p: 7n }, bases: [1n, 2n, 6n, 3n] },
    { name: 'a subgroup', group: { p: 13n, q: 3n, g: 3n }, bases: [1n, 3n, 9n] },
  ])('is the same for any base and exponent together, in $name', ({ group, bases }) => {
    const jobs = bases.map((base, i) =>
      listJob(route, group.p, 'both', [base], [[0n, 1n, -7n, 5n][i]]),
    );
    expectSameViews(jobs, group, 'none');
  });
});

test('with both secret, the two terms of a product have masks of their own', () => {
  const group = { p: 7n, q: 3n, g: 2n };
  const planner = sharedPlanner(
    listJob('product', group.p, 'both', [3n, 3n], [1n, 1n]),
    group,
    'none',
  );
  const masks = distribution((random) => {
    let draws = 0;
    const { questions } = planner({ below: (bound) => (draws++ < 2 ? random.below(bound) : 0n) });
    return questions[0].job.products[0].map(({ base }) => base.value).join();
  });
  expect(masks.size).toBe(36);
});

test('the integer split keeps any two exponents within a distance of 2^(1 - margin)', () => {
  const [length, margin] = [3, 7];
  const split = splitOverIntegers(length, 2, margin);
  const view = (exponent: bigint, server: number) =>
    distribution((random) => `${split.share(exponent, random)[server]}`);
  for (const exponent of range(14, -6)) {
    expect(distance(view(-7n, 0), view(exponent, 0))).toBe(0);
    expect(distance(view(-7n, 1), view(exponent, 1))).toBeLessThan(2 ** (1 - margin));
  }
});

describe('at real sizes, the shares of one secret, repeated, are uniform', () => {
  const count = 480;
  const { modp3072: modp, electionGuard2: guard } = groups;

  async function shares(group: Group, base: bigint, exponent: bigint, options: CallOptions) {
    seedRandomness(`${base} ${exponent} ${options.exponentBits}`);
    const { client, mocks } = await withMocks({ group });
    for (const mock of mocks) mock.skipWork();
    const repeated = (value: bigint) => new Array(count).fill(value);
    await client.batchExp(repeated(base), repeated(exponent), { ...options, check: 'none' });
    return mocks.map((mock) => ({
      bases: mock.on('batch').flatMap((request) => request.bases),
      exponents: mock.on('batch').flatMap((request) => request.exponents),
    }));
  }

  test.each([
    { split: 'p-1', group: modp, base: 3n, bound: modp.p - 1n },
    { split: 'q', group: modp, base: modp.g, bound: modp.q },
    { split: 'a short q', group: guard, base: guard.g, bound: guard.q },
  ])('modulo $split', async ({ group, base, bound }) => {
    for (const { exponents } of await shares(group, base, 1n, { secret: 'exponent' })) {
      expect(looksUniform(exponents, bound)).toBe(true);
      expect(new Set(exponents).size).toBe(count);
    }
  });

  test.each([
    { group: guard, base: 3n, exponentBits: undefined, maskBits: 384n },
    { group: modp, base: 3n, exponentBits: 200, maskBits: 328n },
    { group: modp, base: modp.g, exponentBits: 200, maskBits: 328n },
  ])('over the integers, below 2^$maskBits', async ({ group, base, exponentBits, maskBits }) => {
    const [first, second] = await shares(group, base, 5n, { secret: 'exponent', exponentBits });
    const masks = first.exponents.map((share) => -share);
    expect(looksUniform(masks, 1n << maskBits)).toBe(true);
    expect(looksUniform(second.exponents, 1n << maskBits)).toBe(true);
  });

  test('for a base, over all of 1..p-1, with the exponent sent as it is', async () => {
    const [first, second] = await shares(guard, guard.g, 5n, { secret: 'base' });
    for (const { bases } of [first, second]) {
      expect(looksUniform(bases, guard.p)).toBe(true);
      expect(bases.slice(0, 3).filter((base) => power(base, guard.q, guard.p) === 1n)).toEqual([]);
    }
    expect([new Set(first.exponents), new Set(second.exponents)]).toEqual([
      new Set([-5n]),
      new Set([5n]),
    ]);
  });
});

test.each(combinations.filter(({ secret }) => secret !== 'none'))(
  'the number, order and size of requests are the same for any secret: $route, $secret, $check',
  async ({ route, secret, check }) => {
    const { p, q } = safeGroup;
    // Requests that are in flight together may arrive in any order, so it is taken as they leave.
    const sent: ServerRequest[] = [];
    const { client, mocks } = await withMocks({
      intercept(request, send) {
        sent.push(request);
        return send();
      },
    });
    const shapeFor = async (secretBases: bigint[], secretExponents: bigint[]) => {
      const bases = secret === 'exponent' ? [4n, 5n, 5n] : secretBases;
      const exponents = secret === 'base' ? [6n, 6n, q] : secretExponents;
      await call(client, route, bases, exponents, { secret, check });
      const inOrder = sent.splice(0);
      return mocks.map(({ received }, index) =>
        inOrder
          .filter(({ server }) => server === index)
          .map(({ route, bases, exponents }) => {
            const same = received.findLast(
              (each) => `${[each.bases, each.exponents]}` === `${[bases, exponents]}`,
            );
            return `${route} ${exponents.length} ${same!.body.length}`;
          }),
      );
    };
    expect(await shapeFor([1n, 1n, 4n], [0n, 0n, 1n])).toEqual(
      await shapeFor([p - 1n, q, 77n], [q - 1n, -q, q >> 9n]),
    );
  },
);
