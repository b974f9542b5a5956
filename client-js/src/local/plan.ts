// From a job's shape to the work that computes it, in three stages: the bases that earn a comb are
// raised, signs are applied, and each product multiplies those powers with its remaining ones.
// Nothing here reads a secret value or a clock, or changes a cache.

import type { Arithmetic } from '../arithmetic/contract.js';
import { type Base, type Exponent, type Product, visibleExponent } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import {
  buildCost,
  type CombShape,
  cheapestComb,
  MOST_COMB_BITS,
  powerCost,
  reachOf,
} from './comb.js';
import { type CombCache, KEPT_COMBS, type KeptComb } from './comb-cache.js';
import { longestFirst, type Pass, type Power, ProductPlanner } from './product.js';
import type { Sign } from './signs.js';
import { FIRST_ENTRY } from './workspace.js';

export interface Plan {
  /** The values of the entries from `FIRST_ENTRY` on. */
  readonly bases: readonly bigint[];
  readonly entries: number;
  readonly combs: readonly CombWork[];
  /** The visible bases that had no new comb, each with the powers that it has had since its last. */
  readonly demand: readonly (readonly [bigint, number])[];
  readonly signs: readonly Sign[];
  readonly passes: readonly Pass[];
  /** In the unit of `Costs`. */
  readonly cost: number;
}

export interface CombWork extends CombChoice {
  readonly base: number;
  /** The value under which to keep the comb, if the base is visible. */
  readonly key: bigint | undefined;
  /** The longest first, each with the entry that gets its result. */
  readonly powers: readonly Power[];
}

interface CombChoice {
  readonly shape: CombShape;
  readonly kept: KeptComb | undefined;
  /** Whether any of the exponents is secret. */
  readonly secret: boolean;
  readonly cost: number;
}

/** A term, which each stage rewrites as a power of its own result. */
interface Use {
  entry: number;
  exponent: Exponent;
  readonly product: readonly Use[];
}

interface BaseUses {
  readonly base: Base;
  readonly entry: number;
  readonly uses: Use[];
}

const FIRST_POWER = visibleExponent(1n);
/** Combs are sized in steps, so that one serves exponents of about the same length. */
const BITS_STEP = 32;

export function hasSecret(products: readonly Product[]): boolean {
  return products.some((terms) =>
    terms.some(({ base, exponent }) => base.secret || exponent.secret),
  );
}

export function* planJob(
  arithmetic: Arithmetic,
  cache: CombCache,
  job: readonly Product[],
): Steps<Plan> {
  const { costs, width } = arithmetic;
  const { products, bases } = yield* collectUses(job);
  const planner = new ProductPlanner(arithmetic);
  let entries = FIRST_ENTRY + bases.length;

  const chosen: [BaseUses, CombChoice][] = [];
  const demand: [bigint, number][] = [];
  const chooser = new CombChooser(arithmetic, planner);
  let counted = 0;
  for (const each of [...bases].sort((left, right) => right.uses.length - left.uses.length)) {
    const { base, uses } = each;
    const isCounted = !base.secret && counted++ < KEPT_COMBS;
    const earlier = (isCounted && cache.demand.get(base.value)) || 0;
    const kept = base.secret ? undefined : cache.combs.get(base.value);
    if (!kept && earlier + uses.length < 2 && !isCounted) continue;
    const choice = chooser.choose(uses, earlier, kept);
    if (choice) chosen.push([each, choice]);
    if (isCounted && (!choice || choice.kept)) demand.push([base.value, earlier + uses.length]);
    if (uses.length > 1) yield;
  }

  const raised = new Set<Use>();
  const combs = chosen.map(([{ base, entry, uses }, choice], rank) => {
    for (const use of uses) raised.add(Object.assign(use, { entry: entries++ }));
    const powers = longestFirst(uses.map(({ entry, exponent }) => ({ entry, exponent })));
    const key = base.secret || rank >= KEPT_COMBS ? undefined : base.value;
    return { ...choice, base: entry, key, powers };
  });

  const signs: Sign[] = [];
  for (const uses of products) {
    for (const use of uses) {
      const { entry, exponent } = use;
      if (exponent.secret ? !exponent.unsigned : exponent.value < 0n) {
        use.entry = entries++;
        signs.push({ source: entry, target: use.entry, exponent });
      }
      if (raised.has(use)) use.exponent = FIRST_POWER;
    }
  }

  const passes = yield* planner.passesFor(products);
  const inversion =
    costs.invert + 2 * costs.load + costs.read + 3 * Math.ceil(signs.length / width);
  const rest = Math.ceil(bases.length / width) * costs.load + (signs.length > 0 ? inversion : 0);
  const cost = [...combs, ...passes].reduce((sum, work) => sum + work.cost, rest);
  return {
    bases: bases.map(({ base }) => base.value),
    entries,
    combs,
    demand,
    signs,
    passes,
    cost,
  };
}

