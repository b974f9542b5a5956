// Picks the routes on which a job travels, from its shape and from what the server offers.

import { UnusableServer } from '../core/errors.js';
import { identityOf, type Job, type Term } from '../core/job.js';
import { groupSteps, mapSteps, type Steps } from '../core/steps.js';
import type { Route } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
import type { Offer } from './info.js';

/** A term, and the place of its product in the job. */
export interface Placed extends Term {
  readonly result: number;
}

/** Terms that can share a request, in the order of their results. */
export interface Section {
  readonly route: Route;
  readonly terms: readonly Placed[];
}

/** Every server takes lists and grids. Formulas need a route that older ones lack. */
export function canCarry({ kind }: Job, { routes }: Offer): boolean {
  return kind !== 'formulas' || routes.includes('evaluate');
}

export function lacksRoute({ url }: Endpoint): UnusableServer {
  const message = `${url} does not offer /api/v1/evaluate. Its operator must upgrade it.`;
  return new UnusableServer('INVALID_CONFIG', message, { server: url });
}

/**
 * A list keeps to the routes for lists, since a server computes a batch in constant time. A grid
 * takes one request as formulas, but an `intercept` need not know that route.
 */
export function* sectionsOf(
  job: Job,
  { routes }: Offer,
  { wire }: Endpoint,
  isIntercepted: boolean,
): Steps<Section[]> {
  const terms: Placed[] = [];
  for (const [result, product] of job.products.entries()) {
    yield* mapSteps(product, ({ base, exponent }) => terms.push({ base, exponent, result }));
  }
  const prefersFormulas = job.kind === 'grid' && !isIntercepted && routes.includes('evaluate');
  if (job.kind === 'formulas' || prefersFormulas) return [{ route: 'evaluate', terms }];

  const routeOf = ({ base, result }: Placed): Route => {
    if (result >= job.items) return 'product';
    return base.fixed ? 'fixed-base' : 'batch';
  };
  const sections = yield* groupSteps(terms, (term) => {
    const route = routeOf(term);
    if (route === 'batch') return route;
    return route === 'product' ? term.result : identityOf(term.base);
  });
  return [...sections.values()].map((own) => ({
    route: wire.hasOneRoute ? 'batch' : routeOf(own[0]),
    terms: own,
  }));
}
