// `outsource: 'when-faster'`. A pretended price of a multiplication stands for the device.

import { describe, expect, test, vi } from 'vitest';
import * as blame from '../../src/checks/blame.js';
import { runAtOnce } from '../../src/core/steps.js';
import { type ClientOptions, groups, later, secret, visible } from '../../src/index.js';
import { LocalEngine } from '../../src/local/engine.js';
import { Price } from '../../src/local/price.js';
import * as masks from '../../src/protocols/masks.js';
import { smallFactorGroup } from '../support/groups.js';
import { withMocks } from '../support/mock.js';
import { failure, power, range } from '../support/oracle.js';
import { listJob } from '../support/plans.js';
import { pretendPrice, statisticsOf, suspend } from '../support/spies.js';

const group = groups.modp1024;
const { p, q } = group;
const [bases, exponents] = [range(16, 2), range(16).map((i) => q - i)];
const expected = bases.map((x, i) => power(x, exponents[i], p));
const hidden = { secret: 'exponent' } as const;
/** What the batch above takes on a device, in milliseconds. */
const [FAST, SLOW] = [1, 1000];

function withDevice(batchMs: number, options: Partial<ClientOptions> = {}, count = 2) {
  pretendPrice(1);
  const { products } = listJob('batch', p, 'exponent', bases, exponents, 1023);
  pretendPrice(batchMs / runAtOnce(new LocalEngine(p).open().estimate(products)));
  return withMocks({ group, outsource: 'when-faster', ...options }, count);
}

describe.each([1, 2, 3])('with %i servers', (count) => {
  test('a fast device asks nobody, and a slow one outsources', async () => {
    for (const batchMs of [FAST, 20 * SLOW]) {
      const { client, first } = await withDevice(batchMs, {}, count);
      const { forecast, requests, fellBack } = await statisticsOf((hooks) =>
        client.batchExp(bases, exponents, { secret: count > 1 ? 'exponent' : 'none', ...hooks }),
      );
      const isSlow = batchMs !== FAST;
      expect([requests > 0, first.infoRequests > 0, fellBack]).toEqual([isSlow, isSlow, false]);
      expect(forecast!.outsourcedMs < forecast!.localMs).toBe(isSlow);
    }
  });

  test('the forecast is the same for all secrets', async () => {
    async function forecastFor(x: bigint, y: bigint) {
      const { client } = await withDevice(SLOW, {}, count);
      const tree = range(9, 2).map((base) => secret(x).pow(y).times(visible(base).pow(y)));
      return (await statisticsOf((hooks) => client.evaluate(tree, hooks))).forecast!;
    }
    expect(await forecastFor(1n, 0n)).toEqual(await forecastFor(p - 2n, -q));
  });
});

test('a server that calls itself slow pushes work into the client', async () => {
  const { client, first, second } = await withDevice(SLOW / 4, { group: groups.modp3072 });
  second.limit({ secondsPerPower: 1000 });
  expect(await client.batchExp(bases, range(16), hidden)).toEqual(
    bases.map((x, y) => x ** BigInt(y)),
  );
  expect([first.infoRequests, first.received]).toEqual([1, []]);
});

test('a slow round teaches the client to keep the next job', async () => {
  const { client, first } = await withDevice(SLOW);
  first.respond = (_, answer) => setTimeout(answer, 700);
  const forecasts = [];
  for (const _ of range(2)) {
    forecasts.push(
      (await statisticsOf((hooks) => client.batchExp(bases, exponents, { ...hidden, ...hooks })))
        .forecast!,
    );
  }
  expect(forecasts[1].outsourcedMs).toBeGreaterThan(forecasts[0].outsourcedMs);
});

