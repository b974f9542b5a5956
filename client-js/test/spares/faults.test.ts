// What follows when an operator fails or lies.

import { describe, expect, test, vi } from 'vitest';
import * as blame from '../../src/checks/blame.js';
import { mapSteps } from '../../src/core/steps.js';
import {
  type Client,
  type ClientOptions,
  later,
  type ServerRequest,
  secret,
  type TwinexpError,
  visible,
} from '../../src/index.js';
import { safeGroup } from '../support/groups.js';
import { type Mock, withMocks } from '../support/mock.js';
import { failure, range } from '../support/oracle.js';
import { statisticsOf } from '../support/spies.js';

const _h = safeGroup.p - safeGroup.g;
const tree = visible(3n).pow(5n);
const cast = async (client: Client, options = {}) =>
  expect(await client.evaluate(tree, options)).toBe(243n);
const counts = (mocks: Mock[]) => mocks.map(({ received }) => received.splice(0).length);
const page = (status: number) => (response: Parameters<Mock['describe']>[0]) =>
  response.writeHead(status).end('<html>Back soon</html>');

/** Two shares. Each fault that is reported is noted as its code and the index of its server. */
async function withElection(count: number, options: Partial<ClientOptions> = {}) {
  const faults: [string, number][] = [];
  const onServerFault = ({ code, server }: TwinexpError) =>
    faults.push([code, made.servers.indexOf(server!)]);
  const made = await withMocks({ shares: 2, onServerFault, ...options }, count);
  return { ...made, faults };
}

/** Lets what happens in the action lie 30 seconds back. A clock that ran ahead would upset the slices. */
async function longAgo(action: () => Promise<unknown>) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() - 30_000);
  await action().finally(() => clock.mockRestore());
}

const outages: Record<string, [(mock: Mock) => void, string]> = {
  'is down': [(mock) => mock.goDown(), 'UNREACHABLE'],
  'is busy': [(mock) => mock.beBusy(), 'UNREACHABLE'],
  'refuses the request': [(mock) => Object.assign(mock, { respond: page(403) }), 'REJECTED'],
  'shows a page with 404': [(mock) => Object.assign(mock, { describe: page(404) }), 'REJECTED'],
  'shows a page with 200': [(mock) => Object.assign(mock, { describe: page(200) }), 'BAD_RESPONSE'],
  'answers with a page': [(mock) => Object.assign(mock, { respond: page(200) }), 'BAD_RESPONSE'],
};

describe.each(Object.entries(outages))('a server that %s', (_, [afflict, code]) => {
  test('is replaced by a spare, reported once, and left alone afterwards', async () => {
    const { client, mocks, faults } = await withElection(4);
    afflict(mocks[1]);
    await cast(client);
    counts(mocks);
    expect((await statisticsOf((hooks) => cast(client, hooks))).fellBack).toBe(false);
    expect([faults, counts(mocks)]).toEqual([[[code, 1]], [1, 0, 1, 0]]);
  });
});

test('masks, pools, drafts, statistics and intercept outlast a change of servers', async () => {
  const seen = new Set<number>();
  const intercept = ({ server }: ServerRequest, send: () => Promise<bigint[]>) => {
    seen.add(server);
    return send();
  };
  const { client, mocks } = await withElection(4, { intercept });
  const x = later();
  await client.prepare({ masks: 1 });
  const draft = await client.draft(x.pow(2n));
  for (const mock of mocks.slice(0, 2)) mock.beBusy();
  expect(await draft.complete([[x, 3n]])).toBe(9n);
  seen.clear();
  const statistics = await statisticsOf((hooks) => client.evaluate(secret(3n).pow(2n), hooks));
  expect([statistics.requests, (await client.precompute([3n], 2)).size, [...seen].sort()]).toEqual([
    2,
    2,
    [2, 3],
  ]);
});

describe('two servers that report one operator', () => {
  test('get no share together, and neither is marked', async () => {
    const { client, mocks, faults } = await withElection(3);
    mocks[1].info!.operator = mocks[0].url;
    await cast(client);
    expect([faults, counts(mocks)]).toEqual([[], [1, 0, 1]]);
    mocks[0].beBusy();
    await cast(client);
    expect(counts(mocks).slice(1)).toEqual([1, expect.any(Number)]);
  });

  test.each([undefined, 'local'] as const)('leave no set: fallback %s', async (fallback) => {
    const { client, mocks } = await withElection(3, { shares: 3, fallback });
    mocks[2].info!.operator = mocks[0].url;
    const outcome = await client.evaluate(tree).catch((error) => error.code);
    expect([outcome, counts(mocks)]).toEqual([fallback ? 243n : 'INVALID_CONFIG', [0, 0, 0]]);
  });
});

describe('a silent server', () => {
  test.each([
    { count: 3, fallback: undefined },
    { count: 2, fallback: 'local' },
  ] as const)(
    'gets a short probe after 30 seconds, and no share until it answers: %o',
    async ({ count, fallback }) => {
      const { client, mocks, faults } = await withElection(count, { fallback, deadlineMs: 4000 });
      mocks[0].beBusy();
      await longAgo(() => cast(client));
      mocks[0].respond = () => {};
      counts(mocks);
      await Promise.all(range(3).map(() => cast(client)));
      expect(mocks[0].received.map(({ exponents }) => exponents)).toEqual([[]]);
      expect(new Set(faults.map(String))).toEqual(new Set(['UNREACHABLE,0']));
    },
  );

  test('is used again once it answers the probe', async () => {
    const { client, mocks } = await withElection(3);
    mocks[0].beBusy();
    await longAgo(() => cast(client));
    mocks[0].respond = (_, answer) => answer();
    counts(mocks);
    await cast(client);
    expect(counts(mocks)).toEqual([2, 1, 0]);
  });
});

test('a client with no other way tries a server again that was away a moment ago', async () => {
  const { client, mocks } = await withElection(3);
  for (const mock of mocks) mock.beBusy();
  await failure(cast(client));
  for (const mock of mocks) mock.respond = (_, answer) => answer();
  await cast(client);
});

describe('a liar', () => {
  test('in a comparison, or in the masks of a call under challenges, is replaced by a spare', async () => {
    const check = { challenges: 1 };
    for (const secret of ['none', 'both'] as const) {
      const { client, mocks, faults } = await withElection(3);
      mocks[0].lie();
      expect([await client.batchExp([3n], [5n], { secret, check }), faults]).toEqual([
        [243n],
        [['CHECK_FAILED', 0]],
      ]);
    }
  });

  test('that is not named is followed by no spare', async () => {
    const { client, mocks, faults } = await withElection(4, { fallback: 'local' });
    vi.spyOn(blame, 'findLiars').mockImplementation(() => mapSteps([], Number));
    mocks[0].lie();
    await cast(client);
    expect([faults, counts(mocks)]).toEqual([[['CHECK_FAILED', -1]], [1, 1, 0, 0]]);
  });

  test('is never turned to again, nor is the one server that is left', async () => {
    const { client, mocks } = await withElection(2);
    mocks[0].lie();
    expect((await failure(cast(client))).code).toBe('CHECK_FAILED');
    counts(mocks);
    expect([(await failure(cast(client))).message, counts(mocks)]).toEqual([
      expect.stringContaining(`does not use ${mocks[0].url}`),
      [0, 0],
    ]);
  });
});
