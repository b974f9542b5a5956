// Writes formulas out as products: (∏ x^y)^k becomes ∏ x^(y·k), so that no power waits for another,
// and x^y·x^z becomes x^(y+z). A formula that is used twice is written out once, so each link of a
// chain c_i = g^(r_i)·c_(i-1)^(u_i) costs the same.
//
// A long product or chain is as deep as it is long, so nothing here is recursive.

import { type Exponent, type Term, termsBy, visibleExponent } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import { isNumber, type Node } from './formula.js';
import type { Operands, Operation } from './operands.js';
import { requireWithinLimit } from './tree.js';

/** Two lists of terms, whose product is a formula's value. Either may be empty. */
export interface Terms {
  readonly powers: Term[];
  /** The factors and divisors that have no exponent. They never merge, and are never sent. */
  readonly bare: Term[];
}

/** The powers and products that a tree reaches more than once, each with the first place that does. */
type Shared = readonly (readonly [node: Node, place: number])[];

type Combine = (operation: Operation, sources: readonly Exponent[]) => Steps<Exponent>;

/** What the formulas around a part do to it: raise it to a power, and divide by it. */
interface Surroundings {
  readonly outer: Exponent | undefined;
  readonly divides: boolean;
}

export const ONE = visibleExponent(1n);
const MINUS_ONE = visibleExponent(-1n);
const LATE_ONE: Exponent = { ...ONE, late: true };
const PARTS_PER_STEP = 64;

/** The terms of each formula. A handle that stands alone has none. */
export function* writeOut(nodes: readonly Node[], operands: Operands): Steps<Terms[]> {
  const shared = yield* findShared(nodes);
  // A first run only counts. A tree over the limit is so refused before its exponents fill the memory.
  yield* new Writer(operands, keepOnlyLateness).writeAll(nodes, shared, () => {});
  const written: Terms[] = [];
  const writer = new Writer(operands, (operation, sources) => operands.combine(operation, sources));
  yield* writer.writeAll(nodes, shared, (terms) => written.push(terms));
  return written;
}

/** Each comes after all that it is made of. */
function* findShared(nodes: readonly Node[]): Steps<Shared> {
  const firstPlaces = new Map<Node, number>();
  const shared = new Map<Node, number>();
  for (const [place, root] of nodes.entries()) {
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (isNumber(node)) continue;
      const firstPlace = firstPlaces.get(node);
      if (firstPlace === undefined) {
        firstPlaces.set(node, place);
        // The full count comes later. These two are known sooner.
        requireWithinLimit(Math.max(firstPlaces.size, node.bareFactors));
        pending.push(...(node.kind === 'power' ? [node.base] : [node.left, node.right]));
      } else {
        shared.set(node, firstPlace);
      }
      yield;
    }
  }
  return [...shared].sort(([left], [right]) => left.height - right.height);
}

/** Which terms merge depends on nothing else about their exponents. */
function* keepOnlyLateness(_: Operation, sources: readonly Exponent[]): Steps<Exponent> {
  yield;
  return sources.some(({ late }) => late) ? LATE_ONE : ONE;
}

class Writer {
  private readonly operands: Operands;
  private readonly combine: Combine;
  private readonly known = new Map<Node, Terms>();
  /** Each node once, and the merged terms of a shared one at each use. */
  private parts = 0;

  constructor(operands: Operands, combine: Combine) {
    this.operands = operands;
    this.combine = combine;
  }

  *writeAll(nodes: readonly Node[], shared: Shared, take: (terms: Terms) => void): Steps<void> {
    for (const [node, place] of shared) this.known.set(node, yield* this.write(node, place));
    for (const [place, node] of nodes.entries()) {
      take(isNumber(node) ? { powers: [], bare: [] } : yield* this.write(node, place));
      yield;
    }
  }

  /** From left to right. */
  private *write(root: Node, place: number): Steps<Terms> {
    const terms: Terms = { powers: [], bare: [] };
    const pending: [Node, Surroundings][] = [[root, { outer: undefined, divides: false }]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, around] = next;
      const known = this.known.get(node);
      if (known) {
        yield* this.include(terms, known, around);
      } else if (isNumber(node)) {
        const base = this.operands.baseOf(node, place);
        yield* this.include(terms, { powers: [], bare: [{ base, exponent: ONE }] }, around);
      } else if (node.kind === 'power') {
        const inner = yield* this.operands.exponentOf(node.exponent, place);
        pending.push([node.base, { ...around, outer: yield* this.times(inner, around.outer) }]);
        if (this.countPart()) yield;
      } else {
        const divides = around.divides !== node.isQuotient;
        pending.push([node.right, { ...around, divides }], [node.left, around]);
        if (this.countPart()) yield;
      }
    }
    return { powers: yield* this.mergeEqualBases(terms.powers), bare: terms.bare };
  }

  /** Adds the terms of a part to those of the whole. */
  private *include(whole: Terms, part: Terms, { outer, divides }: Surroundings): Steps<void> {
    for (const { base, exponent } of part.powers) {
      const raised = yield* this.times(exponent, outer);
      whole.powers.push({ base, exponent: yield* this.negatedIf(divides, raised) });
      if (this.countPart()) yield;
    }
    for (const { base, exponent } of part.bare) {
      const isDivisor = divides !== (exponent === MINUS_ONE);
      if (outer) whole.powers.push({ base, exponent: yield* this.negatedIf(isDivisor, outer) });
      else whole.bare.push({ base, exponent: isDivisor ? MINUS_ONE : ONE });
      if (this.countPart()) yield;
    }
  }

  /** Early exponents are kept apart from late ones, or they would wait for the vote too. */
  private *mergeEqualBases(terms: Term[]): Steps<Term[]> {
    if (terms.length < 2) return terms;
    const merged: Term[] = [];
    for (const own of yield* termsBy('base', terms)) {
      const exponents = own.map(({ exponent }) => exponent);
      for (const isLate of [false, true]) {
        const summands = exponents.filter(({ late = false }) => late === isLate);
        const exponent = summands.length > 1 ? yield* this.combine('sum', summands) : summands[0];
        if (exponent) merged.push({ base: own[0].base, exponent });
      }
    }
    return merged;
  }

  private *times(exponent: Exponent, factor: Exponent | undefined): Steps<Exponent> {
    return factor ? yield* this.combine('product', [exponent, factor]) : exponent;
  }

  private *negatedIf(isNegated: boolean, exponent: Exponent): Steps<Exponent> {
    return isNegated ? yield* this.combine('negative', [exponent]) : exponent;
  }

  /** Gives whether it is time for a pause. */
  private countPart(): boolean {
    requireWithinLimit(++this.parts);
    return this.parts % PARTS_PER_STEP === 0;
  }
}
