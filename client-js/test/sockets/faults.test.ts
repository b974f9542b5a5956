// The faults that cost most, against real sockets and a real clock. The simulation has all others.

import type { ServerResponse } from 'node:http';
import { setTimeout as wait } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { type Client, later, randomBelow, type TwinexpError, visible } from '../../src/index.js';
import { safeGroup } from '../support/groups.js';
import { type Mock, problem, withMocks } from '../support/mock.js';
import { failure, power } from '../support/oracle.js';

const { p, q, g } = safeGroup;
/** Far longer than any of these calls should take. It turns a hang into a failure. */
const patience = () => AbortSignal.timeout(20_000);

/** Drafts a ballot. Gives a function that casts it, checks it and says where it was computed. */
async function drafted(client: Client, bases = [5n, 6n]) {
  const [r, vote, value] = [randomBelow(q), later(), randomBelow(q)];
  const draft = await client.draft([visible(g).pow(r), ...bases.map((x) => visible(x).pow(vote))]);
  return async () => {
    let place = '';
    const ballot = await draft.complete([[vote, value]], {
      signal: patience(),
      onStatistics({ fellBack }) {
        place = fellBack ? 'locally' : 'on servers';
      },
    });
    expect(ballot).toEqual([power(g, r, p), ...bases.map((x) => power(x, value, p))]);
    return place;
  };
}

function afflict(mock: Mock, react: (response: ServerResponse, answer: () => void) => unknown) {
  mock.respond = react;
  mock.describe = react;
}

describe('a vote is not lost', () => {
  const refusals: Record<string, (response: ServerResponse) => unknown> = {
    '503': (response) => problem(response, 503, '', { 'retry-after': 3600 }),
    '403': (response) => problem(response, 403),
    'a maintenance page': (response) => response.end('<!doctype html><title>Back soon</title>'),
  };

  describe.each([undefined, 'local'] as const)('with fallback %s', (fallback) => {
    test.each(Object.keys(refusals))('if a server answers %s after it', async (name) => {
      const { client, second } = await withMocks({ fallback });
      const cast = await drafted(client);
      afflict(second, refusals[name]);
      expect(await cast()).toBe('locally');
    });
  });

  test('if the device is offline', async () => {
    const { client, mocks } = await withMocks();
    const cast = await drafted(client);
    for (const mock of mocks) afflict(mock, (response) => response.destroy());
    expect(await cast()).toBe('locally');
  });

  test('if the page sleeps past the deadline', async () => {
    const { client, first } = await withMocks({ deadlineMs: 2000 });
    const cast = await drafted(client);
    first.respond = (_response, answer) => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100);
      setTimeout(answer, 400);
    };
    expect(await cast()).toBe('on servers');
  });

  test('if a server restarts with lower limits while the voter reads', async () => {
    const { client, first } = await withMocks();
    const cast = await drafted(client);
    first.limit({ items: 1 });
    first.respond = (response, answer, { outputs = [] }) =>
      outputs.flat().length > 1 ? problem(response, 413) : answer();
    expect(await cast()).toBe('on servers');
  });

  test('if a server publishes items: 1 and answers slowly, while a spare idles', async () => {
    const { client, first, mocks } = await withMocks({ shares: 2 }, 3);
    first.limit({ items: 1 });
    const cast = await drafted(client, [5n, 6n, 7n, 8n, 9n, 10n, 11n, 12n]);
    first.respond = (_response, answer) => setTimeout(answer, 1000);
    expect(await cast()).toBe('on servers');
    expect(mocks[2].received).not.toEqual([]);
  });

  test('among twelve side by side, if one server is silent and there are two spares', async () => {
    const blamed = new Set<string | undefined>();
    const onServerFault = ({ server }: TwinexpError) => blamed.add(server);
    const { client, first } = await withMocks({ shares: 2, deadlineMs: 4000, onServerFault }, 4);
    const casts = await Promise.all(Array.from({ length: 12 }, () => drafted(client)));
    afflict(first, () => {});
    expect(await Promise.all(casts.map((cast) => cast()))).toEqual(casts.map(() => 'on servers'));
    expect([...blamed]).toEqual([first.url]);
  });
});

test('prepare reads the description again', async () => {
  const { client, first } = await withMocks();
  await client.prepare();
  first.limit({ items: 1 });
  await client.prepare();
  first.received = [];
  await client.batchExp([2n, 3n], [4n, 5n], { secret: 'exponent', check: 'none' });
  expect(first.received.map(({ exponents }) => exponents.length)).toEqual([1, 1]);
});

test('half an answer times out and is closed, though the garbage collector runs', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage: () => void = runInNewContext('gc');
  const { client, first } = await withMocks({ timeoutMs: 1000, fallback: 'local' });
  const closings: Promise<unknown>[] = [];
  first.respond = (response) => {
    closings.push(new Promise((resolve) => response.on('close', resolve)));
    response.writeHead(200, { 'content-length': 100 }).write(Buffer.alloc(50));
    setTimeout(collectGarbage, 100);
  };
  const options = { secret: 'exponent', check: 'none' } as const;
  const allDone = async () => {
    expect(await client.batchExp([2n], [5n], options)).toEqual([32n]);
    return (await Promise.all(closings)).length;
  };
  expect(await Promise.race([allDone(), wait(20_000, 'hangs', { ref: false })])).toBe(1);
});

test("the first of four servers gains nothing by giving the others' names in turn", async () => {
  const { client, first, mocks } = await withMocks({ shares: 2, fallback: 'local' }, 4);
  first.describe = (_response, answer) => {
    first.info!.operator = mocks[1 + ((first.infoRequests - 1) % 3)].url;
    answer();
  };
  for (let call = 0; call < 3; call++) expect(await (await drafted(client))()).toBe('on servers');
});

test('a named liar is not asked again, though nobody listens', async () => {
  const { client, first } = await withMocks({ shares: 2 }, 3);
  first.alter = (results) => results.map((result) => (2n * result) % p);
  const vote = () => client.batchExp([2n], [5n], { secret: 'exponent', check: { challenges: 3 } });
  expect(await failure(vote())).toMatchObject({ code: 'CHECK_FAILED', server: first.url });
  first.received = [];
  expect(await vote()).toEqual([32n]);
  expect(first.received).toEqual([]);
});

test('onServerFault may abort the call with the error of a malformed answer', async () => {
  const controller = new AbortController();
  const heard: TwinexpError[] = [];
  function onServerFault(error: TwinexpError) {
    if (heard.push(error) > 100) throw new Error('The client is in an endless loop.');
    controller.abort(error);
  }
  const { client, first } = await withMocks({ shares: 2, onServerFault }, 3);
  first.respond = (response) => response.end('nonsense');
  const options = { secret: 'exponent', signal: controller.signal } as const;
  expect(await failure(client.batchExp([2n], [5n], options))).toBe(heard[0]);
  expect(heard).toMatchObject([{ code: 'BAD_RESPONSE', server: first.url }]);
});
