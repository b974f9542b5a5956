import { type ArithmeticChoice, chooseArithmetic } from '../arithmetic/choice.js';
import type { Arithmetic, ArithmeticName, Lanes } from '../arithmetic/contract.js';
import type { Calculator } from '../core/calculator.js';
import { hasSecret, type Product } from '../core/job.js';
import type { Report, Steps } from '../core/steps.js';
import { CombCache } from './comb-choice.js';
import { planJob } from './plan.js';
import { Price } from './price.js';
import { follow, multiplyRows } from './stages.js';
import { Workspace } from './workspace.js';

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
