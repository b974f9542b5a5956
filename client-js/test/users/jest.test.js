const twinexp = require('twinexp');
const FamodulusClient = require('twinexp/famodulus');

const group = twinexp.groups.modp1024;
const servers = process.env.SERVERS.split(',');

test('numbers and local powers', async () => {
  expect(twinexp.fromBase64(twinexp.toBase64(group.p))).toBe(group.p);
  const local = twinexp.createLocal({ group });
  expect(await local.batchExp([group.g], [group.q], { secret: 'both' })).toEqual([1n]);
  const { exponent, powers } = (await local.precompute([group.g], 1)).take();
  expect(powers).toEqual([twinexp.modPow(group.g, exponent, group.p)]);
});

test('outsourced powers, or the fallback where there is no fetch', async () => {
  const client = twinexp.createClient({ servers, group, fallback: 'local' });
  const onStatistics = jest.fn();
  expect(await client.batchExp([3n], [5n], { secret: 'both', onStatistics })).toEqual([243n]);
  expect(onStatistics.mock.calls[0][0].fellBack).toBe(typeof fetch === 'undefined');
});

test("famodulus's client", async () => {
  const client = new FamodulusClient(servers.map((server) => `${server}/api/modexp`));
  const outcome = await client.direct([{ b: '2', e: '4', m: 'b' }]).catch((error) => error.code);
  expect(outcome).toEqual(typeof fetch === 'undefined' ? 'UNREACHABLE' : [{ r: '5' }]);
});

describe('fake timers', () => {
  const local = twinexp.createLocal({ group });
  // It takes several slices.
  const inverses = () =>
    local.batchExp(Array(40).fill(group.g), Array(40).fill(group.q - 1n), { secret: 'both' });
  const expected = Array(40).fill(twinexp.modPow(group.g, -1n, group.p));
  afterEach(() => jest.useRealTimers());

  test('need not be advanced for a local call', async () => {
    jest.useFakeTimers();
    expect(await inverses()).toEqual(expected);
  });

  test('that swallow a wake-up hold up no later call', async () => {
    jest.useFakeTimers({ doNotFake: ['performance'] });
    const stranded = inverses();
    for (let turn = 0; turn < 1000 && jest.getTimerCount() === 0; turn++) await null;
    expect(jest.getTimerCount()).toBeGreaterThan(0);
    jest.useRealTimers();
    expect(await Promise.all([inverses(), stranded])).toEqual([expected, expected]);
  });
});
