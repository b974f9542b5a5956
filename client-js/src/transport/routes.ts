// Picks the routes on which a job travels, from its shape alone.

import { identityOf, type Job, type Term } from '../core/job.js';
import { groupSteps, mapSteps, type Steps } from '../core/steps.js';
import type { Route } from '../core/types.js';
import type { Wire } from './wire/wire.js';

export const ROUTES: readonly Route[] = ['batch', 'product', 'fixed-base', 'evaluate'];

/** A term, its route, and the place of its product in the job. */
interface RoutedTerm extends Term {
  readonly route: Route;
  readonly result: number;
}

/** Terms that can share a request, in the order of their results. */
export interface Section {
  readonly route: Route;
  readonly terms: readonly RoutedTerm[];
}

/**
 * Formulas travel whole, since `evaluate` sends each operand once. Of a list, the single powers go
 * in one batch or with their fixed base, and each product goes by itself.
 */
export function* sectionsOf({ products, powers }: Job, wire: Wire): Steps<Section[]> {
  const terms: RoutedTerm[] = [];
  for (const [result, product] of products.entries()) {
    const routeOf = ({ base }: Term): Route => {
      if (powers === undefined) return 'evaluate';
      if (result >= powers) return 'product';
      return base.fixed ? 'fixed-base' : 'batch';
    };
    yield* mapSteps(product, (term) => terms.push({ ...term, route: routeOf(term), result }));
  }

  const sections = yield* groupSteps(terms, ({ route, result, base }) => {
    if (route === 'product') return result;
    return route === 'fixed-base' ? identityOf(base) : route;
  });
  return [...sections.values()].map((own) => ({
    route: wire.hasOneRoute ? 'batch' : own[0].route,
    terms: own,
  }));
}
