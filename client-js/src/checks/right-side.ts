// How verification gets its right side R = ∏ x^(r·y), in the same round as the results. Whatever
// is sent of R is shared afresh: scaling the job's own shares would show a server the weights.

import type { Calculator } from '../core/calculator.js';
import { identityOf, type Product, termsBy } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Hiding } from '../protocols/plan.js';
import { overBases, overExponents, type Weighted } from './weights.js';

/** One power in this thread takes about as long as sending and raising so many more terms of R. */
const MANY_BASES = 16;

/** R is the product of both parts. */
export interface RightSide {
  /** One more product for the servers, or empty. */
  readonly sent: Product;
  /** What is computed here, while they work. */
  readonly kept: Steps<bigint[]>;
}

/** With one server there is no `hiding`, so nothing of R can be sent. */
export function* rightSideOf(
  terms: readonly Weighted[],
  hiding: Hiding | undefined,
  calculator: Calculator,
): Steps<RightSide> {
  function* computeHere(byBase: readonly Weighted[], byExponent: readonly Weighted[]) {
    const gathered = [yield* overBases(byBase), yield* overExponents(byExponent, calculator)];
    return yield* calculator.compute([gathered.flat()]);
  }

  if (hiding?.side === 'base') {
    // With one secret base R is a single power, which is cheaper than hiding it again.
    if (terms[0].base.fixed) return { sent: [], kept: computeHere(terms, []) };
    return { sent: yield* overExponents(terms, calculator), kept: computeHere([], []) };
  }
  const [shared, others] = yield* partByExponent(terms);
  return hiding
    ? { sent: yield* overBases(others), kept: computeHere([], shared) }
    : { sent: [], kept: computeHere(others, shared) };
}

/**
 * The terms of the exponents that many bases share, and the others. Gathering by such an exponent
 * costs one power, and saves a term for each base that has no other. Where that does not pay, all
 * terms are others.
 */
function* partByExponent(terms: readonly Weighted[]): Steps<(readonly Weighted[])[]> {
  const classes = yield* termsBy('exponent', terms);
  const shared = classes.filter((own) => own.length >= MANY_BASES);
  if (shared.length === 0) return [[], terms];
  const isShared = new Set(shared.flat());
  const others = terms.filter((term) => !isShared.has(term));
  const countBases = (some: readonly Weighted[]) =>
    new Set(some.map(({ base }) => identityOf(base))).size;
  const saved = countBases(terms) - countBases(others);
  return saved >= MANY_BASES * shared.length ? [[...isShared], others] : [[], terms];
}
