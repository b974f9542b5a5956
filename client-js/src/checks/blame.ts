// A failed check shows that somebody lied, but not who. Here each server's answers are tested
// against its own requests, with no help from the others, so an honest server is never named.

import { conceal, type Product } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Answers, Question, Tools } from '../protocols/plan.js';
import { drawWeights, overBases, overResults, weigh } from './weights.js';

/** These weights guard no result, and a miss costs only another pass. */
const SEARCH_WEIGHT_BITS = 32;
/** One pass misses a flipped sign half the time, and any other error less often. */
const MAX_PASSES = 40;

/** The servers that the first successful pass finds wrong. Cost: a local product for each question. */
export function* findLiars(
  questions: readonly Question[],
  answers: Answers,
  tools: Tools,
): Steps<number[]> {
  const liars = new Set<number>();
  for (let pass = 0; pass < MAX_PASSES && liars.size === 0; pass++) {
    for (const question of questions) {
      const { server, job } = question;
      if (liars.has(server) || (yield* fits(job.products, answers(question), tools))) continue;
      liars.add(server);
    }
  }
  return [...liars];
}

/** Whether ∏ z^r = ∏ x^(r·y), for a fresh weight r on each result z. Shares count as secrets. */
function* fits(
  products: readonly Product[],
  results: readonly bigint[],
  { calculator, random }: Tools,
): Steps<boolean> {
  const weights = yield* drawWeights(products.length, SEARCH_WEIGHT_BITS, random);
  const terms = yield* weigh(yield* conceal('base', products), weights);
  const [left, right] = yield* calculator.compute([
    yield* overResults(results, weights),
    yield* overBases(terms),
  ]);
  return left === right;
}
