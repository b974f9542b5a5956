// Writes formulas out as products: (∏ x^y)^k becomes ∏ x^(y·k), so that no power waits for another.
//
// Their shape is public. It follows from the visible values, from which handle stands where, and
// from the bounds. No secret's value has a say in it, and neither has the order in which the
// handles were made.

import type { Calculator } from '../core/calculator.js';
import {
  conceal,
  type Exponent,
  type Product,
  secretBase,
  type Term,
  termsBy,
  visibleBase,
  visibleExponent,
} from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Node } from './formula.js';
import type { Operands } from './operands.js';
import type { Leaf } from './tree.js';

/** For each formula, two products whose results multiply to its value. Either may be empty. */
export interface Flat {
  readonly powers: readonly Product[];
  /** The factors and divisors that have no exponent. They are never sent. */
  readonly bare: readonly Product[];
}

export const ONE = visibleExponent(1n);

export function* flatten(
  leaves: readonly Leaf[],
  operands: Operands,
  calculator: Calculator,
): Steps<Flat> {
  const [powers, bare]: Product[][] = [[], []];
  for (const leaf of leaves) {
    const written = yield* writeOut(leaf, operands);
    powers.push(yield* mergeVisible(written.powers, calculator));
    bare.push(written.bare);
  }
  return { powers, bare };
}

/** Multiplies each value by its factors, in this thread. */
export function* timesFactors(
  values: readonly bigint[],
  factors: readonly Product[],
  calculator: Calculator,
): Steps<bigint[]> {
  const places = [...factors.keys()].filter((place) => factors[place].length > 0);
  const products = places.map((i) => [
    { base: secretBase(values[i]), exponent: ONE },
    ...factors[i],
  ]);
  const results = yield* calculator.compute(yield* conceal('base', products));
  const all = [...values];
  for (const [index, place] of places.entries()) all[place] = results[index];
  return all;
}

/** From left to right. It keeps its own stack, since a long product is as deep as it is long. */
function* writeOut({ node, path }: Leaf, operands: Operands) {
  const [powers, bare]: Term[][] = [[], []];
  const pending: [Node, outer: Exponent | undefined, divides: boolean][] = [
    [node, undefined, false],
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [part, outer, divides] = next;
    if (part.kind === 'product') {
      pending.push([part.right, outer, divides !== part.isQuotient], [part.left, outer, divides]);
    } else if (part.kind === 'power') {
      const inner = yield* operands.exponentOf(part.exponent, path);
      pending.push([part.base, outer ? yield* operands.productOf(inner, outer) : inner, divides]);
    } else {
      const exponent = divides ? yield* operands.negativeOf(outer ?? ONE) : (outer ?? ONE);
      (outer ? powers : bare).push({ base: operands.baseOf(part, path), exponent });
    }
    yield;
  }
  return { powers, bare };
}

/** The visible bases of one exponent are multiplied into one. */
function* mergeVisible(terms: Product, calculator: Calculator): Steps<Product> {
  const merged: Product[] = [];
  for (const own of yield* termsBy('exponent', terms)) {
    const values = own.filter(({ base }) => !base.secret).map(({ base }) => base.value);
    if (values.length > 0) {
      const [value] = values.length > 1 ? yield* calculator.multiply([values]) : values;
      merged.push([{ base: visibleBase(value), exponent: own[0].exponent }]);
    }
    merged.push(own.filter(({ base }) => base.secret));
  }
  return merged.flat();
}
