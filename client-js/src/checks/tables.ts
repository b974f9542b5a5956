// The small-exponents test on a server's tables: each entry must be the 2^k-th power of the one
// before it. Requires a verifiable group. The entries are squares, so any error in them has an
// order above 2^WEIGHT_BITS, and passes with probability 2^-WEIGHT_BITS at most.

import { twoToThe } from '../core/integers.js';
import { type Base, secretBase, visibleExponent } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import { WEIGHT_BITS } from '../groups/validation.js';
import { planOpen } from '../protocols/open.js';
import { followedBy, type Plan, type Tools } from '../protocols/plan.js';
import { type Digits, readTables, type Table, tableJob } from '../protocols/tables.js';
import { FailedCheck } from './failed-check.js';
import { drawWeights, overResults } from './weights.js';

/**
 * A checked table for each base. It is given no exponent, so whether it fails cannot depend on
 * one. Short weights serve to run through all cases in a toy group.
 */
export function* planTables(
  bases: readonly Base[],
  digits: Digits,
  { calculator, random }: Tools,
  weightBits = WEIGHT_BITS,
): Steps<Plan<Table[]>> {
  const { count, bits } = digits;
  return followedBy(planOpen(yield* tableJob(bases, digits)), function* (results) {
    const tables = yield* readTables(bases, digits, results, calculator);
    const weights = yield* drawWeights(bases.length * count, weightBits, random);
    const entriesFrom = (first: number) =>
      tables.flatMap(({ entries }) =>
        entries.slice(first, first + count).map(({ value }) => value),
      );
    const [earlier, later] = yield* calculator.compute([
      yield* overResults(entriesFrom(0), weights),
      yield* overResults(entriesFrom(1), weights),
    ]);
    const step = { base: secretBase(earlier), exponent: visibleExponent(twoToThe(bits)) };
    const [raised] = yield* calculator.compute([[step]]);
    const ones = yield* calculator.multiply(
      tables.map(({ entries, inverse }) => [entries[count].value, inverse.value]),
    );
    if (raised !== later || ones.some((one) => one !== 1n))
      throw new FailedCheck('verification failed');
    return tables;
  });
}
