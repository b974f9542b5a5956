// Three ways to turn powers into factors for `Columns`, each with its cost formula. The squarings
// are the same for all, and are left out.

import type { Bank, Costs, Indexes } from '../arithmetic/contract.js';
import { digitAt } from '../arithmetic/digits.js';
import type { Steps } from '../core/steps.js';
import type { Columns } from './columns.js';
import type { Workspace } from './workspace.js';

/** One power for each lane. */
export interface Row {
  /** Entries of the workspace's values. */
  readonly bases: Indexes;
  readonly exponents: readonly Int32Array[];
  /** A public bound on them all. */
  readonly bits: number;
}

export interface Method {
  readonly cost: number;
  /** Requires the longest rows first. */
  include(space: Workspace, columns: Columns, rows: readonly Row[]): Steps<void>;
}

/** What is known of some rows' exponents: nothing, their values, or that all lanes have the same. */
export type Knowledge = 'secret' | 'visible' | 'common';

const MOST_TABLE_BITS = 10;
const MOST_BUCKET_BITS = 14;

/** The method that costs least for `count` rows. Only `subsets` is fit for secret exponents. */
export function cheapestMethod(
  costs: Costs,
  count: number,
  bits: number,
  known: Knowledge,
): Method {
  const methods: Method[] = [];
  for (let window = 1; window <= Math.min(bits, MOST_TABLE_BITS); window++) {
    if (known === 'common') methods.push(slidingVarTime(count, bits, window));
    for (let members = 1; members <= count && members * window <= MOST_TABLE_BITS; members++) {
      methods.push(subsets(costs, count, bits, members, window, known === 'secret'));
    }
  }
  for (let window = 1; known !== 'secret' && window <= MOST_BUCKET_BITS; window++) {
    methods.push(bucketsVarTime(costs, count, bits, window));
  }
  return cheapest(methods);
}

export function cheapest<Option extends { readonly cost: number }>(options: Option[]): Option {
  return options.reduce((best, option) => (option.cost < best.cost ? option : best));
}

/** Fills a bank with the products of all subsets of the generators at its powers of two. */
export function* tabulate(space: Workspace, bank: Bank, generators: number): Steps<void> {
  space.lanes.setOne(bank[0]);
  for (let subset = 3; subset < 1 << generators; subset++) {
    const lowest = subset & -subset;
    if (lowest < subset) space.lanes.multiply(bank[subset], bank[subset - lowest], bank[lowest]);
    if (space.isDue()) yield;
  }
}

/**
 * Takes `members` rows at a time, and `window` bits of each, and looks their product up in a table.
 * With one member these are fixed windows (Handbook of Applied Cryptography, 14.82). With one bit it
 * is the subset-table product, Algorithm 2 of Haenni, Locher and Gailly, "Improving the Performance
 * of Cryptographic Voting Protocols".
 *
 * If `secret`, it leaks only the rows' bounds: tables are scanned, and a zero multiplies by one.
 */
function subsets(
  costs: Costs,
  count: number,
  bits: number,
  members: number,
  window: number,
  secret: boolean,
): Method {
  const groupCost = (rows: number) => {
    const size = 1 << (rows * window);
    const lookup = secret ? size * costs.select : 4 * costs.move;
    return rows === 0 ? 0 : size - rows - 1 + Math.ceil(bits / window) * (1 + lookup);
  };
  return {
    cost: Math.floor(count / members) * groupCost(members) + groupCost(count % members),
    *include(space, columns, rows) {
      const { lanes } = space;
      const bank = space.scratchBank(1 << (members * window));
      const factor = space.take();
      for (let first = 0; first < rows.length; first += members) {
        const group = rows.slice(first, first + members);
        const generators = group.length * window;
        for (let bit = 0; bit < generators; bit++) {
          const [target, half] = [bank[1 << bit], bank[(1 << bit) >> 1]];
          if (bit % window > 0) lanes.multiply(target, half, half);
          else lanes.gatherVarTime(target, space.values, group[bit / window].bases);
        }
        yield* tabulate(space, bank, generators);

        for (let position = 0; position < group[0].bits; position += window) {
          const digits = space.eachLane((lane) => subsetAt(group, lane, position, window));
          if (secret) lanes.select(factor, bank, 1 << generators, digits);
          else if (digits.some((digit) => digit > 0)) space.pickVarTime(factor, bank, digits);
          else continue;
          columns.include(factor, position);
          if (space.isDue()) yield;
        }
      }
      space.giveBack(factor);
    },
  };
}

