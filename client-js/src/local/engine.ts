import { type ArithmeticChoice, chooseArithmetic } from '../arithmetic/choice.js';
import {
  type Arithmetic,
  type ArithmeticName,
  KernelFailure,
  type Lanes,
} from '../arithmetic/contract.js';
import type { Calculator } from '../core/calculator.js';
import { hasSecret, type Product } from '../core/job.js';
import type { Report, Steps } from '../core/steps.js';
import { CombCache } from './comb-choice.js';
import { planJob } from './plan.js';
import { Price } from './price.js';
import { follow, multiplyRows } from './stages.js';
import { Workspace } from './workspace.js';

/** An arithmetic, with all that an engine has learnt on it. If it fails, all of that goes too. */
class Equipment {
  readonly arithmetic: Arithmetic;
  readonly price: Price;
  /** Lanes for secrets may hold residues in a form of their own. */
  private readonly caches = { secret: new CombCache(), visible: new CombCache() };

  constructor(arithmetic: Arithmetic) {
    this.arithmetic = arithmetic;
    this.price = new Price(arithmetic);
  }

  cacheFor(secret: boolean): CombCache {
    return secret ? this.caches.secret : this.caches.visible;
  }
}

/**
 * Computes in this thread, under one modulus from 1 up. Between calls it holds only the combs of
 * visible bases and the price of a multiplication, so it may be dropped at any time.
 *
 * It does not trust a kernel. No result, error or comb comes out of a computation until the kernel
 * has given known answers after it. If the kernel fails, the next arithmetic does the work again.
 *
 * For every value of the operands that are marked secret, it gives its arithmetic the same steps.
 * Leaks a job's shape, and whether a base with a negative exponent has no inverse.
 */
export class LocalEngine {
  private readonly choice: ArithmeticChoice;
  private equipment: Equipment;

  constructor(modulus: bigint, choice: ArithmeticChoice = 'auto') {
    this.choice = choice;
    this.equipment = new Equipment(chooseArithmetic(modulus, choice));
  }

  /** The arithmetic that is now in use. */
  get arithmetic(): ArithmeticName {
    return this.equipment.arithmetic.name;
  }

  /** A calculator for one call. Closing it wipes and frees whatever its unfinished steps hold. */
  open(): Calculator & { close(): void } {
    const held = new Set<Lanes>();
    let isClosed = false;

    /** Runs steps on lanes of their own. None runs after `close`, when the memory is another's. */
    function* onLanes<T>(
      lanes: Lanes,
      work: (lanes: Lanes) => Steps<T>,
      onPause?: (lanes: Lanes) => void,
    ): Steps<T> {
      held.add(lanes);
      try {
        for (const steps = confirmed(lanes, work); !isClosed; yield) {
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

    function* compute(equipment: Equipment, products: readonly Product[], report?: Report) {
      const { arithmetic } = equipment;
      const secret = hasSecret(products);
      const cache = equipment.cacheFor(secret);
      const plan = yield* planJob(arithmetic, cache, products);
      const { results, combs } = yield* onLanes(
        arithmetic.open(secret),
        (lanes) => follow(plan, new Workspace(arithmetic, lanes, plan.entries), secret),
        ({ spent }) => spent < plan.cost && report?.(spent / plan.cost),
      );
      for (const [base, comb] of combs) cache.combs.set(base, comb);
      for (const [base, count] of plan.demand) cache.demand.set(base, count);
      report?.(1);
      return results;
    }

    function multiply({ arithmetic }: Equipment, rows: readonly (readonly bigint[])[]) {
      return onLanes(arithmetic.open(true), (lanes) =>
        multiplyRows(new Workspace(arithmetic, lanes), rows),
      );
    }

    function* estimate(equipment: Equipment, products: readonly Product[]) {
      const { arithmetic, price } = equipment;
      const { cost } = yield* planJob(
        arithmetic,
        equipment.cacheFor(hasSecret(products)),
        products,
      );
      if (price.isStale(cost)) {
        yield* onLanes(arithmetic.open(true), (lanes) => price.measure(lanes, cost));
      }
      return cost * price.current;
    }

    return {
      modulus: this.equipment.arithmetic.modulus,
      compute: (products, report) => this.untilSound((on) => compute(on, products, report)),
      multiply: (rows) => this.untilSound((on) => multiply(on, rows)),
      estimate: (products) => this.untilSound((on) => estimate(on, products)),
      close() {
        isClosed = true;
        for (const lanes of held) lanes.close();
      },
    };
  }

  /** Starts the work over whenever a kernel fails. Under 'wasm', throws once no kernel is left. */
  private *untilSound<T>(work: (equipment: Equipment) => Steps<T>): Steps<T> {
    for (;;) {
      const { equipment } = this;
      try {
        return yield* work(equipment);
      } catch (error) {
        if (!(error instanceof KernelFailure)) throw error;
      }
      // Another computation may have met the same failure, and have moved on already.
      if (this.equipment === equipment) {
        this.equipment = new Equipment(chooseArithmetic(equipment.arithmetic.modulus, this.choice));
      }
    }
  }
}

/** An error is confirmed too, since "a base has no inverse" is also a result of the arithmetic. */
function* confirmed<T>(lanes: Lanes, work: (lanes: Lanes) => Steps<T>): Steps<T> {
  try {
    return yield* work(lanes);
  } finally {
    lanes.confirm();
  }
}
