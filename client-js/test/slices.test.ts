// The scheduler, on platforms that lack or lose what wakes it. Each step here takes a millisecond of
// a clock that stands still otherwise. test/runtimes has the real platforms.

import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { nextSlice, runInSlices } from '../src/executors/slices.js';

let now = 0;

function* work(steps: number) {
  for (let step = 0; step < steps; step++, now++) yield;
  return 'done';
}

const fakeTimers = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });

function Unsupported() {
  throw new Error('Not supported here.');
}

beforeEach(async () => {
  await nextSlice();
  // A message that has lost to its timer must not wake the test.
  await sleep(20);
  vi.spyOn(performance, 'now').mockImplementation(() => now);
});
afterEach(() => void vi.useRealTimers());

test.each([
  ['is missing', undefined],
  ['throws', Unsupported],
  [
    'delivers nothing',
    vi.fn(
      class {
        port1 = {};
        port2 = { postMessage() {} };
      },
    ),
  ],
])('where MessageChannel %s, timers do', async (_, channel) => {
  vi.stubGlobal('MessageChannel', channel);
  expect(await runInSlices(work(30))).toBe('done');
});

test('where timers never fire, messages do, and leave no timer behind', async () => {
  fakeTimers();
  expect(await runInSlices(work(30))).toBe('done');
  expect(vi.getTimerCount()).toBe(0);
});

test('a wake-up that is lost holds up no later call, and the next one makes up for it', async () => {
  vi.stubGlobal('MessageChannel', undefined);
  fakeTimers();
  const stranded = runInSlices(work(30));
  expect(vi.getTimerCount()).toBe(1);
  vi.useRealTimers();
  expect(await Promise.all([runInSlices(work(30)), stranded])).toEqual(['done', 'done']);
});

test('under a clock that stands still, a call needs no wake-up, whatever came before', async () => {
  vi.stubGlobal('MessageChannel', undefined);
  for (const steps of [7, 8, 9]) {
    await runInSlices(work(steps));
    fakeTimers();
    expect(await runInSlices(work(0))).toBe('done');
    vi.useRealTimers();
  }
});

test('short calls, one after another, let other tasks run', async () => {
  const timer = vi.fn();
  setTimeout(timer);
  vi.stubGlobal('MessageChannel', undefined);
  for (let call = 0; call < 10; call++) await runInSlices(work(1));
  expect(timer).toHaveBeenCalled();
});
