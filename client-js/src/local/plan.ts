// From a job's shape to the work that computes it, in three stages: the bases that earn a comb are
// raised, signs are applied, and each product multiplies those powers with its remaining ones.
// Nothing here reads a secret value or a clock, or changes a cache.

import type { Arithmetic } from '../arithmetic/contract.js';
import {
  type Base,
  type Exponent,
  identityOf,
  type Product,
  visibleExponent,
} from '../core/job.js';
import type { Steps } from '../core/steps.js';
import { type CombCache, type CombChoice, CombChooser, KEPT_COMBS } from './comb-choice.js';
import { ITEMS_PER_STEP, longestFirst, type Pass, type Power, ProductPlanner } from './product.js';
import { type Sign, signsCost } from './signs.js';
import { FIRST_ENTRY } from './workspace.js';

export interface Plan {
  readonly products: number;
  /** For the workspace's entries from `FIRST_ENTRY` on. */
  readonly bases: Base[];
  entries: number;
  readonly combs: CombWork[];
  /** Visible bases, each with the powers that it will have had since its comb was last built. */
  readonly demand: [bigint, number][];
  readonly signs: Sign[];
  passes: Pass[];
  /** In the unit of `Costs`. */
  cost: number;
}

interface CombWork extends CombChoice {
  readonly base: number;
  /** The value under which the comb is to be kept. A secret base has none. */
  readonly key: bigint | undefined;
  /** The longest first, each with the entry that gets its result. */
  readonly powers: readonly Power[];
}

/** A term, which each stage rewrites as a power of its own result. */
interface Use {
  entry: number;
  exponent: Exponent;
  isRaised: boolean;
  readonly product: readonly Use[];
}

interface UsedBase {
  readonly base: Base;
  readonly entry: number;
  readonly uses: Use[];
}

const FIRST_POWER = visibleExponent(1n);

export function* planJob(
  arithmetic: Arithmetic,
  cache: CombCache,
  job: readonly Product[],
): Steps<Plan> {
  const plan: Plan = {
    products: job.length,
    bases: [],
    entries: FIRST_ENTRY,
    combs: [],
    demand: [],
    signs: [],
    passes: [],
    cost: 0,
  };
  const planner = new ProductPlanner(arithmetic);
  const { products, bases } = yield* planBases(plan, job);
  yield* planCombs(plan, bases, cache, new CombChooser(arithmetic), planner);
  yield* planSigns(plan, products);
  plan.passes = yield* planner.passesFor(products);

  plan.cost = Math.ceil(plan.bases.length / arithmetic.width) * arithmetic.costs.load;
  plan.cost += signsCost(arithmetic, plan.signs.length);
  for (const stage of [plan.combs, plan.passes]) for (const { cost } of stage) plan.cost += cost;
  return plan;
}

/** Gives each base an entry. Secret ones are told apart by their object, visible ones by value. */
function* planBases(plan: Plan, job: readonly Product[]) {
  const bases = new Map<Base | bigint, UsedBase>();
  const products: Use[][] = [];
  let count = 0;
  for (const terms of job) {
    const product: Use[] = [];
    for (const { base, exponent } of terms) {
      if (exponent.bits === 0) continue;
      const key = identityOf(base);
      const known = bases.get(key) ?? { base, entry: plan.entries++, uses: [] };
      const use = { entry: known.entry, exponent, isRaised: false, product };
      product.push(use);
      if (known.uses.push(use) === 1) {
        bases.set(key, known);
        plan.bases.push(base);
      }
      if (++count % ITEMS_PER_STEP === 0) yield;
    }
    products.push(product);
  }
  return { products, bases: [...bases.values()] };
}

/** Only the most used visible bases may earn a place in the cache, so that a batch cannot flood it. */
function* planCombs(
  plan: Plan,
  bases: UsedBase[],
  cache: CombCache,
  chooser: CombChooser,
  planner: ProductPlanner,
): Steps<void> {
  bases.sort((left, right) => right.uses.length - left.uses.length);
  for (const [rank, { base, entry, uses }] of bases.entries()) {
    if (rank % ITEMS_PER_STEP === ITEMS_PER_STEP - 1) yield;
    const mayBeKept = !base.secret && plan.demand.length < KEPT_COMBS;
    const kept = base.secret ? undefined : cache.combs.get(base.value);
    if (!mayBeKept && !kept && uses.length === 1) continue;

    let costWithout = 0;
    for (const [index, { product, exponent }] of uses.entries()) {
      costWithout += exponent.bits * (yield* planner.costPerBit(product));
      if (index % ITEMS_PER_STEP === ITEMS_PER_STEP - 1) yield;
    }
    const earlier = (mayBeKept && cache.demand.get(base.value)) || 0;
    const exponents = uses.map(({ exponent }) => exponent);
    const choice = chooser.choose(exponents, costWithout, earlier, kept);
    if (mayBeKept)
      plan.demand.push([base.value, choice && !choice.kept ? 0 : earlier + uses.length]);
    if (!choice) continue;

    for (const use of uses) [use.entry, use.isRaised] = [plan.entries++, true];
    const powers = longestFirst(uses.map(({ entry, exponent }) => ({ entry, exponent })));
    plan.combs.push({ ...choice, base: entry, key: mayBeKept ? base.value : undefined, powers });
  }
}

/** A sign is applied to the term's power, if a comb gives that, and else to its base. */
function* planSigns(plan: Plan, products: readonly Use[][]): Steps<void> {
  let count = 0;
  for (const uses of products) {
    for (const use of uses) {
      const { entry, exponent } = use;
      if (exponent.secret ? !exponent.unsigned : exponent.value < 0n) {
        use.entry = plan.entries++;
        plan.signs.push({ source: entry, target: use.entry, exponent });
      }
      if (use.isRaised) use.exponent = FIRST_POWER;
      if (++count % ITEMS_PER_STEP === 0) yield;
    }
  }
}
