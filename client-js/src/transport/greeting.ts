// Requests with no work in them.

import { visibleBase } from '../core/job.js';
import { runAtOnce } from '../core/steps.js';
import type { Route } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
import { attempt } from './http/attempt.js';
import { infoRequest, readInfo } from './info.js';
import { type Caller, type Link, Round } from './round.js';

/** Enough for a new connection and a preflight on a mobile link. */
export const PROBE_MS = 2000;

/**
 * Sends an empty job to each route of each server. That opens the connections, and has a browser do
 * its CORS preflights, which it remembers URL by URL.
 */
export async function greet(link: Link, call: Caller): Promise<void> {
  const round = new Round(link, call);
  const greetOne = (endpoint: Endpoint, route: Route) =>
    round.post(endpoint, emptyRequest(endpoint, route, call));
  await round.run(async () => {
    const offers = await round.offers();
    await round.withEach((endpoint, server) =>
      Promise.all(offers[server].routes.map((route) => greetOne(endpoint, route))),
    );
  });
}

/** The milliseconds of a round trip to all servers. Requires open connections. */
export async function ping(link: Link, call: Caller): Promise<number> {
  const round = new Round(link, call);
  const start = performance.now();
  await round.run(() => round.withEach((endpoint) => readInfo(endpoint, round.signal)));
  return performance.now() - start;
}

/** Asks servers that were away, once and briefly, whether they are back. Calls share one probe. */
export async function probe(link: Link, call: Caller): Promise<void> {
  const round = new Round(link, call);
  const timeMs = Math.ceil(Math.min(PROBE_MS, call.deadline.remainingMs / 4));
  async function knock(endpoint: Endpoint, signal: AbortSignal) {
    const hasty = { ...endpoint, timeoutMs: Math.min(timeMs, endpoint.timeoutMs) };
    const requests = [infoRequest(endpoint), emptyRequest(endpoint, 'batch', call)];
    const outcomes = await Promise.all(
      requests.map((request) => request && attempt(hasty, { ...request, signal }, hasty.timeoutMs)),
    );
    for (const outcome of outcomes) if (outcome && 'error' in outcome) throw outcome.error;
  }
  await round.run(() =>
    round.withEach(async (endpoint) => {
      await endpoint.probe.get((signal) => knock(endpoint, signal), round.signal);
      endpoint.probe.forget();
    }),
  );
}

function emptyRequest({ url, wire }: Endpoint, route: Route, { calculator }: Caller) {
  const bases = route === 'fixed-base' ? [visibleBase(1n)] : [];
  const empty = { route, modulus: calculator.modulus, bases, exponents: [], outputs: [] };
  return {
    url: wire.urlOf(url, route),
    mediaType: wire.mediaType,
    body: runAtOnce(wire.encode(empty)),
  };
}
