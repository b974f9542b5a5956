// Drives the public client through seeded histories, on virtual time, against servers in memory.
//
//   SIMULATION_SEED=17          replays one history, and prints its plan and its events
//   SIMULATION_SEEDS=0..199999  runs these in place of the first 2,000

import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { drawHistory } from './history.js';
import { invariants } from './invariants.js';
import { misbehaviours } from './misbehaviours.js';
import { simulate } from './page.js';
import type { Recording } from './recording.js';

const { SIMULATION_SEED: replayed, SIMULATION_SEEDS: range = '0..1999' } = process.env;
const [first, last = first] = (replayed ?? range).split('..').map(Number);
const count = last - first + 1;
if (!Number.isInteger(count) || count < 1) throw new Error('Seeds are given as 17, or as 0..1999.');

const SHOWN_FOR_EACH_INVARIANT = 5;
/** So many histories meet every misbehaviour, and give every invariant a case. */
const ENOUGH_FOR_ALL = 2000;
/** Beyond the first 2,000: `intercept` throws just as its round stops, and calls join a stalled description. */
const RARE_SEEDS = replayed ? [] : [166_321, 139_915, 183_146];

test(`every invariant holds in the histories ${first} to ${last}`, { timeout: 0 }, async () => {
  // Stack traces would take a tenth of the time.
  const { stackTraceLimit } = Error;
  if (!replayed) Error.stackTraceLimit = 0;
  onTestFinished(() => {
    Error.stackTraceLimit = stackTraceLimit;
  });

  const violations: Record<string, string[]> = {};
  const unmet = new Set([...Object.keys(invariants), ...Object.keys(misbehaviours)]);
  for (const seed of [...Array.from({ length: count }, (_, i) => first + i), ...RARE_SEEDS]) {
    const recording = await (replayed ? replay(seed) : simulate(drawHistory(seed)));
    for (const { name } of recording.troubles) unmet.delete(name);
    for (const [name, invariant] of Object.entries(invariants)) {
      const verdicts = [...invariant(recording)];
      if (verdicts.length > 0) unmet.delete(name);
      const violation = verdicts.find((verdict) => verdict !== true);
      if (!violation) continue;
      violations[name] ??= [];
      violations[name].push(`SIMULATION_SEED=${seed}: ${violation}`);
    }
  }

  const summary = Object.entries(violations).flatMap(([name, lines]) => [
    `Broken in ${lines.length} of ${count} histories: ${name}`,
    ...lines.slice(0, SHOWN_FOR_EACH_INVARIANT).map((line) => `  ${line}`),
  ]);
  if (summary.length > 0) expect.fail(summary.join('\n'));
  if (count >= ENOUGH_FOR_ALL) expect([...unmet], 'what no history met').toEqual([]);
});

test('a seed gives the same events, whatever ran before it', async () => {
  const eventsOf = async (seeds: number[]) => {
    const events = seeds.map((): string[] => []);
    for (const seed of seeds) await simulate(drawHistory(seed), events[seed]);
    return events;
  };
  const seeds = Array.from({ length: 20 }, (_, seed) => seed);
  const events = await eventsOf(seeds);
  expect(events.flat().length).toBeGreaterThan(200);
  expect(await eventsOf(seeds.toReversed())).toEqual(events);
});

async function replay(seed: number): Promise<Recording> {
  const history = drawHistory(seed);
  const lines = [inspect(history, { depth: null, breakLength: 160, compact: 4 })];
  const recording = await simulate(history, lines);
  process.stdout.write(`${lines.join('\n')}\n`);
  return recording;
}
