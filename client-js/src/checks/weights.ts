// With a secret weight r for each result, ∏ result^r equals ∏ x^(r·y) over all terms. This file
// writes down both: the second with its terms gathered by base, or by exponent.

import type { Calculator } from '../core/calculator.js';
import { twoToThe } from '../core/integers.js';
import {
  boundOver,
  conceal,
  type Exponent,
  type Product,
  secretBase,
  type Term,
  termsBy,
  unsignedSecret,
} from '../core/job.js';
import type { Random } from '../core/random.js';
import { weightedSum } from '../core/secret-integers.js';
import { mapSteps, type Steps } from '../core/steps.js';

/** A term, with the weight of its result. */
export interface Weighted extends Term {
  readonly weight: Exponent;
}

export function drawWeights(count: number, bits: number, random: Random): Steps<Exponent[]> {
  const bound = twoToThe(bits);
  return mapSteps(new Array(count), () => unsignedSecret(random.below(bound), bits));
}

export function* weigh(
  products: readonly Product[],
  weights: readonly Exponent[],
): Steps<Weighted[]> {
  const weighted: Weighted[] = [];
  for (const [index, terms] of products.entries()) {
    yield* mapSteps(terms, (term) => weighted.push({ ...term, weight: weights[index] }));
  }
  return weighted;
}

/**
 * ∏ result^r. Its weights are not marked secret, so they may steer an index. That is safe only once
 * every answer of the round is in: by then nobody can use them.
 */
export function overResults(
  results: readonly bigint[],
  weights: readonly Exponent[],
): Steps<Term[]> {
  return mapSteps(results, (result, index) => ({
    base: secretBase(result),
    exponent: { ...weights[index], secret: false },
  }));
}

/** ∏ x^(Σ r·y), with one term for each distinct base. */
export function* overBases(terms: readonly Weighted[]): Steps<Term[]> {
  const product: Term[] = [];
  for (const own of yield* termsBy('base', terms)) {
    const sum = yield* weightedSum(
      own.map(({ weight }) => weight.value),
      own[0].weight.bits,
      own.map(({ exponent }) => exponent.value),
      boundOver(own),
    );
    product.push({ base: own[0].base, exponent: { ...sum, secret: true } });
  }
  return product;
}

/**
 * ∏ (∏ x^r)^y, with one term for each distinct exponent.
 *
 * Its bases are secret even if the job's are not. A server that knew ∏ x^r could multiply each
 * result by its own x, and the right side by that product, and pass.
 */
export function* overExponents(terms: readonly Weighted[], calculator: Calculator): Steps<Term[]> {
  const classes = yield* termsBy('exponent', terms);
  const inner = yield* mapSteps(classes, (own) =>
    own.map(({ base, weight }) => ({ base, exponent: weight })),
  );
  const bases = yield* calculator.compute(yield* conceal('base', inner));
  return classes.map(([{ exponent }], index) => ({ base: secretBase(bases[index]), exponent }));
}
