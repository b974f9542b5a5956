import { describe, expect, test } from 'vitest';
import {
  type CallOptions,
  type Client,
  type ClientOptions,
  createClient,
  groups,
  later,
  type Statistics,
  secret,
  visible,
} from '../../src/index.js';
import { agreesWithOracle, combinations } from '../support/combinations.js';
import { evaluatesAsOracle } from '../support/formulas.js';
import { safeGroup, smallFactorGroup, twoPrimeGroup } from '../support/groups.js';
import { Mock, problem } from '../support/mock.js';
import { call, failure, oracle, power, type Route, range, routes } from '../support/oracle.js';
import { pretendPrice, statisticsOf, takeAllHelp } from '../support/spies.js';

const group = groups.modp1024;
const { p, q, g } = group;
// Enough that the server is worth asking. About half of the bases lie outside the subgroup.
const bases = range(64, 2).map((x) => p - x);
const exponents = range(64).map((i) => (i % 2n ? -1n : 1n) * (q / (i + 1n)));
const expected = oracle({ route: 'batch', modulus: p, bases, exponents });
const hidden = { secret: 'exponent' } as const;

async function withMock(options: Partial<ClientOptions> = {}, weighsCosts = false) {
  const mock = await Mock.start();
  if (!weighsCosts) takeAllHelp();
  // The oracle has no chain of squarings, so it goes on from the last power that it computed.
  mock.compute = (request) => {
    if (request.route !== 'evaluate') return oracle(request);
    let [last, size, value] = [-1, 1n, 1n];
    return request.outputs!.map(([[base, exponent]]) => {
      const y = request.exponents[exponent];
      if (base !== last) [last, size, value] = [base, 1n, request.bases[base]];
      value = power(value, y / size, p);
      size = y;
      return value;
    });
  };
  return { mock, client: createClient({ servers: [mock.url], group, ...options }) };
}

type Ask = (client: Client, ys: bigint[], options?: Partial<CallOptions>) => Promise<bigint[]>;
const secretBatch: Ask = (client, ys, options) =>
  client.batchExp(bases, ys, { ...hidden, ...options });
const publicBatch: Ask = (client, ys, options) =>
  client.batchExp(bases, ys, { secret: 'none', ...options });
const formulas: Ask = (client, ys, options) =>
  client.evaluate(
    bases.map((x, i) => visible(x).pow(ys[i])),
    options,
  );
const withSecrets = [
  { name: 'secret exponents', ask: secretBatch },
  { name: 'formulas', ask: formulas },
];

describe.each([...withSecrets, { name: 'public powers', ask: publicBatch }])('$name', ({ ask }) => {
  test('take one request, and report their progress and cost', async () => {
    const { client, mock } = await withMock();
    const progress: number[] = [];
    let statistics!: Statistics;
    const results = await ask(client, exponents, {
      onProgress: (done) => progress.push(done),
      onStatistics: (given) => {
        statistics = given;
      },
    });
    expect(results).toEqual(expected);
    const bytesSent = mock.received[0].body.length;
    expect(statistics).toMatchObject({ requests: 1, bytesSent, fellBack: false });
    expect(progress).toEqual([...new Set(progress)].sort((a, b) => a - b));
    expect([progress.length > 1, progress.at(-1)]).toEqual([true, bases.length]);
  });

  test('fail on a wrong answer, which names the server and never falls back', async () => {
    const { client, mock } = await withMock({ fallback: 'local' });
    mock.alter = (results) => results.with(5, (results[5] * 2n) % p);
    const error = await failure(ask(client, exponents));
    expect([error.code, error.server, mock.received.length]).toEqual(['CHECK_FAILED', mock.url, 1]);
  });

  test('meet the deadline, and fall back if they may', async () => {
    const { client, mock } = await withMock({ deadlineMs: 100 });
    mock.respond = () => {};
    expect((await failure(ask(client, exponents))).code).toBe('UNREACHABLE');
    mock.respond = (response) => problem(response, 503);
    const servers = [mock.url];
    const patient = createClient({ servers, group, deadlineMs: 100, fallback: 'local' });
    const fellBack: boolean[] = [];
    const onStatistics = (statistics: Statistics) => fellBack.push(statistics.fellBack);
    expect(await ask(patient, exponents, { onStatistics })).toEqual(expected);
    expect(fellBack).toEqual([true]);
  });

  test('can be aborted', async () => {
    const { client, mock } = await withMock();
    const controller = new AbortController();
    mock.respond = () => controller.abort('enough');
    expect(await failure(ask(client, exponents, { signal: controller.signal }))).toBe('enough');
  });
});

