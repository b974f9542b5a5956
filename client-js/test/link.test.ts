// Honest servers behind a slow link, a spent budget or an outage.

import { encode } from 'cborg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runInSlices } from '../src/executors/slices.js';
import { type Client, type ClientOptions, createClient, groups } from '../src/index.js';
import { problem, withMocks } from './support/mock.js';
import { failure, range } from './support/oracle.js';

const unchecked = { secret: 'exponent', check: 'none' } as const;

describe('a 408', () => {
  test('is sent again, byte for byte', async () => {
    const { client, first } = await withMocks();
    first.respond = (response, answer) => (first.received[1] ? answer() : problem(response, 408));
    expect(await client.batchExp([3n], [5n], unchecked)).toEqual([243n]);
    expect(first.received.map(({ body }) => body)).toEqual(
      new Array(2).fill(first.received[0].body),
    );
  });
});

describe('on a simulated link and clock', () => {
  const TICK_MS = 50;
  const servers = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];
  const answer = () => new Response(encode({ result: Uint8Array.of(0, 1) }).slice());

  /** Replaces `fetch` and the clock. The uploads in flight share the rate equally. */
  function simulate(bytesPerSecond: number, respond: () => Response | Promise<never> = answer) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const uploads = new Set<{ left: number; done: () => void }>();
    const seen = { posts: 0, bytes: 0, mostUploads: 0 };
    vi.stubGlobal('fetch', async (request: Request) => {
      const { method, url, signal } = request;
      if (method === 'GET')
        return Response.json({ operator: url, limits: { secondsPerPower: 1e-6 } });
      const left = (await request.arrayBuffer()).byteLength;
      signal.throwIfAborted();
      seen.posts++;
      seen.bytes += left;
      return new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        uploads.add({ left, done: () => resolve(respond()) });
        seen.mostUploads = Math.max(seen.mostUploads, uploads.size);
      });
    });

    async function finish(work: Promise<unknown>) {
      const start = performance.now();
      let outcome: { error?: { code: string } } | undefined;
      work
        .then(
          () => ({}),
          (error) => ({ error }),
        )
        .then((settled) => {
          outcome = settled;
        });
      while (!outcome) {
        await new Promise(setImmediate);
        const share = (bytesPerSecond * TICK_MS) / 1000 / uploads.size;
        for (const upload of uploads) {
          upload.left -= share;
          if (upload.left <= 0 && uploads.delete(upload)) upload.done();
        }
        await vi.advanceTimersByTimeAsync(TICK_MS);
      }
      return { error: outcome.error, seconds: (performance.now() - start) / 1000, ...seen };
    }
    return finish;
  }

  const clientOf = (options: Partial<ClientOptions> = {}) =>
    createClient({ servers, group: groups.modp3072, ...options });

  /** Asks both servers for a product of so many terms of 3072 bits. */
  function ask(client: Client, terms: number) {
    const operands = new Array(terms).fill(groups.modp3072.p - 2n);
    return client.productExp(operands, operands, { secret: 'none' });
  }

  test.each([
    { rate: 150_000, timeoutMs: 20_000, terms: 3600, calls: 1 },
    { rate: 150_000, timeoutMs: 20_000, terms: 100, calls: 36 },
    { rate: 25_000, timeoutMs: 60_000, terms: 2000, calls: 1 },
  ])('$calls × $terms terms keep $rate B/s busy, and nothing times out', async (given) => {
    const finish = simulate(given.rate);
    const client = clientOf({ timeoutMs: given.timeoutMs });
    const calls = range(given.calls).map(() => ask(client, given.terms));
    const { error, seconds, bytes } = await finish(Promise.all(calls));
    expect(error).toBeUndefined();
    expect(1000 * seconds).toBeGreaterThan(given.timeoutMs);
    expect(seconds).toBeLessThan((1.1 * bytes) / given.rate);
  });

  test('a fast link gets four requests to each server at a time', async () => {
    const finish = simulate(5e6);
    const { mostUploads } = await finish(ask(clientOf(), 6000));
    expect(mostUploads).toBeGreaterThan(6);
  });

  test('calls that wait for their turn do not each wait out a stalled server', async () => {
    const finish = simulate(0);
    const client = clientOf({ timeoutMs: 5000 });
    const calls = range(30).map(() => failure(ask(client, 80)));
    expect((await finish(Promise.all(calls))).seconds).toBeLessThan(11);
  });

  const busy = () => new Response('', { status: 429, headers: { 'retry-after': '1' } });

  test('Retry-After is followed for as long as the time-out allows', async () => {
    const spent = simulate(1e6, () => (performance.now() < 50_000 ? busy() : answer()));
    expect((await spent(ask(clientOf(), 1))).error).toBeUndefined();

    const { error, seconds } = await simulate(1e6, busy)(ask(clientOf(), 1));
    expect([error?.code, seconds > 58, seconds < 61]).toEqual(['REJECTED', true, true]);
  });

  test('but only five times by a client that can fall back', async () => {
    const { error, posts } = await simulate(1e6, busy)(ask(clientOf({ fallback: 'local' }), 1));
    expect([error, posts <= 10]).toEqual([undefined, true]);
  });
});