function subsetAt(group: readonly Row[], lane: number, position: number, window: number): number {
  let subset = 0;
  for (let member = 0; member < group.length; member++) {
    subset |= digitAt(group[member].exponents[lane], position, window) << (member * window);
  }
  return subset;
}

/**
 * Sliding windows (Handbook of Applied Cryptography, 14.85). Requires that every lane whose base is
 * not 1 has the first lane's exponent. Leaks that exponent.
 */
function slidingVarTime(count: number, bits: number, window: number): Method {
  const size = 1 << (window - 1);
  return {
    cost: count * ((size > 1 ? size : 0) + Math.max(bits / (window + 1), 1)),
    *include(space, columns, rows) {
      const { lanes } = space;
      const oddPowers = space.scratchBank(size + 1);
      const square = oddPowers[size];
      for (const { bases, exponents, bits: length } of rows) {
        lanes.gatherVarTime(oddPowers[0], space.values, bases);
        if (size > 1) lanes.multiply(square, oddPowers[0], oddPowers[0]);
        for (let index = 1; index < size; index++) {
          lanes.multiply(oddPowers[index], oddPowers[index - 1], square);
          if (space.isDue()) yield;
        }
        for (let position = 0; position < length; position++) {
          if (digitAt(exponents[0], position, 1) === 0) continue;
          columns.include(oddPowers[digitAt(exponents[0], position, window) >> 1], position);
          position += window - 1;
          if (space.isDue()) yield;
        }
      }
    },
  };
}

/** Pippenger's method: at each position, the bases go into buckets by digit. Leaks the exponents. */
function bucketsVarTime(costs: Costs, count: number, bits: number, window: number): Method {
  const size = 1 << window;
  return {
    cost: Math.ceil(bits / window) * (count + size + 3 * (count + size) * costs.move),
    *include(space, columns, rows) {
      const { lanes, width } = space;
      const buckets = space.scratchTable(width * size);
      const [base, bucket, running] = [space.take(), space.take(), space.take()];
      const bucketsAt = (digits: Indexes) => space.eachLane((lane) => lane * size + digits[lane]);
      const isFilled = new Uint8Array(width * size);

      for (let position = 0; position < rows[0].bits; position += window) {
        const top = (1 << Math.min(window, rows[0].bits - position)) - 1;
        isFilled.fill(0);
        lanes.setOne(bucket);
        for (let digit = 0; digit <= top; digit++) {
          lanes.scatterVarTime(buckets, bucketsAt([digit, digit]), bucket);
        }
        for (const { bases, exponents } of rows) {
          const digits = space.eachLane((lane) => digitAt(exponents[lane], position, window));
          if (digits.every((digit) => digit === 0)) continue;
          const indexes = bucketsAt(digits);
          lanes.gatherVarTime(base, space.values, bases);
          if (indexes.some((index) => isFilled[index])) {
            lanes.gatherVarTime(bucket, buckets, indexes);
            lanes.multiply(base, base, bucket);
          }
          lanes.scatterVarTime(buckets, indexes, base);
          for (const index of indexes) isFilled[index] = 1;
          if (space.isDue()) yield;
        }
        // Bucket d is part of d running products.
        for (let digit = top; digit > 0; digit--) {
          lanes.gatherVarTime(digit < top ? bucket : running, buckets, bucketsAt([digit, digit]));
          if (digit < top) lanes.multiply(running, running, bucket);
          columns.include(running, position);
          if (space.isDue()) yield;
        }
      }
      space.giveBack(base, bucket, running);
    },
  };
}
