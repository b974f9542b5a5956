import { inspect } from 'node:util';
import axios from 'axios';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createClient, getServerInfo, type ServerRequest, type Statistics } from '../src/index.js';
import { safeGroup as group } from './support/groups.js';
import { type Mock, problem, withMocks } from './support/mock.js';
import { call, failure, oracle, range, routes } from './support/oracle.js';

const unchecked = { secret: 'exponent', check: 'none' } as const;
const challenged = { secret: 'exponent', check: { challenges: 2 } } as const;
const bodiesOf = ({ received }: Mock) => new Set(received.map(({ body }) => body.toString('hex')));
const stall = () => {};

describe('configuration', () => {
  const other = 'https://b.example';

  // Making a client contacts nobody, so none of these addresses is ever asked.
  test.each([
    { servers: [], cause: 'from 1 to 8' },
    { servers: range(9).map((i) => `https://${i}.example`), cause: 'from 1 to 8' },
    { servers: [other, 'https://a.example', `${other}/two`], cause: 'both shares' },
    { shares: 1, cause: 'shares must be' },
    { shares: 3, cause: 'shares must be' },
    { shares: '2', cause: 'shares must be' },
    { outsource: true, cause: 'outsource must be' },
    { arithmetic: 'simd', cause: 'arithmetic must be' },
    { onServerFault: true, cause: 'onServerFault must be' },
    { servers: [{ url: other, headers: Promise.resolve({}) }], cause: 'a promise' },
    { servers: ['http://a.example', other], cause: 'not HTTPS' },
    { servers: ['http://localhost.example', other], cause: 'not HTTPS' },
    { servers: ['http://127.0.0.1.example', other], cause: 'not HTTPS' },
    { servers: ['ftp://a.example', other], cause: 'absolute HTTP' },
    { servers: ['/relative', other], cause: 'absolute HTTP' },
    { servers: [null, other], cause: 'absolute HTTP' },
    { servers: ['https://me:hunter2@a.example', other], cause: 'Use headers' },
    { servers: ['https://B.example:443/one', `${other}/two`], cause: 'both shares' },
    { servers: [{ url: 'https://a.example', headers: { Cookie: 'a=b' } }, other], cause: 'cookie' },
    {
      servers: [{ url: 'https://a.example', headers: { 'a b': '' } }, other],
      cause: 'valid names',
    },
    { timeoutMs: 0, cause: 'timeoutMs' },
    { deadlineMs: 0, cause: 'deadlineMs' },
    { deadlineMs: '5', cause: 'deadlineMs' },
    { servers: [new URL('http://a.example'), other], cause: 'not HTTPS' },
    { fallback: true, cause: 'fallback' },
    { intercept: 1, cause: 'intercept' },
    { group: undefined, cause: 'A group is' },
    { group: { p: 21n }, cause: 'prime' },
  ])('is refused: $cause', async ({ cause, ...given }) => {
    const config = { servers: ['https://a.example', other], group, ...given };
    const error = await failure((async () => createClient(config as never))());
    expect([error.code, error.message]).toEqual(['INVALID_CONFIG', expect.stringContaining(cause)]);
    expect(error.message).not.toContain('hunter2');
  });

  test('allows plain HTTP on loopback, and elsewhere on request', () => {
    for (const url of ['http://localhost:1', 'http://127.8.0.1', 'http://[::1]:1']) {
      expect(() => createClient({ servers: [url, other], group })).not.toThrow();
    }
    const servers = ['http://a.example', other];
    expect(() => createClient({ servers, group, allowInsecureHttp: true })).not.toThrow();
  });

  test('takes URL objects, and times beyond the range of a timer', async () => {
    const { first, second } = await withMocks();
    first.respond = (_, answer) => setTimeout(answer, 20);
    const servers = [new URL(first.url), { url: new URL(second.url) }];
    const client = createClient({ servers, group, timeoutMs: 2 ** 31, deadlineMs: 2 ** 53 });
    expect(await client.batchExp([3n], [5n], unchecked)).toEqual([243n]);
    expect((await getServerInfo(new URL(first.url))).operator).toBe(first.url);
  });

  test('refuses two servers of one operator before either gets a share', async () => {
    const { client, first, second } = await withMocks();
    second.info = first.info;
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect([error.code, /same operator/.test(error.message)]).toEqual(['INVALID_CONFIG', true]);
    expect([...first.received, ...second.received]).toEqual([]);
  });

  test('refuses a server that names no operator', async () => {
    const { client, first, second } = await withMocks();
    second.info = {};
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect([error.code, error.server, first.received]).toEqual(['BAD_RESPONSE', second.url, []]);
  });

  test("reads each server's description once, and again after a failure", async () => {
    const { client, first } = await withMocks();
    await client.batchExp([3n], [5n], unchecked);
    first.respond = (response) => problem(response, 400);
    await failure(client.batchExp([3n], [5n], unchecked));
    expect(first.infoRequests).toBe(1);
    await failure(client.batchExp([3n], [5n], unchecked));
    expect(first.infoRequests).toBe(2);
  });

  test('getServerInfo takes defaults for limits that make no sense', async () => {
    const { first } = await withMocks();
    first.limit({ items: -1, bodyBytes: 5000 });
    expect(await getServerInfo(`${first.url}/`)).toMatchObject({
      operator: first.url,
      limits: { items: 100_000, bodyBytes: 5000 },
    });
  });
});

