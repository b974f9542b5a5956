import { describe, expect, test } from 'vitest';
import byDefault, { FamodulusClient } from '../src/famodulus.js';
import { groups } from '../src/index.js';
import { safeGroup, smallFactorGroup } from './support/groups.js';
import { problem, withMocks } from './support/mock.js';
import { failure, power, range } from './support/oracle.js';
import { looksUniform, seedRandomness } from './support/randomness.js';

const defaults = { b: '2', e: '4', m: 'b' };

async function withUrls() {
  const { mocks, first, second } = await withMocks();
  return { mocks, first, second, urls: mocks.map(({ url }) => `${url}/api/modexp/`) };
}

test('the constructor is the default export too, works without new, and shows its settings', () => {
  const servers = ['https://a.example/api/modexp', 'https://b.example/api/modexp'];
  expect(byDefault(servers)).toMatchObject({ servers, checked: false, brief: true });
  expect(new FamodulusClient(servers, true, false)).toMatchObject({ checked: true, brief: false });
  expect(FamodulusClient(servers)).toBeInstanceOf(FamodulusClient);
});

test('misuse throws at once', async () => {
  const { urls } = await withUrls();
  const client = new FamodulusClient(urls, true);
  expect(() => client.direct([{}], defaults)).toThrow('does not support checking');
  expect(() => client.direct(undefined as never)).toThrow('Missing modexps');
  expect(() => client.decExponent(undefined as never)).toThrow('Missing modexps');
  expect(() => client.decExponent([], {}, 1 as never)).toThrow('must be boolean');
});

describe.each(['direct', 'decExponent'] as const)('%s', (method) => {
  const modexps = [{ b: '03', e: 'A', m: '1F' }, { e: '3' }, { m: '7' }, {}];

  test("applies defaults, also with famodulus's own server", async () => {
    const { urls, mocks } = await withUrls();
    for (const mock of mocks) mock.info = undefined;
    const client = new FamodulusClient(urls);
    const results = await client[method](modexps, defaults);
    expect(results).toEqual([{ r: '19' }, { r: '8' }, { r: '2' }, { r: '5' }]);
    expect(await client[method]([])).toEqual([]);
  });

  test('gives back the fields of each modexp, unless it is brief', async () => {
    const { urls } = await withUrls();
    expect(await new FamodulusClient(urls, false, false)[method](modexps, defaults)).toEqual([
      { b: '3', e: 'a', m: '1f', r: '19' },
      { e: '3', r: '8' },
      { m: '7', r: '2' },
      { r: '5' },
    ]);
  });

  test('takes the default for an empty field', async () => {
    const client = new FamodulusClient((await withUrls()).urls);
    expect(await client[method]([{ b: '', e: '3', m: '' }], defaults)).toEqual([{ r: '8' }]);
  });

  test('reads its arguments before it returns', async () => {
    const client = new FamodulusClient((await withUrls()).urls, false, false);
    const [modexp, given] = [{ e: '3' }, { ...defaults }];
    const list = [modexp];
    const results = client[method](list, given);
    [modexp.e, given.b, list.length] = ['1', '3', 0];
    expect(await results).toEqual([{ e: '3', r: '8' }]);
  });

  test.each([true, false])("asks once for a server's description, if any: %s", async (hasOne) => {
    const { urls, first } = await withUrls();
    if (!hasOne) first.info = undefined;
    const client = new FamodulusClient(urls);
    await Promise.all(range(3).map(() => client[method]([defaults])));
    await client[method]([defaults]);
    expect(first.infoRequests).toBe(1);
  });

  test('rejects what is no list of modexps, and keeps to a deadline', async () => {
    const { urls, first } = await withUrls();
    first.respond = () => {};
    const client = new FamodulusClient(urls, false, true, { deadlineMs: 100 });
    for (const given of [{}, [null], new Array(1)]) {
      expect((await failure(client[method](given as never, defaults))).code).toBe('INVALID_INPUT');
    }
    expect((await failure(client[method]([defaults]))).message).toMatch('deadlineMs');
  });

  test('names a field that is missing or not hex', async () => {
    const client = new FamodulusClient((await withUrls()).urls);
    const error = await failure(client[method]([defaults, { ...defaults, e: 'secret' }]));
    expect(error.message).toBe('modexps[1].e is missing, or is not a hex string.');
    expect((await failure(client[method]([{ b: '2', e: '3' }]))).message).toMatch('modexps[0].m');
  });
});

