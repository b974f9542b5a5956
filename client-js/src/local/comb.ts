// The Lim-Lee comb, as Algorithm 3.2 of Haenni, Locher and Gailly: the exponent is cut into
// pieces, the base is raised to each piece's weight, and those powers' subsets are tabulated.

import { type Arithmetic, NOWHERE, type Saved, type Table } from '../arithmetic/contract.js';
import { digitAt } from '../arithmetic/digits.js';
import type { Steps } from '../core/steps.js';
import { Columns } from './columns.js';
import { cheapest, tabulate } from './methods.js';
import type { Power } from './product.js';
import type { Workspace } from './workspace.js';

const MOST_TEETH = 13;
const MOST_GROUPS = 64;

export interface CombShape {
  /** A multiple of the number of lanes. */
  readonly pieceBits: number;
  /** The pieces in a group. Each group has a table of 2^teeth entries. */
  readonly teeth: number;
  readonly groups: number;
}

/** The longest exponent that a comb serves. */
export function reachOf({ pieceBits, teeth, groups }: CombShape): number {
  return pieceBits * teeth * groups;
}

/** The cost of one power of so many bits, which has one lane's share of each multiplication. */
export function powerCost(
  { costs, width }: Arithmetic,
  { pieceBits, teeth }: CombShape,
  bits: number,
  secret: boolean,
): number {
  const columns = Math.min(pieceBits, bits);
  const lookup = secret ? (1 << teeth) * costs.scan : costs.move;
  const factors = columns * Math.ceil(bits / (pieceBits * teeth));
  return ((columns - 1) * costs.square + factors * (1 + lookup)) / width;
}

export function buildCost({ costs, width }: Arithmetic, shape: CombShape): number {
  const size = 1 << shape.teeth;
  const tables = Math.ceil(shape.groups / width) * (size - shape.teeth - 1 + size * costs.move);
  return (reachOf(shape) - shape.pieceBits) * costs.square + tables;
}

/** The shape that costs least for `count` powers, its tables included. */
export function cheapestComb(arithmetic: Arithmetic, bits: number, count: number, secret: boolean) {
  const { width } = arithmetic;
  const mostEntries = arithmetic.mostEntries[secret ? 'scanned' : 'gathered'];
  const options: { shape: CombShape; cost: number }[] = [];
  for (let teeth = 1; teeth <= MOST_TEETH; teeth++) {
    // More groups cost tables and save squarings. The two balance about here, but for rounding.
    const balance = Math.ceil(Math.sqrt((count * bits) / (teeth << teeth)));
    const top = Math.min(balance + 1, MOST_GROUPS, mostEntries >> teeth);
    for (let most = Math.max(top - 3, 1); most <= top; most++) {
      const pieceBits = width * Math.ceil(bits / (teeth * most * width));
      const shape = { pieceBits, teeth, groups: Math.ceil(bits / (teeth * pieceBits)) };
      const cost =
        buildCost(arithmetic, shape) + count * powerCost(arithmetic, shape, bits, secret);
      options.push({ shape, cost });
    }
  }
  return cheapest(options).shape;
}

/** A comb's tables, in the workspace's scratch table. */
export class Comb {
  private readonly space: Workspace;
  private readonly shape: CombShape;
  private readonly size: number;
  private readonly table: Table;

  constructor(space: Workspace, shape: CombShape) {
    this.space = space;
    this.shape = shape;
    this.size = 1 << shape.teeth;
    this.table = space.scratchTable(shape.groups * this.size);
  }

  /** Tabulates the base in an entry of the workspace's values, a group in each lane. */
  *build(base: number): Steps<void> {
    const { space, table, size } = this;
    const { pieceBits, teeth, groups } = this.shape;
    const { lanes } = space;
    const power = space.take();
    lanes.gatherVarTime(power, space.values, [base, base]);
    for (let piece = 0; piece < groups * teeth; piece++) {
      if (piece > 0) yield* space.square(power, pieceBits);
      const entry = Math.floor(piece / teeth) * size + (1 << (piece % teeth));
      lanes.scatterVarTime(table, [entry, NOWHERE], power);
    }
    space.giveBack(power);

    const bank = space.scratchBank(size);
    for (let group = 0; group < groups; group += space.width) {
      const entries = (subset: number) =>
        space.eachLane((lane) => Math.min(group + lane, groups - 1) * size + subset);
      for (let single = 1; single < size; single *= 2) {
        lanes.gatherVarTime(bank[single], table, entries(single));
      }
      yield* tabulate(space, bank, teeth);
      for (let subset = 0; subset < size; subset++) {
        lanes.scatterVarTime(table, entries(subset), bank[subset]);
        if (space.isDue()) yield;
      }
    }
  }

  *save(): Steps<Saved[]> {
    const saved: Saved[] = [];
    for (let group = 0; group < this.shape.groups; group++) {
      saved.push(this.space.lanes.save(this.table, group * this.size, this.size));
      if (this.space.isDue()) yield;
    }
    return saved;
  }

  /** Brings back the groups that exponents of so many bits need. */
  *restore(saved: readonly Saved[], bits: number): Steps<void> {
    for (let group = 0; group * this.shape.teeth * this.shape.pieceBits < bits; group++) {
      this.space.lanes.restore(this.table, group * this.size, saved[group]);
      if (this.space.isDue()) yield;
    }
  }

  /**
   * Writes base^|exponent| to the entry of each power: one for each lane, the longest first, or a
   * single one, whose pieces two lanes then share. If `secret`, it leaks only the shape and bounds.
   */
  *raise(powers: readonly Power[], secret: boolean): Steps<void> {
    const { space, table, size } = this;
    const { pieceBits, teeth } = this.shape;
    const { lanes } = space;
    const { bits } = powers[0].exponent;
    const exponents = powers.map(({ exponent }) => space.digitsOf(exponent).magnitude);
    const isShared = powers.length < space.width;
    const span = isShared ? pieceBits / 2 : pieceBits;
    const digitOf = (lane: number, position: number) =>
      isShared
        ? digitAt(exponents[0], position + lane * span, teeth, pieceBits)
        : digitAt(exponents[lane], position, teeth, pieceBits);

    const columns = new Columns(space);
    const [factor, result] = [space.take(), space.take()];
    for (let first = 0, low = 0; low < bits; first += size, low += teeth * pieceBits) {
      for (let column = 0; column < Math.min(span, bits - low); column++) {
        const digits = space.eachLane((lane) => digitOf(lane, low + column));
        if (secret) lanes.scan(factor, table, first, size, digits);
        else
          lanes.gatherVarTime(
            factor,
            table,
            digits.map((digit) => first + digit),
          );
        columns.include(factor, column);
        if (space.isDue()) yield;
      }
    }
    yield* columns.collapse(result);
    if (isShared && bits > span) {
      space.exchangeLanes(factor, result);
      yield* space.square(factor, span);
      lanes.multiply(result, result, factor);
    }
    const entries = space.eachLane((lane) => powers[lane]?.entry ?? NOWHERE);
    lanes.scatterVarTime(space.values, entries, result);
    space.giveBack(factor, result);
  }
}
