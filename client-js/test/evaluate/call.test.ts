// `evaluate` and `prepare` on a bad link, with an older server, and under `intercept`.

import { describe, expect, test, vi } from 'vitest';
import {
  type Client,
  type ServerRequest,
  type Statistics,
  secret,
  visible,
} from '../../src/index.js';
import { expectValues, hardFormulas } from '../support/formulas.js';
import { safeGroup } from '../support/groups.js';
import { traceOf } from '../support/kernel-spy.js';
import { problem, withMocks } from '../support/mock.js';
import { failure, range } from '../support/oracle.js';

const formulas = hardFormulas(safeGroup);
const tree = formulas.map(({ formula }) => formula);
type Hooks = { signal?: AbortSignal; onStatistics?: (statistics: Statistics) => void };
const calls: Record<string, (client: Client, hooks?: Hooks) => Promise<unknown>> = {
  evaluate: (client, hooks) => expectValues(client, formulas, hooks),
  prepare: (client, hooks) => client.prepare({ masks: 2, ...hooks }),
};

describe.each(Object.entries(calls))('%s', (_, run) => {
  test('ends at the deadline', async () => {
    const { client, second } = await withMocks({ deadlineMs: 1500 });
    second.respond = () => {};
    const error = await failure(run(client));
    expect([error.code, error.message]).toEqual([
      'UNREACHABLE',
      expect.stringContaining('deadlineMs'),
    ]);
  });

  test('ends with the reason of an abort', async () => {
    const { client, second } = await withMocks({ fallback: 'local' });
    const controller = new AbortController();
    second.respond = () => controller.abort('the voter left');
    expect(await failure(run(client, { signal: controller.signal }))).toBe('the voter left');
  });

  test('falls back, and the next call remembers the outage', async () => {
    const { client, first } = await withMocks({ fallback: 'local' });
    first.respond = (response) => problem(response, 503, '', { 'retry-after': 3600 });
    const fellBack: boolean[] = [];
    const onStatistics = (statistics: Statistics) => fellBack.push(statistics.fellBack);
    await run(client, { onStatistics });
    first.respond = (_, answer) => answer();
    await calls.evaluate(client, { onStatistics });
    expect(fellBack).toEqual([true, true]);
  });
});

test('a prepared call is one request to each server', async () => {
  const { client } = await withMocks();
  await client.prepare({ masks: 1 });
  const onStatistics = vi.fn();
  await client.evaluate(tree, { onStatistics });
  expect(onStatistics.mock.calls).toMatchObject([[{ requests: 2 }]]);
});

test('the local part of the check is done while the servers work', async () => {
  const { client, second } = await withMocks();
  const y = secret(5n);
  const bases = range(16, 2);
  const held = new Promise<() => void>((resolve) => {
    second.respond = (_, answer) => resolve(answer);
  });
  const all = traceOf(async () => {
    expect(await client.evaluate(bases.map((x) => visible(x).pow(y)))).toEqual(
      bases.map((x) => x ** 5n),
    );
  });
  const answer = await held;
  // The thread is idle once a pause has passed with no multiplication.
  const pause = () => new Promise((resolve) => setTimeout(resolve, 100));
  while ((await traceOf(pause)).multiplications > 0);
  const after = await traceOf(() => Promise.all([answer(), all]));
  // R is one power, which takes a squaring for each bit.
  expect((await all).multiplications - after.multiplications).toBeGreaterThan(255);
});

test.each([{ items: 5 }, { bodyBytes: 500 }, { workSeconds: 1e-7 }, { items: 1, bodyBytes: 1 }])(
  'a call is cut to fit %o',
  async (limits) => {
    const { client, second } = await withMocks();
    second.limit(limits);
    await expectValues(client, formulas);
    expect(second.received.length).toBeGreaterThan(3);
    for (const { outputs, body } of second.received) {
      const terms = outputs!.flat().length;
      expect(terms).toBeLessThanOrEqual(limits.items ?? Infinity);
      if (terms > 1) expect(body.length).toBeLessThanOrEqual(limits.bodyBytes ?? Infinity);
    }
  },
);

test.each([
  { lie: 'zeros', alter: (results: bigint[]) => results.map(() => 0n) },
  { lie: 'no right side', alter: (results: bigint[]) => results.slice(0, -1) },
])('an answer with $lie is a bad response', async ({ alter }) => {
  const { client, first } = await withMocks();
  first.alter = alter;
  expect(await failure(client.evaluate(tree))).toMatchObject({
    code: 'BAD_RESPONSE',
    server: first.url,
  });
});

test('intercept sees what the server reads, and its answer is checked', async () => {
  const seen: ServerRequest[] = [];
  const { client, second } = await withMocks({
    async intercept(request, send) {
      const results = await send();
      return request.server === 1 && seen.push(request) ? results.with(0, 2n) : results;
    },
  });
  const error = await failure(client.evaluate(visible(3n).pow(2n)));
  const { body, headers, ...read } = second.received[0];
  expect([error.code, error.server, seen]).toEqual([
    'CHECK_FAILED',
    second.url,
    [{ server: 1, ...read }],
  ]);
});
