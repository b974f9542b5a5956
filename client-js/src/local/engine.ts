import { type ArithmeticChoice, chooseArithmetic } from '../arithmetic/choice.js';
import {
  type Arithmetic,
  type ArithmeticName,
  type Lanes,
  NOWHERE,
} from '../arithmetic/contract.js';
import type { Calculator } from '../core/calculator.js';
import { type Product, secretBase, visibleExponent } from '../core/job.js';
import type { Report, Steps } from '../core/steps.js';
import { Comb } from './comb.js';
import { CombCache } from './comb-cache.js';
import { hasSecret, type Plan, planJob } from './plan.js';
import { Price } from './price.js';
import { computePass } from './product.js';
import { applySigns } from './signs.js';
import { FIRST_ENTRY, Workspace } from './workspace.js';

/**
 * Computes in this thread, under one modulus from 1 up. Between calls it holds only the combs of
 * visible bases and the price of a multiplication, so it may be dropped at any time.
 *
 * For every value of the operands that are marked secret, it gives its arithmetic the same steps.
 * Leaks a job's shape, and whether a base with a negative exponent has no inverse.
 */
export class LocalEngine {
  readonly arithmetic: ArithmeticName;
  private readonly chosen: Arithmetic;
  private readonly price: Price;
  /** Lanes for secrets may hold residues in a form of their own. */
  private readonly caches = { secret: new CombCache(), visible: new CombCache() };

  constructor(modulus: bigint, choice: ArithmeticChoice = 'auto') {
    this.chosen = chooseArithmetic(modulus, choice);
    this.arithmetic = this.chosen.name;
    this.price = new Price(this.chosen);
  }

  /** A calculator for one call. Closing it wipes and frees whatever its unfinished steps hold. */
  open(): Calculator & { close(): void } {
    const { chosen: arithmetic, price, caches } = this;
    const held = new Set<Lanes>();
    let isClosed = false;
    const cacheFor = (secret: boolean) => (secret ? caches.secret : caches.visible);

    /** Runs steps on lanes of their own. None runs after `close`, when the memory is another's. */
    function* onLanes<T>(secret: boolean, work: (lanes: Lanes) => Steps<T>): Steps<T> {
      if (isClosed) throw new Error('The calculator is closed.');
      const lanes = arithmetic.open(secret);
      held.add(lanes);
      try {
        for (const steps = work(lanes); !isClosed; yield) {
          const step = steps.next();
          if (step.done) return step.value;
        }
        throw new Error('The calculator is closed.');
      } finally {
        held.delete(lanes);
        lanes.close();
      }
    }

    function* compute(products: readonly Product[], report?: Report): Steps<bigint[]> {
      const secret = hasSecret(products);
      const plan = yield* planJob(arithmetic, cacheFor(secret), products);
      const results = yield* onLanes(secret, function* (lanes) {
        const space = new Workspace(arithmetic, lanes, plan.entries);
        for (const steps = follow(plan, space, arithmetic.modulus, cacheFor(secret), secret); ; ) {
          const step = steps.next();
          if (step.done) return step.value;
          yield;
          if (lanes.spent < plan.cost) report?.(lanes.spent / plan.cost);
        }
      });
      report?.(1);
      return results;
    }

    return {
      modulus: arithmetic.modulus,
      compute,
      multiply(rows) {
        const exponent = visibleExponent(1n);
        return compute(
          rows.map((row) => row.map((value) => ({ base: secretBase(value), exponent }))),
        );
      },
      *estimate(products) {
        const { cost } = yield* planJob(arithmetic, cacheFor(hasSecret(products)), products);
        if (price.isStale()) yield* onLanes(true, (lanes) => price.measure(lanes));
        return cost * price.current;
      },
      close() {
        isClosed = true;
        for (const lanes of held) lanes.close();
      },
    };
  }
}

function* follow(
  plan: Plan,
  space: Workspace,
  modulus: bigint,
  cache: CombCache,
  secret: boolean,
): Steps<bigint[]> {
  const { lanes, width } = space;
  const register = space.take();
  for (let first = 0; first < plan.bases.length; first += width) {
    const values = plan.bases.slice(first, first + width);
    const entries = space.eachLane((lane) =>
      lane < values.length ? FIRST_ENTRY + first + lane : NOWHERE,
    );
    lanes.load(register, values);
    lanes.scatterVarTime(space.values, entries, register);
    if (space.isDue()) yield;
  }

  for (const [key, count] of plan.demand) cache.demand.set(key, count);
  for (const { base, key, shape, kept, powers, secret: isScanned } of plan.combs) {
    const comb = new Comb(space, shape);
    yield* kept ? comb.restore(kept.groups, powers[0].exponent.bits) : comb.build(base);
    if (key !== undefined) {
      cache.combs.set(key, kept ?? { shape, groups: yield* comb.save() });
      if (!kept) cache.demand.set(key, 0);
    }
    for (let first = 0; first < powers.length; first += width) {
      yield* comb.raise(powers.slice(first, first + width), isScanned);
    }
  }

  if (plan.signs.length > 0) yield* applySigns(space, modulus, plan.signs, secret);

  const results = plan.passes.flatMap(({ products }) => products.map(() => 0n));
  for (const pass of plan.passes) {
    yield* computePass(space, pass, register);
    for (const [lane, value] of lanes.read(register, pass.products.length).entries()) {
      results[pass.products[lane]] = value;
    }
    if (space.isDue()) yield;
  }
  return results;
}