describe.each(withSecrets)('$name', ({ ask }) => {
  const lists = [exponents, exponents.map(() => 0n), exponents.map(() => -1n)];

  test('send the same bytes for every secret, with an output of one term for each entry', async () => {
    const { client, mock } = await withMock();
    for (const ys of lists) await ask(client, ys);
    const [{ body, outputs }] = mock.received;
    expect(mock.received.map((request) => request.body)).toEqual([body, body, body]);
    expect(outputs!.every((terms) => terms.length === 1)).toBe(true);
  });

  test("are verified under check: 'none' too, also where no digit needs the bent entry", async () => {
    for (const ys of lists) {
      const { client, mock } = await withMock();
      mock.alter = (results) => results.with(0, 2n);
      expect((await failure(ask(client, ys, { check: 'none' }))).code).toBe('CHECK_FAILED');
    }
  });

  test("have the last base's inverse checked too", async () => {
    const { client, mock } = await withMock();
    mock.alter = (results) => results.with(-1, p - results.at(-1)!);
    expect((await failure(ask(client, exponents))).code).toBe('CHECK_FAILED');
  });
});

test('a tree gets help for its long powers, and no secret base is sent as it is', async () => {
  const { client, mock } = await withMock();
  const [hiddenBases, k] = [range(12, 1000), secret(-q)];
  const xs = range(80, 2);
  const results = await client.evaluate({
    hidden: hiddenBases.map((x) => secret(x).pow(k)),
    short: visible(77777n).pow(secret(-5n, { bits: 8 })),
    mixed: xs.map((x) =>
      visible(x)
        .pow(k)
        .times(visible(p - g).pow(x))
        .times(secret(3n)),
    ),
  });
  expect(results).toEqual({
    hidden: hiddenBases.map((x) => power(x, -q, p)),
    short: power(77777n, -5n, p),
    mixed: xs.map((x) => (power(x, -q, p) * power(p - g, x, p) * 3n) % p),
  });
  const sent = mock.received.flatMap((request) => request.bases);
  expect(sent.filter((base) => base < 1n << 64n)).toEqual(xs);
});

test('a bound beyond the length of p asks for no longer tables', async () => {
  const { client, mock } = await withMock();
  const long = exponents.map((y) => y + ((p - 1n) << 40_000n));
  expect(await secretBatch(client, long, { exponentBits: 42_000 })).toEqual(expected);
  expect(-mock.received[0].exponents.at(-1)!).toBeLessThan(p << 32n);
});

test('what the server cannot speed up is computed with nothing sent', async () => {
  const { client, mock } = await withMock({}, true);
  pretendPrice(0.01);
  const cases: [Route, number, CallOptions][] = [
    ['batch', 1, hidden],
    ['batch', 1, { secret: 'none' }],
    ['product', 64, hidden],
    ['product', 64, { secret: 'none' }],
    ['fixed-base', 64, hidden],
  ];
  for (const [route, count, options] of cases) {
    const job = { route, bases: bases.slice(0, count), exponents: exponents.slice(0, count) };
    expect(await call(client, route, job.bases, job.exponents, options)).toEqual(
      oracle({ ...job, modulus: p }),
    );
  }
  await secretBatch(client, range(64), { exponentBits: 64 });
  await publicBatch(client, range(64).with(0, q));
  await client.evaluate(exponents.map((y) => visible(g).pow(y)));
  const { exponent, powers } = (await client.precompute([g, 3n], 5)).take();
  expect(powers).toEqual([power(g, exponent, p), power(3n, exponent, p)]);
  expect([mock.infoRequests, mock.received]).toEqual([0, []]);
});

test('a verified public product stays here, since its check is as much work', async () => {
  const { client, mock } = await withMock({ outsource: 'always' }, true);
  for (const check of ['verify', 'none'] as const) {
    expect([await client.productExp(bases, exponents, { secret: 'none', check })]).toEqual(
      oracle({ route: 'product', modulus: p, bases, exponents }),
    );
    expect(mock.received).toHaveLength(check === 'none' ? 1 : 0);
  }
});

test('public powers of a fixed base are verified', async () => {
  const { client, mock } = await withMock();
  mock.lie();
  const error = await failure(client.fixedBaseExp(3n, exponents, { secret: 'none' }));
  expect([error.code, mock.received[0].route]).toEqual(['CHECK_FAILED', 'fixed-base']);
});

