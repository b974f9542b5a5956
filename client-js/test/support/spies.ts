// Ways to watch, and to steer, a whole client from outside.

import { vi } from 'vitest';
import * as randomness from '../../src/core/random.js';
import * as pick from '../../src/executors/pick.js';
import type { Hooks, Statistics } from '../../src/index.js';
import { Price } from '../../src/local/price.js';
import { traceOf } from './kernel-spy.js';
import { seedRandomness } from './randomness.js';

/** The bound of every random number that is drawn from now on. */
export function watchDraws(): bigint[] {
  const bounds: bigint[] = [];
  const { secureRandom } = randomness;
  vi.spyOn(randomness, 'secureRandom').mockImplementation(() => {
    const random = secureRandom();
    return { below: (bound) => random.below(bounds[bounds.push(bound) - 1]) };
  });
  return bounds;
}

/** Makes the cost model believe that a multiplication takes so long. */
export function pretendPrice(milliseconds: number) {
  vi.spyOn(Price.prototype, 'isStale').mockReturnValue(false);
  vi.spyOn(Price.prototype, 'current', 'get').mockReturnValue(milliseconds);
}

/** Makes a client of one server take all the help that it may, though a small group does not repay it. */
export function takeAllHelp() {
  vi.spyOn(pick, 'pickWay').mockImplementation(async (job, request, { scheme, servers }) => {
    const { call } = servers;
    const ways = await call.run('blindingMs', scheme.waysFor(job, request, call.calculator));
    return { way: ways.at(-1) };
  });
}

/**
 * What the kernel does in an action, always from the same randomness. It leaves out the order and
 * the registers, which also follow from when each answer comes in.
 */
export async function workOf(action: () => Promise<unknown>) {
  seedRandomness('work');
  const { steps } = await traceOf(action);
  const tally: Record<string, number> = {};
  for (const step of steps) {
    const key = step.replace(/^(\w+ \d+) \S+ \S+ \S+/, '$1');
    tally[key] = (tally[key] ?? 0) + 1;
  }
  return tally;
}

export async function statisticsOf(action: (hooks: Hooks) => Promise<unknown>) {
  let statistics!: Statistics;
  await action({
    onStatistics(given) {
      statistics = given;
    },
  });
  return statistics;
}

/** Holds the thread, as a suspended tab does. */
export function suspend(ms: number) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
