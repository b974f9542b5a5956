// β-checkability: an item travels with c challenges, at a uniform position among them. A challenge
// is the item with exponent 0 or base 1, shared by the same code, so its result must be 1. A server
// that alters an item is caught with probability c/(c+1).

import { toBigInt } from '../core/integers.js';
import { isList, type Job, type Product, replaceEach, termsBy } from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import {
  followedBy,
  type Hiding,
  type Plan,
  planUnchecked,
  type Tools,
  together,
} from '../protocols/plan.js';
import { FailedCheck } from './failed-check.js';

/** Requires that every operand on the hidden side is marked secret. */
export function* planChallenged(
  job: Job,
  hiding: Hiding,
  challenges: number,
  tools: Tools,
): Steps<Plan<bigint[]>> {
  const slotSize = challenges + 1;
  const hasOwnItems = yield* isSeparable(job, hiding);
  const items = hasOwnItems ? job.products.map((product) => [product]) : [job.products];
  const positions = yield* mapSteps(items, () => Number(tools.random.below(toBigInt(slotSize))));

  const versions: (readonly Product[])[] = [];
  for (const [index, item] of items.entries()) {
    for (let i = 0; i < slotSize; i++) {
      versions.push(i === positions[index] ? item : yield* neutral(item, hiding));
    }
  }
  // Whole versions are questions of their own, so that all are cut alike.
  const jobs = hasOwnItems
    ? [{ products: versions.flat(), powers: job.powers && job.powers * slotSize }]
    : versions.map((products) => ({ ...job, products }));
  const plans: Plan<bigint[]>[] = [];
  for (const each of jobs) plans.push(yield* planUnchecked(each, hiding, tools));

  return followedBy(together(plans), function* (lists) {
    const results = hasOwnItems ? lists[0].map((result) => [result]) : lists;
    const slotAt = (index: number) => results.slice(index * slotSize, (index + 1) * slotSize);
    return (yield* mapSteps(positions, (position, index) => open(slotAt(index), position))).flat();
  });
}

/**
 * Whether each product is an item. Where products have a secret in common the whole job is one item,
 * since only real shares would recur, and so a challenge for one product would stand out.
 */
function* isSeparable(job: Job, { side }: Hiding): Steps<boolean> {
  return (
    isList(job) && (yield* termsBy(side, job.products.flat())).every((own) => own.length === 1)
  );
}

/** The products with the same public part, all of whose results are 1. */
function neutral(products: readonly Product[], { side }: Hiding): Steps<Product[]> {
  const value = side === 'base' ? 1n : 0n;
  return replaceEach(side, products, (operand) => ({ ...operand, value }));
}

/** The real results of a slot, if all the others are 1. */
function open(slot: readonly bigint[][], position: number): bigint[] {
  if (!slot.every((results, i) => i === position || results.every((result) => result === 1n))) {
    throw new FailedCheck('a challenge failed');
  }
  return slot[position];
}
