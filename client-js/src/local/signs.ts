import { type Arithmetic, NOWHERE, type Register } from '../arithmetic/contract.js';
import { inverseVarTime, noInverse } from '../arithmetic/euclid.js';
import type { Exponent } from '../core/job.js';
import { secureRandom } from '../core/random.js';
import type { Steps } from '../core/steps.js';
import { ONE, type Workspace } from './workspace.js';

/** Entry `target` is to be entry `source`, or its inverse if the exponent is negative. */
export interface Sign {
  readonly source: number;
  readonly target: number;
  readonly exponent: Exponent;
}

export function signsCost({ costs, width }: Arithmetic, count: number): number {
  const inversion = costs.invert + 2 * costs.load + costs.read + 3;
  return count === 0 ? 0 : inversion + Math.ceil(count / width) * (3 + 12 * costs.move);
}

/**
 * Applies signs by Montgomery's trick, in each lane. A value whose exponent is not negative enters
 * the trick as 1, since it need not have an inverse. The targets must be entries of their own.
 *
 * Cost: one inversion, and three multiplications for each row, whatever the signs are.
 * Leaks whether all inverses exist, and unless `secret`, their product.
 */
export function* applySigns(
  space: Workspace,
  signs: readonly Sign[],
  secret: boolean,
): Steps<void> {
  const { lanes, values, width } = space;
  const [running, factor] = [space.take(), space.take()];
  const choices = space.scratchBank(2);
  const rowAt = (first: number) => {
    const row = signs.slice(first, first + width);
    return {
      sources: space.eachLane((lane) => row[lane]?.source ?? ONE),
      targets: space.eachLane((lane) => row[lane]?.target ?? NOWHERE),
      negative: space.eachLane((lane) =>
        row[lane] ? space.digitsOf(row[lane].exponent).negative : 0,
      ),
    };
  };
  const selectFactor = ({ sources, negative }: ReturnType<typeof rowAt>) => {
    lanes.setOne(choices[0]);
    lanes.gatherVarTime(choices[1], values, sources);
    lanes.select(factor, choices, 2, negative);
  };

  // Until the way back, each target holds the product of the factors before it.
  const rows = [];
  lanes.setOne(running);
  for (let first = 0; first < signs.length; first += width) {
    const row = rowAt(first);
    rows.push(row);
    lanes.scatterVarTime(values, row.targets, running);
    selectFactor(row);
    lanes.multiply(running, running, factor);
    if (space.isDue() || rows.length % 16 === 0) yield;
  }

  yield;
  invert(space, running, secret);
  yield;

  for (const row of rows.reverse()) {
    selectFactor(row);
    lanes.copy(choices[0], choices[1]);
    lanes.gatherVarTime(
      choices[1],
      values,
      row.targets.map((target) => Math.max(target, ONE)),
    );
    lanes.multiply(choices[1], choices[1], running);
    lanes.multiply(running, running, factor);
    lanes.select(factor, choices, 2, row.negative);
    lanes.scatterVarTime(values, row.targets, factor);
    if (space.isDue()) yield;
  }
  space.giveBack(running, factor);
}

/**
 * Inverts all lanes at once, as x·y gives 1/x = y/(x·y). A secret is inverted as r/(x·r), so that
 * Euclid's algorithm runs on a uniform number.
 */
function invert(space: Workspace, target: Register, secret: boolean): void {
  const { lanes, modulus } = space;
  const [cofactor, product] = [space.take(), space.take()];
  const everyLane = (value: bigint) => Array<bigint>(space.width).fill(value);
  for (const random = secureRandom(); ; ) {
    const mask = (secret ? 1n + random.below(modulus) : 1n) % modulus;
    lanes.load(cofactor, everyLane(mask));
    if (space.width === 2) {
      space.exchangeLanes(product, target);
      lanes.multiply(cofactor, cofactor, product);
    }
    lanes.multiply(product, target, cofactor);
    const inverse = inverseVarTime(lanes.read(product, 1)[0], modulus);
    if (inverse !== undefined) {
      lanes.load(product, everyLane(inverse));
      lanes.multiply(target, product, cofactor);
      space.giveBack(cofactor, product);
      return;
    }
    // Either a value has no inverse, or the mask has none and another is drawn.
    if (inverseVarTime(mask, modulus) !== undefined) throw noInverse();
  }
}