describe.each(['base', 'both'] as const)('with secret %s', (secret) => {
  const same = bases.map(() => 3n);

  test('each base is sent under a mask of its own, and the mask base never', async () => {
    const { client, mock } = await withMock();
    await client.prepare({ masks: 32 });
    for (const _ of range(2)) {
      expect(await client.batchExp(same, exponents, { secret })).toEqual(
        exponents.map((y) => power(3n, y, p)),
      );
    }
    const sent = new Set(
      mock.received.filter(({ exponents }) => exponents[0]).flatMap((request) => request.bases),
    );
    expect([sent.size, sent.has(3n), sent.has(p - g)]).toEqual([128, false, false]);
  });

  test('a lie is caught', async () => {
    const { client, mock } = await withMock();
    mock.lie();
    expect(await failure(client.batchExp(same, exponents, { secret }))).toMatchObject({
      code: 'CHECK_FAILED',
      server: mock.url,
    });
  });

  test.each([
    { group: twoPrimeGroup, baseInSubgroup: false, check: 'verify' },
    { group: { p: twoPrimeGroup.p }, baseInSubgroup: true, check: 'none' },
    { group: smallFactorGroup, baseInSubgroup: true, check: 'verify' },
  ] as const)(
    'the call stays here where the group allows no mask or not the check: %#',
    async ({ group, ...options }) => {
      const { client, mock } = await withMock({ group });
      const ys = range(64).map((i) => twoPrimeGroup.q - 1n - i);
      expect(await client.batchExp(same, ys, { secret, ...options })).toEqual(
        ys.map((y) => power(3n, y, group.p)),
      );
      expect(mock.infoRequests).toBe(0);
    },
  );
});

test('a draft makes its masks and corrections here, and its completion asks for tables', async () => {
  const { client, mock } = await withMock();
  const [xs, k] = [range(16).map(() => later()), secret(q - 2n)];
  const draft = await client.draft(xs.map((x) => x.pow(k)));
  expect(mock.received.splice(0).flatMap(({ exponents }) => exponents)).toEqual([]);
  const statistics = await statisticsOf(async (hooks) => {
    expect(
      await draft.complete(
        xs.map((x) => [x, 3n]),
        hooks,
      ),
    ).toEqual(xs.map(() => power(3n, q - 2n, p)));
  });
  expect([statistics.requests, new Set(mock.received[0].bases).size]).toEqual([1, 16]);
});

test("all methods give the oracle's results", async () => {
  const { client, mock } = await withMock({ group: safeGroup });
  mock.compute = oracle;
  for (const each of combinations.filter(({ check }) => typeof check === 'string')) {
    await agreesWithOracle(client, safeGroup, each, { runs: 3, terms: 4 });
  }
  await evaluatesAsOracle(client, safeGroup, {}, { runs: 5, steps: 8, seed: 1 });
});

test('prepare opens the way, and asks for no masks', async () => {
  const { client, mock } = await withMock();
  await client.prepare({ masks: 3 });
  expect(mock.received.map((request) => request.exponents)).toEqual([[], [], [], []]);
});

describe('refusals do not wait for a call to grow', () => {
  const refused = async (promise: Promise<unknown>, remedy: string) =>
    expect(await failure(promise)).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining(remedy),
    });

  test('challenges', async () => {
    const { client } = await withMock();
    const check = { challenges: 1 };
    for (const { route, secret } of combinations) {
      await refused(client.batchExp([], [], { secret, check }), 'second server');
      await refused(call(client, route, [3n], [5n], { secret, check }), 'second server');
    }
    await refused(client.evaluate([], { check }), 'second server');
    await refused(client.precompute([g], 0, { check }), 'second server');
  });

  test('a group without verification, unless the call needs none', async () => {
    const { client } = await withMock({ group: smallFactorGroup }, true);
    const check = 'none';
    for (const route of routes) {
      const ask = (options: CallOptions) => call(client, route, [3n], [5n], options);
      await refused(ask({ ...hidden, check }), 'createLocal');
      await refused(ask({ secret: 'none' }), "check: 'none'");
      expect(await ask({ secret: 'none', check })).toEqual([243n]);
      expect(await ask({ secret: 'base' })).toEqual([243n]);
      expect(await ask({ secret: 'both' })).toEqual([243n]);
    }
    await refused(client.evaluate([], { check }), 'createLocal');
    await refused(client.precompute([3n], 0, { check }), 'createLocal');
  });
});
