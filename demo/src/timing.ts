import type { Hooks, Statistics } from 'twinexp';

/** The finest step that browsers' clocks give a page. It keeps a ratio of two times finite. */
const RESOLUTION_MS = 0.1;

const SUMMED = [
  'requests',
  'roundTrips',
  'bytesSent',
  'bytesReceived',
  'blindingMs',
  'waitingMs',
  'checkingMs',
] as const;

export interface Timed<T> {
  value: T;
  ms: number;
}

export async function timed<T>(work: () => Promise<T>): Promise<Timed<T>> {
  const start = performance.now();
  const value = await work();
  return { value, ms: Math.max(performance.now() - start, RESOLUTION_MS) };
}

/** The time of some work, and the client's statistics of all its calls together. */
export type Cost = { ms: number } & Statistics;

/** Requires work that makes at least one call, and passes the hooks to each. */
export async function metered<T>(
  work: (hooks: Hooks) => Promise<T>,
): Promise<{ value: T; cost: Cost }> {
  const calls: Statistics[] = [];
  const { value, ms } = await timed(() => work({ onStatistics: (call) => calls.push(call) }));
  return { value, cost: { ...calls.reduce(together), ms } };
}

function together(first: Statistics, second: Statistics): Statistics {
  const sum = { ...first, ...second, fellBack: first.fellBack || second.fellBack };
  for (const name of SUMMED) sum[name] = first[name] + second[name];
  if (first.forecast && second.forecast) {
    sum.forecast = {
      localMs: first.forecast.localMs + second.forecast.localMs,
      outsourcedMs: first.forecast.outsourcedMs + second.forecast.outsourcedMs,
    };
  }
  return sum;
}

export interface Spread {
  minMs: number;
  maxMs: number;
}

/** The median run, or the slower of the middle two, with the times of the extremes. */
export function medianRun<Run extends { ms: number }>(runs: Run[]): Run & Spread {
  const sorted = [...runs].sort((a, b) => a.ms - b.ms);
  const times = runs.map(({ ms }) => ms);
  const median = sorted[sorted.length >> 1] as Run;
  return { ...median, minMs: Math.min(...times), maxMs: Math.max(...times) };
}