describe('many calls at once', () => {
  test('keep four requests in flight at each server between them', async () => {
    const { client, first } = await withMocks();
    let [open, mostOpen] = [0, 0];
    first.respond = (_, answer) => {
      mostOpen = Math.max(mostOpen, ++open);
      setTimeout(() => {
        open--;
        answer();
      }, 5);
    };
    await Promise.all(range(60).map((y) => client.batchExp([3n], [y], unchecked)));
    await Promise.all(range(10).map(() => client.prepare()));
    expect(mostOpen).toBe(4);
  });

  test('share each slice, and take turns', async () => {
    // Each step takes a millisecond of a clock that stands still otherwise.
    let now = performance.now();
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const tasks: number[][] = [[]];
    const { postMessage } = MessagePort.prototype;
    vi.spyOn(MessagePort.prototype, 'postMessage').mockImplementation(function (this: MessagePort) {
      tasks.push([]);
      postMessage.call(this, undefined);
    });
    function* work(id: number) {
      for (let step = 0; step < 20; step++, now++) yield void tasks.at(-1)!.push(id);
    }
    await Promise.all([0, 1, 2].map((id) => runInSlices(work(id))));
    expect(Math.max(...tasks.map(({ length }) => length))).toBeLessThanOrEqual(9);
    expect(new Set(tasks.flat().slice(0, 30)).size).toBe(3);
  });
});

describe("a server's description", () => {
  test('is read once for many first calls', async () => {
    const { client, mocks } = await withMocks();
    await Promise.all(range(60).map((y) => client.batchExp([3n], [y], unchecked)));
    expect(mocks.map((mock) => mock.infoRequests)).toEqual([1, 1]);
  });

  test('still reaches the other calls if the one that asked for it aborts', async () => {
    const { client, first } = await withMocks();
    const controller = new AbortController();
    const asked = new Promise<() => void>((resolve) => {
      first.describe = (_, answer) => resolve(answer);
    });
    const aborted = failure(
      client.batchExp([3n], [5n], { ...unchecked, signal: controller.signal }),
    );
    const other = client.batchExp([3n], [5n], unchecked);
    const answer = await asked;
    controller.abort('left');
    expect(await aborted).toBe('left');
    answer();
    expect([await other, first.infoRequests]).toEqual([[243n], 1]);
  });

  test('is no longer waited for once every call has aborted', async () => {
    const { client, first } = await withMocks();
    const controller = new AbortController();
    const closed = new Promise((resolve) => {
      first.describe = (response) => {
        response.on('close', resolve);
        controller.abort('left');
      };
    });
    const options = { ...unchecked, signal: controller.signal };
    expect(await failure(client.batchExp([3n], [5n], options))).toBe('left');
    await closed;
  });
});
