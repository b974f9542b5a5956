// From a tree's formulas to the products of a job, and from their results back to its values.
//
// The products' shape is public. It follows from the visible values, from which handle stands where,
// and from the bounds. No secret's value has a say in it, and neither has the order in which the
// handles were made.

import type { Calculator } from '../core/calculator.js';
import { conceal, type Product, secretBase, type Term, termsBy, visibleBase } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import { isNumber, type Node } from './formula.js';
import type { Operands } from './operands.js';
import { ONE, writeOut } from './terms.js';

/** For each formula, two products whose results multiply to its value. Either may be empty. */
export interface Flat {
  readonly powers: readonly Product[];
  /** The factors and divisors that have no exponent. They are never sent. */
  readonly bare: readonly Product[];
}

/** A handle that stands alone has two empty products, and `operands.withHandles` gives its value. */
export function* flatten(
  nodes: readonly Node[],
  operands: Operands,
  calculator: Calculator,
): Steps<Flat> {
  const [powers, bare]: Product[][] = [[], []];
  for (const [place, terms] of (yield* writeOut(nodes, operands)).entries()) {
    const node = nodes[place];
    if (isNumber(node)) operands.addLeaf(node, place);
    powers.push(yield* mergeEqualExponents(terms.powers, operands, calculator));
    bare.push(terms.bare);
    yield;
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

/**
 * The visible bases of one exponent are multiplied into one, and so are its `later` bases. Other
 * secret bases stay apart: their product would need a mask that the caller has not prepared.
 */
function* mergeEqualExponents(
  terms: Product,
  operands: Operands,
  calculator: Calculator,
): Steps<Product> {
  const merged: Term[] = [];
  for (const own of yield* termsBy('exponent', terms)) {
    const { exponent } = own[0];
    const bases = own.map(({ base }) => base);
    const values = bases.filter(({ secret }) => !secret).map(({ value }) => value);
    if (values.length > 0) {
      const [value] = values.length > 1 ? yield* calculator.multiply([values]) : values;
      merged.push({ base: visibleBase(value), exponent });
    }
    for (const base of bases) if (base.secret && !base.late) merged.push({ base, exponent });
    const lateBases = bases.filter(({ late }) => late);
    if (lateBases.length > 0) merged.push({ base: operands.productOfLate(lateBases), exponent });
  }
  return merged;
}
