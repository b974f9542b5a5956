import { type ArithmeticChoice, chooseArithmetic } from '../arithmetic/choice.js';
import {
  type Arithmetic,
  type ArithmeticName,
  type Indexes,
  type Lanes,
  NOWHERE,
  type Register,
} from '../arithmetic/contract.js';
import type { Calculator } from '../core/calculator.js';
import { hasSecret, type Product } from '../core/job.js';
import type { Report, Steps } from '../core/steps.js';
import { Comb } from './comb.js';
import { CombCache } from './comb-choice.js';
import { type Plan, planJob } from './plan.js';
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

    function secrecyOf(products: readonly Product[]) {
      const secret = hasSecret(products);
      return { secret, cache: secret ? caches.secret : caches.visible };
    }

    /** Runs steps on lanes of their own. None runs after `close`, when the memory is another's. */
    function* onLanes<T>(
      secret: boolean,
      work: (lanes: Lanes) => Steps<T>,
      onPause?: (lanes: Lanes) => void,
    ): Steps<T> {
      const lanes = arithmetic.open(secret);
      held.add(lanes);
      try {
        for (const steps = work(lanes); !isClosed; yield) {
          const step = steps.next();
          if (step.done) return step.value;
          onPause?.(lanes);
        }
        throw new Error('The calculator is closed.');
      } finally {
        held.delete(lanes);
        lanes.close();
      }
    }

    function* compute(products: readonly Product[], report: Report = () => {}): Steps<bigint[]> {
      const { secret, cache } = secrecyOf(products);
      const plan = yield* planJob(arithmetic, cache, products);
      const results = yield* onLanes(
        secret,
        (lanes) => follow(plan, new Workspace(arithmetic, lanes, plan.entries), cache, secret),
        ({ spent }) => spent < plan.cost && report(spent / plan.cost),
      );
      report(1);
      return results;
    }

    return {
      modulus: arithmetic.modulus,
      compute,
      multiply: (rows) =>
        onLanes(true, (lanes) => multiplyRows(new Workspace(arithmetic, lanes), rows)),
      *estimate(products) {
        const { cost } = yield* planJob(arithmetic, secrecyOf(products).cache, products);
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

function* follow(plan: Plan, space: Workspace, cache: CombCache, secret: boolean): Steps<bigint[]> {
  const { lanes, width } = space;
  const register = space.take();
  for (let first = 0; first < plan.bases.length; first += width) {
    const values = plan.bases.slice(first, first + width).map(({ value }) => value);
    const entries = space.eachLane((lane) =>
      lane < values.length ? FIRST_ENTRY + first + lane : NOWHERE,
    );
    lanes.load(register, values);
    lanes.scatterVarTime(space.values, entries, register);
    if (space.isDue()) yield;
  }

  for (const { base, key, shape, kept, powers, isScanned } of plan.combs) {
    const comb = new Comb(space, shape);
    yield* kept ? comb.restore(kept.groups, powers[0].exponent.bits) : comb.build(base);
    if (key !== undefined) cache.combs.set(key, kept ?? { shape, groups: yield* comb.save() });
    for (let first = 0; first < powers.length; first += width) {
      yield* comb.raise(powers.slice(first, first + width), isScanned);
    }
  }

  for (const [key, count] of plan.demand) cache.demand.set(key, count);

  if (plan.signs.length > 0) yield* applySigns(space, plan.signs, secret);

  const results = new Array<bigint>(plan.products).fill(0n);
  for (const pass of plan.passes) {
    yield* computePass(space, pass, register);
    readInto(results, pass.products, space, register);
    if (space.isDue()) yield;
  }
  return results;
}

/** Leaks the rows' lengths. */
function* multiplyRows(space: Workspace, rows: readonly (readonly bigint[])[]): Steps<bigint[]> {
  const { lanes, width, modulus } = space;
  const [product, factor] = [space.take(), space.take()];
  const results = rows.map((row) => row[0] ?? 1n % modulus);
  const longer = [...rows.keys()].filter((index) => rows[index].length > 1);
  for (let first = 0; first < longer.length; first += width) {
    const indexes = longer.slice(first, first + width);
    for (let at = 0; indexes.some((index) => at < rows[index].length); at++) {
      lanes.load(
        at === 0 ? product : factor,
        indexes.map((index) => rows[index][at] ?? 1n),
      );
      if (at > 0) lanes.multiply(product, product, factor);
      if (space.isDue()) yield;
    }
    readInto(results, indexes, space, product);
  }
  return results;
}

function readInto(results: bigint[], indexes: Indexes, space: Workspace, source: Register): void {
  const values = space.lanes.read(source, indexes.length);
  for (let lane = 0; lane < indexes.length; lane++) results[indexes[lane]] = values[lane];
}