test('direct asks the one server named, for any modulus', async () => {
  const { urls, first, second } = await withUrls();
  const client = new FamodulusClient(urls);
  expect(await client.direct([{ b: '2', e: '3', m: '8' }], 1)).toEqual([{ r: '0' }]);
  expect(await client.direct([{}], defaults, 1)).toEqual([{ r: '5' }]);
  expect([first.received.length, second.received.length]).toEqual([0, 2]);
  expect(await FamodulusClient(urls.slice(0, 1)).direct([defaults])).toEqual([{ r: '5' }]);
});

describe('decExponent', () => {
  test('masks the whole length of the modulus, however short the exponent', async () => {
    seedRandomness('famodulus');
    const { urls, mocks } = await withUrls();
    const { p } = groups.modp1024;
    for (const mock of mocks) mock.skipWork();
    const client = new FamodulusClient(urls);
    await client.decExponent(new Array(400).fill({}), { ...defaults, m: p.toString(16) });
    await client.decExponent(new Array(400).fill({ e: 'f'.repeat(300) }), {
      b: '2',
      m: p.toString(16),
    });
    for (const { received } of mocks) {
      expect(received.map(({ exponents }) => looksUniform(exponents, p - 1n))).toEqual([
        true,
        true,
      ]);
      expect(received[0].body.length).toBe(received[1].body.length);
    }
  });

  test('gives right results for mixed moduli when checked', async () => {
    const moduli = [11n, safeGroup.p, 3n, smallFactorGroup.p];
    const items = range(20).map((i) => ({
      b: 2n + 33n * i,
      e: 1000n * i - 1n,
      m: moduli[Number(i % 4n)],
    }));
    const modexps = items.map(({ b, e, m }) => ({
      b: b.toString(16),
      e: e.toString(16),
      m: m.toString(16),
    }));
    const results = await new FamodulusClient((await withUrls()).urls).decExponent(modexps, true);
    expect(results).toEqual(items.map(({ b, e, m }) => ({ r: power(b, e, m).toString(16) })));
  });

  test('verifies for a safe prime, and uses one challenge otherwise', async () => {
    const { urls, first, second } = await withUrls();
    const client = new FamodulusClient(urls, true);
    await client.decExponent([{ m: smallFactorGroup.p.toString(16) }], defaults);
    expect(first.received.map(({ bases }) => bases)).toEqual([[2n, 2n]]);

    second.alter = (results) => results.with(0, (results[0] * 2n) % safeGroup.p);
    const modexps = [{ m: safeGroup.p.toString(16) }];
    for (let trial = 0; trial < 12; trial++) {
      const error = await failure(new FamodulusClient(urls, true).decExponent(modexps, defaults));
      expect(error.code).toBe('CHECK_FAILED');
    }
  });

  test('never asks a liar again', async () => {
    const { urls, second } = await withUrls();
    const client = new FamodulusClient(urls, true);
    const ask = () => failure(client.decExponent([{ m: safeGroup.p.toString(16) }], defaults));
    second.lie();
    expect((await ask()).code).toBe('CHECK_FAILED');
    second.received = [];
    expect([(await ask()).code, second.received]).toEqual(['UNREACHABLE', []]);
  });

  test('compares the operators as soon as a description that was away comes back', async () => {
    const { urls, first, second } = await withUrls();
    second.info = first.info;
    second.describe = (response, answer) =>
      second.infoRequests > 1 ? answer() : problem(response, 503);
    const client = new FamodulusClient(urls);
    await client.decExponent([defaults]);
    expect((await failure(client.decExponent([defaults]))).message).toMatch('same operator');
  });

  test('refuses a composite modulus, a base of 0, one origin and one operator', async () => {
    const { urls, first, second } = await withUrls();
    const causeOf = async (servers: string[], modexp = {}) =>
      (await failure(new FamodulusClient(servers).decExponent([modexp], defaults))).message;
    expect(await causeOf(urls, { m: 'f' })).toMatch('must be an odd prime');
    expect(await causeOf(urls, { b: 'b' })).toMatch('is 0 modulo m');
    expect(await causeOf([urls[0], urls[0]])).toMatch('Two servers are at');
    second.info = first.info;
    expect(await causeOf(urls)).toMatch('same operator');
    expect([...first.received, ...second.received]).toEqual([]);
  });
});
