// More than two shares.

import { describe, expect, test } from 'vitest';
import type { Client } from '../../src/index.js';
import { splitOverIntegers } from '../../src/protocols/splits.js';
import { agreesWithOracle, combinations } from '../support/combinations.js';
import { expectAlike, viewsOf } from '../support/enumeration.js';
import { evaluatesAsOracle } from '../support/formulas.js';
import { safeGroup, twoPrimeGroup } from '../support/groups.js';
import { withMocks } from '../support/mock.js';
import { bits, checks, failure, power, range } from '../support/oracle.js';
import { answer, listJob, outcomeOf, sharedPlanner, viewOf } from '../support/plans.js';
import { distance, distribution } from '../support/randomness.js';
import { statisticsOf } from '../support/spies.js';

const PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2],
];

test.each([
  { count: 3, group: twoPrimeGroup },
  { count: 8, group: safeGroup },
])("$count servers give the oracle's results", async ({ count, group }) => {
  const { client, mocks } = await withMocks({ group }, count);
  await client.prepare({ masks: 2 });
  for (const each of combinations)
    await agreesWithOracle(client, group, each, { runs: 0, terms: 3 });
  for (const check of checks)
    await evaluatesAsOracle(client, group, { check }, { runs: 1, steps: 6, seed: count });
  const { exponent, powers } = (await client.precompute([3n], 2)).take();
  expect(powers).toEqual([power(3n, exponent, group.p)]);
  expect(mocks.filter(({ received }) => received.length < 30)).toEqual([]);
});

describe('in a toy group, any two of three servers see the same for all secrets', () => {
  const group = { p: 7n, q: 3n, g: 2n };
  const secrets = [
    [1n, 0n],
    [6n, -3n],
    [2n, 1n],
  ];

  test.each([
    { secret: 'exponent', check: 'none' },
    { secret: 'exponent', check: 'verify' },
    { secret: 'exponent', check: { challenges: 1 } },
    { secret: 'base', check: 'none' },
    { secret: 'base', check: 'verify' },
    { secret: 'both', check: 'none' },
  ] as const)('secret $secret, check $check', ({ secret, check }) => {
    expectAlike(
      secrets.map(([x, y]) => {
        const job = listJob(
          'batch',
          group.p,
          secret,
          [secret === 'exponent' ? 3n : x],
          [secret === 'base' ? 2n : y],
        );
        const plan = sharedPlanner(job, group, check, { shares: 3 });
        return PAIRS.map((pair) => distribution((random) => viewOf(plan(random), pair)));
      }),
    );
  });

  test.each(['exponent', 'base'] as const)(
    'over a restart on a spare, for a secret %s',
    async (secret) => {
      const world = { group: { p: 5n }, count: 4, shares: 3, losesFirst: true };
      const views = [];
      for (const value of [1n, 3n]) {
        const [x, y] = secret === 'base' ? [value, 3n] : [2n, value];
        const use = async (client: Client) =>
          expect(await client.batchExp([x], [y], { secret, check: 'none' })).toEqual([
            power(x, y, 5n),
          ]);
        views.push(await viewsOf(world, [...PAIRS, [0, 3], [1, 3], [2, 3]], use));
      }
      expectAlike(views);
    },
  );
});

test('over the integers, any shares but one are within 2^(1 - margin), and fit their width', () => {
  const [length, margin] = [2, 4];
  const split = splitOverIntegers(length, 3, margin);
  const view = (y: bigint, pair: number[]) =>
    distribution((random) => {
      const shares = split.share(y, random);
      expect(Math.max(...shares.map(bits))).toBeLessThanOrEqual(split.bits);
      return pair.map((server) => shares[server]).join();
    });
  expect(split.bits).toBe(length + margin + 2);
  for (const pair of PAIRS)
    expect(distance(view(-3n, pair), view(3n, pair))).toBeLessThan(2 ** (1 - margin));
});

describe.each(['exponent', 'base'] as const)(
  'two liars of three in concert, on a secret %s,',
  (secret) => {
    // The squares modulo 11 have order 5, which allows weights of 2 bits.
    const p = 11n;
    const job = listJob('batch', p, secret, [2n], [7n]);

    /** They guess from all that both have seen, and split their error between them. */
    function passRate(check: 'verify' | { challenges: 1 }, errorsFor: (guess: number) => bigint[]) {
      const planner = sharedPlanner(job, { p }, check, { shares: 3, weights: 4n });
      return distribution((random) => {
        const plan = planner(random);
        const guess = [...viewOf(plan, [0, 2])].reduce(
          (sum, digit) => sum + digit.charCodeAt(0),
          0,
        );
        const errors = errorsFor(guess);
        const lie = () => answer(plan, p, ({ server }) => (server === 1 ? [] : errors));
        return outcomeOf(lie, job, p);
      }).get('wrong');
    }

    test('pass verification once in as many times as there are weights', () => {
      expect(passRate('verify', (guess) => [3n, 3n ** BigInt(guess % 4)])).toBeCloseTo(1 / 4, 9);
    });

    test('pass a challenge half the time', () => {
      expect(passRate({ challenges: 1 }, (guess) => (guess % 2 ? [3n] : [1n, 3n]))).toBeCloseTo(
        1 / 2,
        9,
      );
    });
  },
);

test('with nothing secret, all are asked and compared', async () => {
  const { client, mocks } = await withMocks({}, 4);
  const ask = (hooks = {}) => client.batchExp([3n], [5n], { secret: 'none', ...hooks });
  expect((await statisticsOf(ask)).requests).toBe(4);
  mocks[3].lie();
  expect(await failure(ask())).toMatchObject({ code: 'CHECK_FAILED', server: mocks[3].url });
});

test('nobody is named by majority', async () => {
  const named: unknown[] = [];
  const { client, mocks } = await withMocks(
    { onServerFault: ({ server }) => named.push(server) },
    3,
  );
  for (const liar of mocks.slice(0, 2)) liar.lie();
  await failure(client.batchExp(range(3, 2), range(3, 5), { secret: 'none' }));
  expect(named).toEqual([mocks[0].url, mocks[1].url]);
});
