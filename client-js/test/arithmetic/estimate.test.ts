// The clock here is made up: it advances by a set price for each multiplication of the kernel.

import { beforeEach, expect, test, vi } from 'vitest';
import { WasmArithmetic } from '../../src/arithmetic/wasm.js';
import type { Product } from '../../src/core/job.js';
import { groups } from '../../src/groups/named.js';
import { LocalEngine } from '../../src/local/engine.js';
import { call, compute, jobsOf, randomSecrets } from './jobs.js';

const { p } = groups.modp3072;
const jobs = jobsOf(randomSecrets(1));
const clock = { now: 0, price: 0 };
const estimate = (engine: LocalEngine, job: Product[]) =>
  call(engine, (calculator) => calculator.estimate(job));

beforeEach(() => {
  clock.price = 0.01;
  vi.spyOn(performance, 'now').mockImplementation(() => clock.now);
  const { open } = WasmArithmetic.prototype;
  vi.spyOn(WasmArithmetic.prototype, 'open').mockImplementation(function (this: WasmArithmetic) {
    const lanes = open.call(this);
    const flush = lanes.flush.bind(lanes);
    let charged = 0;
    lanes.flush = () => {
      clock.now += clock.price * (lanes.spent - charged);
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
      // Euclid's algorithm is in the estimate, but does not move this clock.
      expect(Math.abs(expected - (clock.now - start))).toBeLessThan(expected / 4);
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

test('a clock that stands still gives an estimate all the same', () => {
  clock.price = 0;
  const milliseconds = estimate(new LocalEngine(p, 'wasm'), jobs['a ballot']);
  expect(milliseconds > 0 && Number.isFinite(milliseconds)).toBe(true);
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
