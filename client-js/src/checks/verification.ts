// The small-exponents test of Bellare, Garay and Rabin, whose right side the servers compute as
// well. For secret weights r and claimed powers u = x^y, it compares L = ∏ u^r with R = ∏ x^(r·y).
// Requires a verifiable group: there, every error but a sign has an order above 2^WEIGHT_BITS, and
// passes with probability 2^-WEIGHT_BITS at most. Squaring the results removes the sign.

import type { Calculator } from '../core/calculator.js';
import {
  conceal,
  type Job,
  type Product,
  replaceEach,
  secretBase,
  unsignedSecret,
  visibleExponent,
} from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import { WEIGHT_BITS } from '../groups/validation.js';
import { planOpen } from '../protocols/open.js';
import {
  followedBy,
  type Hiding,
  locally,
  type Plan,
  planUnchecked,
  type Tools,
  together,
} from '../protocols/plan.js';
import { FailedCheck } from './failed-check.js';
import { rightSideOf } from './right-side.js';
import { drawWeights, overResults, weigh } from './weights.js';

/**
 * With no `hiding`, one server sees the job as it is. Short weights serve to run through all cases
 * in a toy group.
 */
export function* planVerified(
  job: Job,
  hiding: Hiding | undefined,
  tools: Tools,
  weightBits = WEIGHT_BITS,
): Steps<Plan<bigint[]>> {
  const { calculator, random } = tools;
  const count = job.products.length;
  const halved = yield* replaceEach('exponent', job.products, (y) => ({
    ...y,
    value: y.value >> 1n,
  }));
  const weights = yield* drawWeights(count, weightBits, random);
  const { sent, kept } = yield* rightSideOf(yield* weigh(halved, weights), hiding, calculator);
  const asked = { ...job, products: sent.length > 0 ? [...halved, sent] : halved };
  const plan = hiding ? yield* planUnchecked(asked, hiding, tools) : planOpen(asked);

  return followedBy(together([plan, locally(kept)]), function* ([claimed, own]) {
    const roots = claimed.slice(0, count);
    const right = [...claimed.slice(count), ...own];
    const [left] = yield* calculator.compute([yield* overResults(roots, weights)]);
    const squares = yield* calculator.multiply([
      [left, left],
      [...right, ...right],
    ]);
    if (squares[0] !== squares[1]) throw new FailedCheck('verification failed');
    return yield* restore(job.products, roots, calculator);
  });
}

/** From u = ∏ x^(y >> 1) to ∏ x^y, which is u² · ∏ x^b for the secret low bits b. */
function* restore(
  products: readonly Product[],
  roots: readonly bigint[],
  calculator: Calculator,
): Steps<bigint[]> {
  const two = visibleExponent(2n);
  const lowBits = yield* replaceEach('exponent', yield* conceal('base', products), ({ value }) =>
    unsignedSecret(value & 1n, 1),
  );
  return yield* calculator.compute(
    yield* mapSteps(lowBits, (terms, i) => [
      { base: secretBase(roots[i]), exponent: two },
      ...terms,
    ]),
  );
}