/** Secret bases are told apart by their object, and visible ones by their value. */
function* collectUses(job: readonly Product[]): Steps<{ products: Use[][]; bases: BaseUses[] }> {
  const bases = new Map<Base | bigint, BaseUses>();
  const products: Use[][] = [];
  let count = 0;
  for (const terms of job) {
    const product: Use[] = [];
    for (const { base, exponent } of terms) {
      if (exponent.bits === 0) continue;
      const key = base.secret ? base : base.value;
      const known = bases.get(key) ?? { base, entry: FIRST_ENTRY + bases.size, uses: [] };
      const use = { entry: known.entry, exponent, product };
      if (known.uses.push(use) === 1) bases.set(key, known);
      product.push(use);
      if (++count % 512 === 0) yield;
    }
    products.push(product);
  }
  return { products, bases: [...bases.values()] };
}

/** Weighs a new comb against a kept one, and both against leaving the terms in their products. */
class CombChooser {
  private readonly arithmetic: Arithmetic;
  private readonly planner: ProductPlanner;
  private readonly costsPerBit = new Map<readonly Use[], number>();
  private readonly shapes = new Map<string, CombShape>();

  constructor(arithmetic: Arithmetic, planner: ProductPlanner) {
    this.arithmetic = arithmetic;
    this.planner = planner;
  }

  /** A comb is built once it would have paid for itself over these powers and the earlier ones. */
  choose(uses: readonly Use[], earlier: number, kept?: KeptComb): CombChoice | undefined {
    const { arithmetic } = this;
    const longest = uses.reduce((most, { exponent }) => Math.max(most, exponent.bits), 0);
    const secret = uses.some(({ exponent }) => exponent.secret);
    const costBy = (shape: CombShape) =>
      uses.reduce((sum, use) => sum + powerCost(arithmetic, shape, use.exponent.bits, secret), 0);

    let best: CombChoice | undefined;
    let least = uses.reduce((sum, use) => sum + this.costInProduct(use), 0);
    if (kept && reachOf(kept.shape) >= longest) {
      const { shape } = kept;
      const cost = costBy(shape) + (shape.groups << shape.teeth) * arithmetic.costs.move;
      if (cost < least) [best, least] = [{ shape, kept, secret, cost }, cost];
    }

    const repeats = 1 + earlier / uses.length;
    const bits = BITS_STEP * Math.ceil(longest / BITS_STEP);
    if (repeats * least <= bits * arithmetic.costs.square || bits > MOST_COMB_BITS) return best;
    const shape = this.shapeFor(bits, earlier + uses.length, secret);
    const [building, raising] = [buildCost(arithmetic, shape), costBy(shape)];
    if (building + repeats * raising >= repeats * least) return best;
    return { shape, kept: undefined, secret, cost: building + raising };
  }

  private costInProduct({ product, exponent }: Use): number {
    const costPerBit = this.costsPerBit.get(product) ?? this.planner.costPerBit(product);
    this.costsPerBit.set(product, costPerBit);
    return costPerBit * exponent.bits;
  }

  private shapeFor(bits: number, count: number, secret: boolean): CombShape {
    const key = `${bits} ${count} ${secret}`;
    const shape = this.shapes.get(key) ?? cheapestComb(this.arithmetic, bits, count, secret);
    this.shapes.set(key, shape);
    return shape;
  }
}
