// `prepare`, and the masks that it stores.

import { describe, expect, test } from 'vitest';
import { type Client, secret, visible } from '../../src/index.js';
import { safeGroup, smallFactorGroup } from '../support/groups.js';
import { type Mock, problem, withMocks } from '../support/mock.js';
import { bits, checks, failure, range } from '../support/oracle.js';
import { looksUniform, seedRandomness } from '../support/randomness.js';

const { p, g } = safeGroup;
const h = p - g;
const square = () => secret(3n).pow(2n);
const uses: Record<string, (client: Client) => Promise<unknown>> = {
  evaluate: (client) => client.evaluate(square()),
  "secret: 'both'": (client) => client.batchExp([3n], [2n], { secret: 'both' }),
};

/** Since the last time: the masks that were made, and the masked bases that were sent. */
function seenBy(mock: Mock) {
  const requests = mock.received.splice(0).filter(({ exponents }) => exponents.length > 0);
  const making = requests.filter(
    ({ bases, route }) => route === 'evaluate' && `${bases}` === `${h}`,
  );
  const masked = requests.filter(({ route }) => route !== 'product').flatMap(({ bases }) => bases);
  return {
    requests: requests.length,
    made: making.reduce((sum, { outputs }) => sum + outputs!.length - 1, 0),
    masked: masked.filter((base) => base !== h),
  };
}

test('prepare reads the descriptions, and sends an empty request to each route', async () => {
  const { client, first, second } = await withMocks();
  expect(await client.prepare()).toBeUndefined();
  for (const { received } of [first, second]) {
    const routes = received.map(({ route }) => route).sort();
    expect(routes).toEqual(['batch', 'evaluate', 'fixed-base', 'product']);
  }
  await client.batchExp([3n], [2n], { secret: 'exponent' });
  expect([first.infoRequests, second.infoRequests]).toEqual([1, 1]);
});

test('prepare tops the store up, and a call makes only the masks that it lacks', async () => {
  const { client, first } = await withMocks();
  const made = async (action: Promise<unknown>) => action.then(() => seenBy(first).made);
  expect(await made(client.prepare({ masks: 2 }))).toBe(2);
  expect(await made(client.prepare({ masks: 5 }))).toBe(3);
  expect(await made(client.prepare({ masks: 4 }))).toBe(0);
  expect(await made(client.evaluate(range(3).map(square)))).toBe(0);
  expect(await made(client.evaluate(range(3).map(square)))).toBe(1);
});

test('many calls of prepare at once make the masks once', async () => {
  const { client, first } = await withMocks();
  await Promise.all(range(10).map(() => client.prepare({ masks: 10 })));
  expect(seenBy(first).made).toBe(10);
});

test('a prepare that waits for another can be aborted, and makes up for one that fails', async () => {
  const { client, first } = await withMocks();
  const controller = new AbortController();
  const held = new Promise<() => void>((resolve) => {
    first.respond = (response, answer, { exponents }) =>
      exponents.length > 0 ? resolve(() => problem(response, 400)) : answer();
  });
  const failing = failure(client.prepare({ masks: 2 }));
  const refuse = await held;
  first.respond = (_, answer) => answer();
  const [aborted, patient] = [controller.signal, undefined].map((signal) =>
    client.prepare({ masks: 2, signal }),
  );
  setTimeout(() => controller.abort('left'), 100);
  expect(await failure(aborted)).toBe('left');
  refuse();
  await Promise.all([failing, patient]);
  expect(seenBy(first).made).toBe(4);
});

test('a mask that is used while prepare waits does not come back', async () => {
  const { client, first } = await withMocks();
  await client.prepare({ masks: 1 });
  const held = new Promise<() => void>((resolve) => {
    first.respond = (_, answer, { bases }) => (bases[0] === h ? resolve(answer) : answer());
  });
  const preparing = client.prepare({ masks: 2 });
  const answer = await held;
  first.respond = (_, answerNow) => answerNow();
  await client.evaluate(square());
  answer();
  await preparing;
  await client.evaluate([square(), square()]);
  expect(new Set(seenBy(first).masked).size).toBe(3);
});

test('stored masks have uniform logarithms of full length', async () => {
  seedRandomness('stored');
  const { client, mocks } = await withMocks();
  await client.prepare({ masks: 160 });
  const [first, second] = mocks.map(({ received }) => received.at(-1)!.exponents.slice(0, 160));
  const halves = first.map((share, i) => (share + second[i]) % (p - 1n));
  expect([looksUniform(halves, p >> 1n), Math.max(...first.map(bits))]).toEqual([true, bits(p)]);
});

test('stored masks are computed locally where they cannot be verified', async () => {
  const { client, first } = await withMocks({ group: smallFactorGroup });
  await client.prepare({ masks: 2 });
  expect(seenBy(first).requests).toBe(0);
  expect(await client.evaluate(square(), { check: 'none', baseInSubgroup: true })).toBe(9n);
});

test.each(checks)('evaluate verifies its masks before any base is sent: %o', async (check) => {
  const { client, first, second } = await withMocks();
  second.skipWork();
  expect((await failure(client.evaluate(square(), { check }))).code).toBe('CHECK_FAILED');
  expect(seenBy(first).masked).toEqual([]);
});

test('masks that fail their check do not enter the store', async () => {
  const { client, first, second } = await withMocks({ shares: 2 }, 3);
  second.alter = (results) => results.map(() => 1n);
  const error = await failure(client.prepare({ masks: 1 }));
  expect([error.code, error.server, seenBy(first).made]).toEqual(['CHECK_FAILED', second.url, 1]);
  expect([await client.evaluate(square()), seenBy(first).made]).toEqual([9n, 1]);
});

describe.each(Object.entries(uses))('a stored mask, in %s,', (name, use) => {
  test('saves the first round', async () => {
    const { client, first } = await withMocks();
    // A list takes a batch, its corrections and the right side, and its masks two requests more.
    const [without, withMask] = name === 'evaluate' ? [2, 1] : [5, 3];
    await use(client);
    expect(seenBy(first).requests).toBe(without);
    await client.prepare({ masks: 1 });
    seenBy(first);
    await use(client);
    expect(seenBy(first).requests).toBe(withMask);
  });

  test('goes to just one of several calls that race for it', async () => {
    const { client, first } = await withMocks();
    await client.prepare({ masks: 4 });
    const pairs = () => client.evaluate(range(3).map(square));
    await Promise.all([use(client), pairs(), pairs(), client.prepare({ masks: 2 }), use(client)]);
    await pairs();
    const { masked } = seenBy(first);
    expect([masked.length, new Set(masked).size]).toEqual([11, 11]);
  });

  test('is not put back when its call fails', async () => {
    const { client, first } = await withMocks();
    await client.prepare({ masks: 1 });
    first.respond = (response, answer, { bases }) =>
      bases[0] === h ? answer() : problem(response, 400);
    expect((await failure(use(client))).code).toBe('REJECTED');
    first.respond = (_, answer) => answer();
    await use(client);
    expect(new Set(seenBy(first).masked).size).toBe(2);
  });
});

test('a pool entry is no mask, and a bare factor needs none', async () => {
  const { client, first } = await withMocks();
  await client.precompute([h], 3);
  seenBy(first);
  await client.evaluate([square(), visible(5n).pow(2n).times(secret(3n))]);
  expect(seenBy(first).made).toBe(1);
});
