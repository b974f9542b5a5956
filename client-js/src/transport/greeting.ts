import { visibleBase } from '../core/job.js';
import type { Route } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
import { type Caller, type Link, Round } from './round.js';

/**
 * Sends an empty job to each route of each server. That opens the connections, and has a browser do
 * its CORS preflights, which it remembers URL by URL.
 */
export async function greet(link: Link, call: Caller): Promise<void> {
  const round = new Round(link, call);
  await round.run(async () => {
    const offers = await round.offers();
    await round.withEach((endpoint, server) =>
      Promise.all(offers[server].routes.map((route) => sendNothing(round, endpoint, route))),
    );
  });
}

async function sendNothing(round: Round, endpoint: Endpoint, route: Route): Promise<void> {
  const { url, wire } = endpoint;
  const { modulus } = round.call.calculator;
  const bases = route === 'fixed-base' ? [visibleBase(1n)] : [];
  const empty = wire.encode({ route, modulus, bases, exponents: [], outputs: [] });
  const body = await round.call.run('blindingMs', empty);
  await round.post(endpoint, { url: wire.urlOf(url, route), mediaType: wire.mediaType, body });
}