describe('a share goes to its own server alone', () => {
  test("with that server's headers, none of the page's, no cookie and no referrer", async () => {
    axios.defaults.headers.common.Authorization = 'the voter';
    onTestFinished(() => {
      delete axios.defaults.headers.common.Authorization;
    });
    const fetches = vi.spyOn(globalThis, 'fetch');
    const { first, second } = await withMocks();
    const servers = [{ url: first.url, headers: { 'X-Key': 'first' } }, second.url];
    await createClient({ servers, group }).batchExp([3n], [5n], unchecked);

    const headers = [first, second].map(({ received }) => received[0].headers);
    expect(headers.map((each) => [each['x-key'], each.authorization])).toEqual([
      ['first', undefined],
      [undefined, undefined],
    ]);
    expect(fetches).toHaveBeenCalledTimes(4);
    for (const [request] of fetches.mock.calls) {
      expect(request).toMatchObject({ credentials: 'omit', referrerPolicy: 'no-referrer' });
    }
  });

  test.each([302, 307, 308])('even if that server redirects to the other: %i', async (status) => {
    const { client, first, second } = await withMocks({ timeoutMs: 1000 });
    first.respond = (response) =>
      response.writeHead(status, { location: `${second.url}/api/v1/batch` }).end();
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect([error.code, error.server]).toEqual(['UNREACHABLE', first.url]);
    expect([second.received.length, second.infoRequests]).toEqual([1, 1]);
  });

  const faults: Record<string, Mock['respond']> = {
    'drops the connection': (response) => response.destroy(),
    'breaks off its answer': (response) => response.write('x', () => response.destroy()),
    'answers 429': (response) => problem(response, 429),
    'answers 502': (response) => response.writeHead(502).end('<html>'),
    'answers 503': (response) => problem(response, 503),
  };

  test.each(Object.keys(faults))('byte for byte again, if that server %s', async (fault) => {
    const { client, first, second } = await withMocks();
    first.respond = (...given) =>
      first.received.length < 3 ? faults[fault](...given) : given[1]();
    expect(await client.batchExp([3n, 2n], [5n, 3n], challenged)).toEqual([243n, 8n]);
    expect([first.received.length, bodiesOf(first).size, second.received.length]).toEqual([
      3, 1, 1,
    ]);
  });
});

