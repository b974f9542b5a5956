// Requests with no work in them. Each function gives nothing if its round stops.

import { visibleBase } from '../core/job.js';
import { runAtOnce } from '../core/steps.js';
import type { Route } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
import type { HttpRequest } from './http/attempt.js';
import { NO_RESEND, send } from './http/send.js';
import { type Description, descriptionOf, infoRequest, readInfo } from './info.js';
import type { Round } from './round.js';
import { ROUTES } from './routes.js';

/** Enough for a new connection and a preflight on a mobile link. */
export const PROBE_MS = 2000;

/** Each server's description. It costs a request only where that is not known. */
export function readDescriptions(round: Round): Promise<Description[] | undefined> {
  return askEach(round, (endpoint) => descriptionOf(endpoint, round.signal, round.urgency));
}

/**
 * Sends an empty job to each route of each server. That opens the connections, and has a browser do
 * its CORS preflights, which it remembers URL by URL.
 */
export function greet(round: Round): Promise<unknown[] | undefined> {
  return askEach(round, (endpoint) =>
    Promise.all(ROUTES.map((route) => round.post(endpoint, emptyRequest(endpoint, route, round)))),
  );
}

/** One round trip to each server. */
export function ping(round: Round): Promise<unknown[] | undefined> {
  return askEach(round, (endpoint) => readInfo(endpoint, round.signal, round.urgency));
}

/** Asks servers that were away, once and briefly, whether they are back. Calls share one probe. */
export function probe(
  round: Round,
  endpoints: readonly Endpoint[],
): Promise<unknown[] | undefined> {
  function knock(endpoint: Endpoint, signal: AbortSignal) {
    const timeMs = Math.min(
      PROBE_MS,
      endpoint.timeoutMs,
      Math.ceil(round.urgency.remainingMs() / 2),
    );
    const requests = [infoRequest(endpoint), emptyRequest(endpoint, 'batch', round)];
    return Promise.all(
      requests.map((each) => each && send(endpoint, each, signal, NO_RESEND, timeMs)),
    );
  }
  const probeOne = (endpoint: Endpoint) =>
    endpoint.probe
      .get((signal) => knock(endpoint, signal), round.signal)
      .finally(() => endpoint.probe.forget());
  return askEach(round, probeOne, endpoints);
}

function askEach<T>(
  round: Round,
  ask: (endpoint: Endpoint) => Promise<T>,
  endpoints = round.endpoints,
): Promise<T[] | undefined> {
  return round.wait(() => Promise.all(endpoints.map((each) => round.expect(each, ask(each)))));
}

function emptyRequest({ url, wire }: Endpoint, route: Route, { call }: Round): HttpRequest {
  const bases = route === 'fixed-base' ? [visibleBase(1n)] : [];
  const empty = { route, modulus: call.calculator.modulus, bases, exponents: [], outputs: [] };
  return {
    url: wire.urlOf(url, route),
    mediaType: wire.mediaType,
    body: runAtOnce(wire.encode(empty)),
  };
}