describe('one timer ends the wait, and marks no server, if one is silent on', () => {
  test.each(['its description', 'the masks', 'the job'])('%s', async (stage) => {
    const faults: unknown[] = [];
    const { client, first } = await withDevice(
      SLOW,
      { onServerFault: (error) => faults.push(error), shares: 2 },
      3,
    );
    if (stage === 'its description') first.describe = () => {};
    else first.respond = () => {};
    const options = { secret: stage === 'the masks' ? 'both' : 'exponent', check: 'none' } as const;
    const ask = () =>
      statisticsOf((hooks) => client.batchExp(bases, exponents, { ...options, ...hooks }));
    expect([(await ask()).fellBack, faults]).toEqual([true, []]);

    first.describe = first.respond = (_: unknown, answer: () => void) => answer();
    first.received = [];
    expect([(await ask()).fellBack, first.received.length > 0]).toEqual([false, true]);
  });

  test('prepare', async () => {
    const { client, first } = await withDevice(FAST);
    first.respond = () => {};
    expect((await statisticsOf((hooks) => client.prepare(hooks))).fellBack).toBe(true);
  });
});

test('it implies the fallback', async () => {
  const { client, first } = await withDevice(SLOW);
  first.beBusy();
  expect(await client.batchExp(bases, exponents, hidden)).toEqual(expected);
  expect(first.received.length).toBeGreaterThan(0);
});

test('it never overrides a failed check, though the time is up by then', async () => {
  const { client, second } = await withDevice(SLOW);
  second.lie();
  const { findLiars } = blame;
  vi.spyOn(blame, 'findLiars').mockImplementation((...given) => {
    suspend(2 * SLOW);
    return findLiars(...given);
  });
  expect(await failure(client.batchExp(bases, exponents, hidden))).toMatchObject({
    code: 'CHECK_FAILED',
    server: second.url,
  });
});

test.each([FAST, SLOW])('no refusal depends on which way a call would go: %f', async (batchMs) => {
  const { client } = await withDevice(batchMs, { group: smallFactorGroup });
  const check = { challenges: 1 };
  const calls = [
    () => client.batchExp([3n], [5n], hidden),
    () => client.batchExp([0n], [5n], { ...hidden, check }),
    () => client.batchExp([3n], [q], { ...hidden, check }),
    () => client.batchExp([3n], [5n], { secret: 'both', check }),
    () => client.draft(later().pow(5n), { check }),
  ];
  for (const call of calls) expect((await failure(call())).code).toBe('INVALID_INPUT');
});

test.each([FAST, SLOW])(
  'a draft makes masks only if it will be completed by the servers: %f',
  async (batchMs) => {
    const { client, first } = await withDevice(batchMs);
    const [xs, k] = [range(16).map(() => later()), secret(5n)];
    const drawing = vi.spyOn(masks, 'drawMasks');
    const draft = await client.draft([visible(3n).pow(k), ...xs.map((x) => x.pow(k))]);
    expect(drawing.mock.calls.length > 0).toBe(batchMs !== FAST);
    expect(await draft.complete(xs.map((x) => [x, 2n]))).toEqual([243n, ...xs.map(() => 32n)]);
    expect(first.received).toHaveLength(batchMs === FAST ? 0 : 2);
  },
);

describe('a completion goes by the forecast at the end of its draft', () => {
  async function completion(batchMs: number, delayMs = 0) {
    const { client, first } = await withDevice(batchMs);
    first.respond = (_, answer) => setTimeout(answer, delayMs);
    const [xs, k] = [range(16).map(() => later()), secret(5n)];
    const draft = await client.draft(xs.map((x) => x.pow(k)));
    const pricing = vi.spyOn(Price.prototype, 'current', 'get').mockClear();
    const statistics = await statisticsOf((hooks) =>
      draft.complete(
        xs.map((x) => [x, 2n]),
        hooks,
      ),
    );
    expect(pricing).not.toHaveBeenCalled();
    return statistics;
  }

  test.each([FAST, SLOW])('and reports it: %f', async (batchMs) => {
    const { forecast, requests } = await completion(batchMs);
    const isSent = batchMs === SLOW;
    expect([forecast!.outsourcedMs < forecast!.localMs, requests > 0]).toEqual([isSent, isSent]);
  });

  test('which knows how slow the round before the vote was', async () => {
    const [quick, slow] = [await completion(SLOW), await completion(SLOW, 700)];
    expect(slow.forecast!.outsourcedMs).toBeGreaterThan(quick.forecast!.outsourcedMs);
  });
});