describe('failures', () => {
  test('a server that is down is named, and there is no fallback unless it is asked for', async () => {
    const { client, first, second } = await withMocks();
    second.goDown();
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect(error).toMatchObject({ name: 'TwinexpError', code: 'UNREACHABLE', server: second.url });
    expect([error.message.includes(second.url), first.received]).toEqual([true, []]);
  });

  test.each([
    { when: 'before', respond: stall },
    { when: 'in the middle of', respond: ((response) => response.write('x')) as Mock['respond'] },
  ])('a server that stalls $when its answer times out', async ({ respond }) => {
    const { client, second } = await withMocks({ timeoutMs: 1000 });
    second.respond = respond;
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect([error.code, error.message]).toEqual([
      'UNREACHABLE',
      `${second.url} did not answer within 1000 ms.`,
    ]);
  });

  test.each([
    { status: 400, requests: 1 },
    { status: 413, requests: 2 },
  ])('a $status gives its detail, after $requests requests', async ({ status, requests }) => {
    const { client, first } = await withMocks();
    first.respond = (response) => problem(response, status, 'over 128 bits');
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect(error).toMatchObject({ code: 'REJECTED', status, server: first.url });
    expect([/over 128 bits/.test(error.message), bodiesOf(first).size]).toEqual([true, requests]);
  });

  test('Retry-After is obeyed, unless it is beyond the time-out', async () => {
    const { client, first } = await withMocks();
    const times: number[] = [];
    first.respond = (response, answer) =>
      times.push(performance.now()) > 1
        ? answer()
        : problem(response, 429, '', { 'retry-after': 1 });
    await client.batchExp([3n], [5n], unchecked);
    expect(times[1] - times[0]).toBeGreaterThan(990);

    const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
    first.respond = (response) => problem(response, 503, '', { 'retry-after': tomorrow });
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect([error.code, error.status, first.received.length]).toEqual(['UNREACHABLE', 503, 3]);
  });

  test('a server that rations its work is waited for as long as it serves some', async () => {
    const { client, first } = await withMocks();
    first.limit({ items: 1 });
    // The first item is turned away seven times, and each time another is served.
    const held: (() => void)[] = [];
    let refusals = 0;
    first.respond = (response, answer, { bases }) => {
      if (bases[0] !== 2n) return refusals < 7 ? held.push(answer) : answer();
      if (++refusals >= 7) for (const release of held.splice(0)) release();
      held.shift()?.();
      return refusals <= 7 ? problem(response, 429) : answer();
    };
    expect(await client.batchExp(range(9, 2), new Array(9).fill(1n), unchecked)).toEqual(
      range(9, 2),
    );
  });

  test('no error holds a secret or a share, even if the server quotes one', async () => {
    const secret = 0x1234567890abcdef1234567890n;
    const logs = (['log', 'warn', 'error'] as const).map((level) => vi.spyOn(console, level));
    const faults: Mock['respond'][] = [
      stall,
      (response) => response.destroy(),
      (response, _, { body }) => response.end(body),
      (response, _, { exponents }) => problem(response, 400, `bad: ${exponents[0].toString(16)}`),
      (response, _, { exponents }) => problem(response, 500, `bad: ${exponents[0]}`),
      (response, _, { body }) => problem(response, 400, `bad: ${[...body.subarray(-32)]}`),
    ];
    for (const fault of faults) {
      const { client, first } = await withMocks({ timeoutMs: 200 });
      first.respond = fault;
      const error = await failure(client.batchExp([3n], [secret], unchecked));
      expect(Object.getOwnPropertyNames(error).sort().join()).toBe(
        'code,message,name,server,stack,status',
      );
      expect(inspect(error, { depth: 9 })).not.toMatch(/[0-9a-f]{20}|bad:/);
    }
    for (const log of logs) expect(log).not.toHaveBeenCalled();
  });
});

describe('an abort rejects with its reason and does not fall back', () => {
  const reason = new Error('the voter left');

  test('before the call, with nothing sent', async () => {
    const { client, first } = await withMocks({ fallback: 'local' });
    const options = { ...unchecked, signal: AbortSignal.abort(reason) };
    expect(await failure(client.batchExp([3n], [5n], options))).toBe(reason);
    expect(first.infoRequests).toBe(0);
  });

  test('while it waits, and the connection closes', async () => {
    const { client, first } = await withMocks({ fallback: 'local' });
    const controller = new AbortController();
    const closed = new Promise((resolve) => {
      first.respond = (response) => {
        response.on('close', resolve);
        controller.abort(reason);
      };
    });
    const options = { ...unchecked, signal: controller.signal };
    expect(await failure(client.batchExp([3n], [5n], options))).toBe(reason);
    await closed;
  });
});

