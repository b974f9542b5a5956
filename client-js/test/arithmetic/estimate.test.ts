// The clock here is made up: it advances by a set price for each multiplication of the kernel.

import { beforeEach, expect, test, vi } from 'vitest';
import { WasmArithmetic } from '../../src/arithmetic/wasm.js';
import { type Product, secretBase, unsignedSecret } from '../../src/core/job.js';
import { groups } from '../../src/groups/named.js';
import { LocalEngine } from '../../src/local/engine.js';
import { call, compute, jobsOf, randomSecrets, term, times } from './jobs.js';

const { p } = groups.modp3072;
const jobs = jobsOf(randomSecrets(1));
const clock = { now: 0, price: 0, tick: 0, multiplications: 0 };
const estimate = (engine: LocalEngine, job: Product[]) =>
  call(engine, (calculator) => calculator.estimate(job));

beforeEach(() => {
  Object.assign(clock, { price: 0.01, tick: 0, multiplications: 0 });
  vi.spyOn(performance, 'now').mockImplementation(() =>
    clock.tick ? clock.now - (clock.now % clock.tick) : clock.now,
  );
  const { open } = WasmArithmetic.prototype;
  vi.spyOn(WasmArithmetic.prototype, 'open').mockImplementation(function (this: WasmArithmetic) {
    const lanes = open.call(this);
    const flush = lanes.flush.bind(lanes);
    let charged = 0;
    lanes.flush = () => {
      clock.now += clock.price * (lanes.spent - charged);
      clock.multiplications += lanes.spent - charged;
      charged = lanes.spent;
      flush();
    };
    return lanes;
  });
});

test.each(Object.keys(jobs))(
  'the estimate for %s is within a quarter, also once its combs are kept',
  (name) => {
    const engine = new LocalEngine(p, 'wasm');
    for (let round = 0; round < 2; round++) {
      const expected = estimate(engine, jobs[name]);
      const start = clock.now;
      compute(engine, jobs[name]);
      // Euclid's algorithm is in the estimate, but does not move this clock. The kernel's check does.
      const checkMs = 10 * clock.price;
      expect(Math.abs(expected + checkMs - (clock.now - start))).toBeLessThan(expected / 4);
    }
  },
);

test('no step is much longer than the others', () => {
  for (const job of Object.values(jobs)) {
    let [last, longest] = [clock.now, 0];
    for (const _ of new LocalEngine(p, 'wasm').open().compute(job)) {
      [last, longest] = [clock.now, Math.max(longest, clock.now - last)];
    }
    expect(Math.max(longest, clock.now - last) / clock.price).toBeLessThan(100);
  }
});

test('the price is timed seldom, and follows a device that slows down', () => {
  const engine = new LocalEngine(p, 'wasm');
  const before = estimate(engine, jobs['a ballot']);
  clock.price *= 4;
  const start = clock.now;
  expect([estimate(engine, jobs['a ballot']), clock.now]).toEqual([before, start]);
  clock.now += 1000;
  expect(estimate(engine, jobs['a ballot']) / before).toBeCloseTo(4, 0);
});

test('one quick moment does not move the price', () => {
  const engine = new LocalEngine(p, 'wasm');
  const estimateLater = () => {
    clock.now += 1000;
    return estimate(engine, jobs['a ballot']);
  };
  const [, before] = [estimateLater(), estimateLater()];
  clock.price /= 4;
  expect(estimateLater() / before).toBeCloseTo(1, 1);
});

test('one pause, wherever it falls in the first measurement, does not move the price', () => {
  const job = jobs['a ballot'];
  const start = clock.now;
  const exact = estimate(new LocalEngine(p, 'wasm'), job);
  for (let afterMs = 0, lengthMs = clock.now - start; afterMs < lengthMs; afterMs += 0.5) {
    const pauseAt = clock.now + afterMs;
    vi.mocked(performance.now).mockImplementation(() => clock.now + (clock.now > pauseAt ? 80 : 0));
    expect(estimate(new LocalEngine(p, 'wasm'), job) / exact).toBeCloseTo(1, 1);
  }
});

const powers = (count: number) =>
  times(count, () => [term(secretBase(3n), unsignedSecret(1n, 3071))]);

test('a long job is not priced by the first milliseconds, in which the code is cold', () => {
  const job = powers(37);
  const warm = estimate(new LocalEngine(p, 'wasm'), job);
  const start = clock.now;
  vi.mocked(performance.now).mockImplementation(() => clock.now + Math.min(clock.now - start, 3));
  expect(estimate(new LocalEngine(p, 'wasm'), job) / warm).toBeCloseTo(1, 1);
});

test.each([1, 1000 / 60, 100])('a clock that ticks every %d ms prices a long job well', (tick) => {
  const job = powers(16);
  clock.price = 0.025;
  const exact = estimate(new LocalEngine(p, 'wasm'), job);
  expect(exact).toBeGreaterThan(500);
  clock.tick = tick;
  for (const phase of [0, 0.3, 0.99]) {
    clock.now = tick * (Math.ceil(clock.now / tick) + phase);
    const [engine, start] = [new LocalEngine(p, 'wasm'), clock.now];
    // A short job first, which is not worth a whole tick.
    estimate(engine, jobs['one power']);
    expect(Math.abs(estimate(engine, job) / exact - 1)).toBeLessThan(0.25);
    expect(clock.now - start).toBeLessThan(2 * tick + 25);
  }
});

test('a clock that stands still gives the usual price, for less than the job would cost', () => {
  clock.price = 0;
  const spentOn = (job: Product[]) => {
    const [engine, before] = [new LocalEngine(p, 'wasm'), clock.multiplications];
    const estimates = times(5, () => estimate(engine, job));
    expect(estimates[0] / job.length).toBeGreaterThan(1);
    expect(estimates[0] / job.length).toBeLessThan(40);
    return clock.multiplications - before;
  };
  expect(spentOn(jobs['one power'])).toBeLessThan(600);
  expect(spentOn(powers(8))).toBeLessThan(7000);
});

test('an estimate reads no secret', () => {
  const unreadable = <T extends { secret: boolean }>(operand: T): T =>
    operand.secret
      ? Object.defineProperty({ ...operand }, 'value', { get: () => expect.fail() })
      : operand;
  for (const job of Object.values(jobs)) {
    const guarded = job.map((terms) =>
      terms.map(({ base, exponent }) => ({
        base: unreadable(base),
        exponent: unreadable(exponent),
      })),
    );
    expect(estimate(new LocalEngine(p, 'wasm'), guarded)).toBeGreaterThan(0);
  }
});
