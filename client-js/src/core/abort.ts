// Older browsers and polyfills give a signal neither `reason` nor `throwIfAborted`.

import { invalidInput } from './errors.js';

interface Watch {
  readonly callbacks: Set<() => void>;
  readonly listener: () => void;
}

/** All who wait on a signal share one listener, since Node warns of a leak at the eleventh. */
const watches = new WeakMap<AbortSignal, Watch>();

export function readSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  const methods = [signal?.addEventListener, signal?.removeEventListener];
  if (signal !== undefined && methods.some((method) => typeof method !== 'function')) {
    throw invalidInput('signal must be an AbortSignal.');
  }
  return signal;
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw reasonOf(signal);
}

/** Calls back when the signal aborts, unless the function that it gives has been called. */
export function onAbort(signal: AbortSignal | undefined, callback: () => void): () => void {
  if (!signal) return () => {};
  const { callbacks, listener } = watches.get(signal) ?? newWatch(signal);
  if (callbacks.size === 0) signal.addEventListener('abort', listener);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener('abort', listener);
  };
}

/** Settles as the promise does, unless the signal aborts first. It stops no work by itself. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  let stopListening = () => {};
  return new Promise<T>((resolve, reject) => {
    const abort = () => reject(reasonOf(signal));
    if (signal.aborted) abort();
    else stopListening = onAbort(signal, abort);
    promise.then(resolve, reject);
  }).finally(stopListening);
}

function newWatch(signal: AbortSignal): Watch {
  const callbacks = new Set<() => void>();
  function listener() {
    for (const callback of callbacks) callback();
  }
  const watch = { callbacks, listener };
  watches.set(signal, watch);
  return watch;
}

function reasonOf({ reason }: AbortSignal): unknown {
  if (reason !== undefined) return reason;
  return Object.assign(new Error('The call was aborted.'), { name: 'AbortError' });
}