describe('where signals have neither reason nor throwIfAborted', () => {
  async function withOldSignals() {
    const { prototype } = AbortSignal;
    const { throwIfAborted } = prototype;
    Object.assign(prototype, { throwIfAborted: undefined });
    onTestFinished(() => void Object.assign(prototype, { throwIfAborted }));
    vi.spyOn(prototype, 'reason', 'get').mockReturnValue(undefined);
    return withMocks();
  }

  test('a call succeeds, and a failure keeps its cause', async () => {
    const { client, first } = await withOldSignals();
    const options = { ...unchecked, signal: new AbortController().signal };
    expect(await client.batchExp([3n], [5n], options)).toEqual([243n]);
    first.respond = (response) => problem(response, 400);
    expect((await failure(client.batchExp([3n], [5n], options))).code).toBe('REJECTED');
  });

  test('an abort rejects with an AbortError, during a call or before it', async () => {
    const { client, first } = await withOldSignals();
    const controller = new AbortController();
    first.respond = () => controller.abort();
    const options = { ...unchecked, signal: controller.signal };
    expect((await failure(client.batchExp([3n], [5n], options))).name).toBe('AbortError');
    expect((await failure(client.batchExp([3n], [5n], options))).name).toBe('AbortError');
  });
});

describe('a large call', () => {
  const [bases, exponents] = [range(50, 2), range(50, -20)];

  test.each(routes)("is cut to fit each server's own limits: %s", async (route) => {
    const { client, first, second } = await withMocks();
    first.limit({ items: 9 });
    second.limit({ bodyBytes: 700 });
    expect(await call(client, route, bases, exponents, { secret: 'exponent' })).toEqual(
      oracle({ route, modulus: group.p, bases, exponents }),
    );
    expect(Math.max(...first.received.map((request) => request.exponents.length))).toBe(9);
    expect(Math.max(...second.received.map(({ body }) => body.length))).toBeLessThanOrEqual(700);
  });

  test.each(routes)('is cut to half the work limit: %s', async (route) => {
    const { client, first } = await withMocks();
    // An item counts as (768/3072)² · 384/3072 = 1/128 of a power.
    first.limit({ secondsPerPower: 0.128, workSeconds: 0.013 });
    await call(client, route, bases, exponents, unchecked);
    expect(Math.max(...first.received.map((request) => request.exponents.length))).toBe(6);
  });

  test('keeps four requests in flight at each server, in order', async () => {
    const started: ServerRequest[] = [];
    let [open, mostOpen] = [0, 0];
    const { client, first } = await withMocks({
      async intercept(request, send) {
        if (request.server === 1) return send();
        started.push(request);
        mostOpen = Math.max(mostOpen, ++open);
        return send().finally(() => open--);
      },
    });
    first.limit({ items: 5 });
    const held: (() => void)[] = [];
    first.respond = (_, answer) => {
      if (held.push(answer) === 4) for (const release of held) release();
      if (held.length > 4) answer();
    };
    await client.batchExp(bases, exponents, unchecked);
    expect([mostOpen, started.flatMap((request) => request.bases)]).toEqual([4, bases]);
  });

  test('stops sending after its first failure', async () => {
    const { client, first } = await withMocks();
    first.limit({ items: 1 });
    first.respond = (response) => problem(response, 400);
    await failure(client.batchExp(bases, exponents, unchecked));
    await new Promise((resolve) => setTimeout(resolve, 100));
    expect(first.received.length).toBeLessThanOrEqual(4);
  });

  test.each(['exponent', 'both'] as const)('reports progress and cost: %s', async (secret) => {
    const { client, mocks } = await withMocks();
    for (const mock of mocks) mock.limit({ items: 10 });
    const progress: number[][] = [];
    const onStatistics = vi.fn<(statistics: Statistics) => void>();
    const onProgress = (done: number, total: number) => progress.push([done, total]);
    await client.batchExp(bases, exponents, { secret, onProgress, onStatistics });

    const counts = progress.map(([done]) => done);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));
    expect([counts.length > 5, progress.at(-1)]).toEqual([true, [50, 50]]);
    const requests = mocks.flatMap((mock) => mock.received);
    const [[statistics]] = onStatistics.mock.calls;
    expect(statistics).toMatchObject({
      requests: requests.length,
      bytesSent: requests.reduce((sum, { body }) => sum + body.length, 0),
      fellBack: false,
    });
    expect(statistics.bytesReceived).toBeGreaterThan(2 * 50 * 32);
    const { blindingMs, waitingMs, checkingMs } = statistics;
    expect(Math.min(blindingMs, waitingMs, checkingMs)).toBeGreaterThan(0);
  });
});
