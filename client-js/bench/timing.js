import { randomBelow } from '../src/core/random.js';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const ofBits = (bits) => randomBelow(1n << BigInt(bits));

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

export async function millisecondsOf(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * Runs the actions in turns, and gives each one's median time in ms. A first turn warms them up, and
 * shows how often a quick one must be repeated for the clock to see it.
 */
export async function medians(actions, rounds) {
  const repeats = [];
  for (const action of actions) {
    repeats.push(Math.ceil(20 / Math.max(await millisecondsOf(action), 0.2)));
  }
  const samples = actions.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, action] of actions.entries()) {
      const total = await millisecondsOf(async () => {
        for (let repeat = 0; repeat < repeats[index]; repeat++) await action();
      });
      samples[index].push(total / repeats[index]);
    }
  }
  return samples.map(median);
}

export const figure = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));
