// Replaces all that a client can sense: time, chance, the speed of its device and the network.

import { Axios, type AxiosRequestConfig } from 'axios';
import type { Product } from '../../src/core/job.js';
import { mapSteps } from '../../src/core/steps.js';
import { createLocal } from '../../src/index.js';
import { LocalEngine } from '../../src/local/engine.js';
import { Dice } from './dice.js';
import { VirtualClock } from './virtual-clock.js';

export interface FetchOptions {
  readonly headers: Record<string, string>;
  readonly body?: Uint8Array;
  readonly signal: AbortSignal;
}

/** As much of a `Response` as axios reads. */
export interface FetchResponse {
  readonly status: number;
  readonly headers: Record<string, string>;
  arrayBuffer(): Promise<ArrayBuffer>;
}

export interface Surroundings {
  readonly clock: VirtualClock;
  /** What the client believes a power to take. It cannot time that on a virtual clock. */
  readonly powerMs: number;
  fillRandom(bytes: Uint8Array): void;
  fetch(url: string, options: FetchOptions): Promise<FetchResponse>;
}

let current: Surroundings;

class PlainRequest {
  readonly url: string;
  readonly options: FetchOptions;

  constructor(url: string, options: FetchOptions) {
    this.url = url;
    this.options = options;
  }
}

/**
 * With these, axios's fetch adapter makes no streams, which would cost more than all else. It keeps
 * an adapter for each `fetch`, so there is only this one.
 */
const env = {
  fetch: ({ url, options }: PlainRequest) => current.fetch(url, options),
  Request: PlainRequest,
  Response: null,
};

/** Runs the action on the virtual clock, until it settles or nothing is left that could settle it. */
export async function inSandbox(surroundings: Surroundings, action: () => Promise<unknown>) {
  await endTimeSlice();
  await within(surroundings, action);
}

/** All clients share one time slice. A slow call uses it up, so no run depends on the one before. */
function endTimeSlice() {
  const clock = new VirtualClock(1000);
  const local = createLocal({ group: { p: 3n }, arithmetic: 'bigint' });
  const fetch = () => Promise.reject(new Error('A local client sent a request.'));
  return within({ clock, powerMs: 1, fillRandom() {}, fetch }, () => local.batchExp([], []));
}

async function within(surroundings: Surroundings, action: () => Promise<unknown>) {
  const { clock, powerMs, fillRandom } = surroundings;
  const { request } = Axios.prototype;
  const { open } = LocalEngine.prototype;
  const dice = new Dice(0);
  current = surroundings;
  const restorers = [
    replace(globalThis, 'setTimeout', clock.setTimeout),
    replace(globalThis, 'clearTimeout', clock.clearTimeout),
    replace(globalThis, 'MessageChannel', undefined),
    replace(performance, 'now', clock.read),
    replace(Date, 'now', () => Math.floor(clock.read())),
    replace(Math, 'random', () => dice.fraction()),
    replace(crypto, 'getRandomValues', (bytes: Uint8Array) => {
      fillRandom(bytes);
      return bytes;
    }),
    replace(LocalEngine.prototype, 'open', function (this: LocalEngine, ...rest: []) {
      const calculator = open.apply(this, rest);
      const estimate = (products: readonly Product[]) =>
        pretendedMs(products, calculator.modulus, powerMs);
      return Object.assign(calculator, { estimate });
    }),
    replace(Axios.prototype, 'request', function (this: Axios, config: object) {
      return request.call(this, { ...config, env } as unknown as AxiosRequestConfig);
    }),
  ];
  try {
    await clock.run(action());
  } finally {
    for (const restore of restorers) restore();
  }
}

/**
 * In a small group no outsourcing would pay. So this prices only what is dear in a real one: the
 * squarings of a product with a full exponent, unless its base is that of the masks. Requires g = 4.
 */
function* pretendedMs(products: readonly Product[], p: bigint, powerMs: number) {
  const fullBits = p.toString(2).length - 7;
  const areDear = yield* mapSteps(products, (terms) =>
    terms.some(({ base, exponent }) => exponent.bits >= fullBits && base.value !== p - 4n),
  );
  return powerMs * areDear.filter(Boolean).length;
}

/** Gives a function that undoes it. A spy would do, but it remembers every call. */
function replace(owner: object, key: string, value: unknown): () => void {
  const original = Object.getOwnPropertyDescriptor(owner, key);
  Object.defineProperty(owner, key, { value, configurable: true, writable: true });
  return () =>
    original ? Object.defineProperty(owner, key, original) : Reflect.deleteProperty(owner, key);
}
