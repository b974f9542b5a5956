// Which bases earn a comb, and which combs an engine keeps.

import type { Arithmetic, Saved } from '../arithmetic/contract.js';
import type { Exponent } from '../core/job.js';
import { Lru } from '../core/lru.js';
import { buildCost, type CombShape, cheapestComb, powerCost, reachOf } from './comb.js';

export const KEPT_COMBS = 8;
const COUNTED_BASES = 64;
/** Combs are sized in steps, so that one serves exponents of about the same length. */
const BITS_STEP = 32;
/** Beyond this, exponents are rare, and a comb's columns would take too much memory. */
const MOST_BITS = 1 << 15;

export interface KeptComb {
  readonly shape: CombShape;
  readonly groups: readonly Saved[];
}

/**
 * What an engine remembers of visible bases, by value. It leaks which bases come again, so a
 * secret one never enters it. All of it is ordinary memory, which goes when the engine does.
 */
export class CombCache {
  readonly combs = new Lru<bigint, KeptComb>(KEPT_COMBS);
  /** How many powers a base has had since its comb was last built. They help to earn the next. */
  readonly demand = new Lru<bigint, number>(COUNTED_BASES);
}

export interface CombChoice {
  readonly shape: CombShape;
  readonly kept?: KeptComb;
  /** Whether any of the exponents is secret. */
  readonly isScanned: boolean;
  readonly cost: number;
}

export class CombChooser {
  private readonly arithmetic: Arithmetic;
  private readonly shapes = new Map<string, CombShape>();

  constructor(arithmetic: Arithmetic) {
    this.arithmetic = arithmetic;
  }

  /**
   * The kept comb or a new one, if that beats the cost of a base's powers without. A comb is built
   * once it would have paid for itself over these powers and the `earlier` ones.
   */
  choose(
    exponents: readonly Exponent[],
    costWithout: number,
    earlier: number,
    kept?: KeptComb,
  ): CombChoice | undefined {
    const { arithmetic } = this;
    const longest = exponents.reduce((most, { bits }) => Math.max(most, bits), 0);
    const isScanned = exponents.some(({ secret }) => secret);
    const costBy = (shape: CombShape) =>
      exponents.reduce((sum, { bits }) => sum + powerCost(arithmetic, shape, bits, isScanned), 0);

    let best: CombChoice | undefined;
    if (kept && reachOf(kept.shape) >= longest) {
      const { shape } = kept;
      const cost = costBy(shape) + (shape.groups << shape.teeth) * arithmetic.costs.move;
      if (cost < costWithout) best = { shape, kept, isScanned, cost };
    }

    const repeats = 1 + earlier / exponents.length;
    const toBeat = repeats * (best?.cost ?? costWithout);
    const bits = BITS_STEP * Math.ceil(longest / BITS_STEP);
    if (toBeat <= bits * arithmetic.costs.square || bits > MOST_BITS) return best;
    const count = earlier + exponents.length;
    const key = `${bits} ${count} ${isScanned}`;
    const shape = this.shapes.get(key) ?? cheapestComb(arithmetic, bits, count, isScanned);
    this.shapes.set(key, shape);
    const [building, raising] = [buildCost(arithmetic, shape), costBy(shape)];
    return building + repeats * raising < toBeat
      ? { shape, isScanned, cost: building + raising }
      : best;
  }
}
