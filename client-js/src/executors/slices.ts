// All calls share one time slice, or several at once would add theirs up in one task.

import { throwIfAborted } from '../core/abort.js';
import type { Steps } from '../core/steps.js';

/** Well under the 50 ms at which a browser calls a task long, with room for a collection. */
const SLICE_MS = 8;

let sliceStart = -Infinity;
const waiting: (() => void)[] = [];

/** Runs steps in slices, between which the page can paint and the caller can abort. */
export async function runInSlices<T>(
  steps: Steps<T>,
  signal?: AbortSignal,
  onBusy?: (ms: number) => void,
): Promise<T> {
  for (;;) {
    throwIfAborted(signal);
    const start = performance.now();
    let step: IteratorResult<void, T> | undefined;
    while (!step?.done && isWithinSlice()) step = steps.next();
    onBusy?.(performance.now() - start);
    if (step?.done) return step.value;
    await nextSlice();
  }
}

/** Resolves in a later task. Whoever used up the last slice comes last, so that all take turns. */
export function nextSlice(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) inNextTask(beginSlice);
  });
}

/** A page's tests may set the clock back. */
function isWithinSlice(): boolean {
  return Math.abs(performance.now() - sliceStart) < SLICE_MS;
}

function beginSlice(): void {
  sliceStart = performance.now();
  const [first, ...others] = waiting.splice(0);
  for (const resume of [...others, first]) resume();
}

/** Unlike a timer, a message is neither delayed by 4 ms nor throttled in a background tab. */
function inNextTask(task: () => void): void {
  // jsdom has no channels.
  if (typeof MessageChannel === 'undefined') return void setTimeout(task);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    task();
  };
  port2.postMessage(undefined);
}
