// All calls share one time slice, or several at once would add theirs up in one task.

import { throwIfAborted } from '../core/abort.js';
import type { Steps } from '../core/steps.js';

/** Well under the 50 ms at which a browser calls a task long, with room for a collection. */
const SLICE_MS = 8;

/** How long steps have run since the thread was last given back. */
let usedMs = 0;
const waiting: { resume(): void; cancelTimer(): void }[] = [];

/** Runs steps in slices, between which the page can paint and the caller can abort. */
export async function runInSlices<T>(
  steps: Steps<T>,
  signal?: AbortSignal,
  onBusy?: (ms: number) => void,
): Promise<T> {
  for (let step: IteratorResult<void, T> | undefined; ; ) {
    throwIfAborted(signal);
    const start = performance.now();
    let busyMs = 0;
    while (!step?.done && usedMs + busyMs < SLICE_MS) {
      step = steps.next();
      // A page's tests may set the clock back.
      busyMs = Math.abs(performance.now() - start);
    }
    usedMs += busyMs;
    onBusy?.(busyMs);
    // Even finished steps wait, so that no later call inherits a slice that is used up.
    if (usedMs >= SLICE_MS) await nextSlice();
    if (step?.done) return step.value;
  }
}

/**
 * Resolves in a later task. It needs only `setTimeout`. Everyone who waits sets a timer, and any one
 * wakes them all, so a timer that is lost, as under a test's fake clock, holds up no later call.
 */
export function nextSlice(): Promise<void> {
  return new Promise((resume) => {
    const { setTimeout, clearTimeout } = globalThis;
    const timer = setTimeout(beginSlice, 0);
    if (waiting.push({ resume, cancelTimer: () => clearTimeout(timer) }) === 1) sendMessage();
  });
}

/** Whoever used up the last slice comes last, so that all take turns. */
function beginSlice(): void {
  usedMs = 0;
  const woken = waiting.splice(0);
  for (const { resume, cancelTimer } of [...woken.slice(1), ...woken.slice(0, 1)]) {
    cancelTimer();
    resume();
  }
}

/** A message is a shortcut: unlike a timer, it is not delayed by 4 ms, or more in a hidden tab. */
function sendMessage(): void {
  // These two run no timer, the page's own included, for as long as messages keep coming.
  if ('Deno' in globalThis || 'Bun' in globalThis) return;
  try {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      beginSlice();
    };
    port2.postMessage(undefined);
  } catch {
    // jsdom has no channels, and those of Next.js's edge runtime throw.
  }
}
