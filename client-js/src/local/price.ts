import type { Arithmetic, Lanes } from '../arithmetic/contract.js';
import type { Steps } from '../core/steps.js';
import { Workspace } from './workspace.js';

/** A sample takes at least this long, and ends when the clock has just ticked. */
const SAMPLE_MS = 1;
const SAMPLES = 3;
/** The first samples are of cold code, so a long job takes more, for up to this part of its cost. */
const MORE_SAMPLES = { most: 24, partOfJob: 1 / 50 };
/**
 * Under a coarse clock, one sample is longer than this, and is enough. It counts work at the usual
 * price, since by the clock a sample that was held up looks just as long.
 */
const LONG_SAMPLE_MS = 5;
/** A measurement of more work than this lasts longer in proportion. */
const USUAL_MEASUREMENT_MS = 10;
/** A device's speed varies by the millisecond, so a price rests on the last few measurements. */
const KEPT_SAMPLES = 3 * SAMPLES;
/** An engine optimises code that has run for a while, so the first prices are soon taken again. */
const FIRST_LIFE_MS = 50;
const LONGEST_LIFE_MS = 1000;

/** Even the smallest job may spend so many multiplications on a measurement. */
const LEAST_BUDGET = 512;
/** No job spends more than this, at the usual price. It spans two ticks of a 100 ms clock. */
const MOST_BUDGET_MS = 400;
/** Under a shorter modulus, a multiplication is mostly the call to it. */
const LEAST_PRICED_BITS = 384;

/**
 * What one multiplication takes on this device, timed on public numbers.
 *
 * A clock may tick only every 100 ms, or stand still, and only a long measurement tells which. So a
 * measurement never costs more than half of the job that it is for. A job too short to span two
 * ticks gets the usual price, and its estimate is then wrong by a few ticks at most.
 */
export class Price {
  private readonly arithmetic: Arithmetic;
  private readonly usual: number;
  private samples: number[] = [];
  private expiry = -Infinity;
  private life = FIRST_LIFE_MS;
  /** The budget of the last measurement if the clock gave it no sample, else infinite. */
  private spentInVain = Infinity;

  constructor(arithmetic: Arithmetic) {
    const scale = Math.max(arithmetic.modulusBits, LEAST_PRICED_BITS) / 3072;
    this.arithmetic = arithmetic;
    this.usual = arithmetic.costs.usualMs * scale * scale;
  }

  /** Whether to measure before pricing a job of this cost. */
  isStale(cost: number): boolean {
    return performance.now() >= this.expiry || this.budgetFor(cost) > 2 * this.spentInVain;
  }

  /** The median. The quickest sample would flatter a device that is often held up. */
  get current(): number {
    const sorted = [...this.samples].sort((left, right) => left - right);
    return sorted[sorted.length >> 1] ?? this.usual;
  }

  /** Costs about 4 ms, or up to 25 for a long job, or two ticks of a coarse clock. */
  *measure(lanes: Lanes, cost: number): Steps<void> {
    const space = new Workspace(this.arithmetic, lanes);
    const [product, factor] = [space.take(), space.take()];
    lanes.load(factor, [(5n * this.arithmetic.modulus) / 7n]);
    lanes.copy(product, factor);
    const budget = this.budgetFor(cost);

    function* sample() {
      let [ms, count] = [0, 0];
      while (ms < SAMPLE_MS) {
        if (lanes.spent >= budget) return undefined;
        const start = performance.now();
        for (; !space.isDue(); count++) lanes.multiply(product, product, factor);
        ms += performance.now() - start;
        yield;
      }
      return { count, price: ms / count };
    }

    // The first sample begins between two ticks, so it is dropped.
    yield* sample();
    this.spentInVain = budget;
    for (let count = 0; count < MORE_SAMPLES.most; count++) {
      if (count >= SAMPLES && lanes.spent >= MORE_SAMPLES.partOfJob * cost) break;
      const taken = yield* sample();
      if (!taken) break;
      this.spentInVain = Infinity;
      this.samples = [...this.samples, taken.price].slice(-Math.max(KEPT_SAMPLES, count + 1));
      if (taken.count * this.usual >= LONG_SAMPLE_MS) break;
    }
    const weight = Math.max((lanes.spent * this.usual) / USUAL_MEASUREMENT_MS, 1);
    this.expiry = performance.now() + weight * this.life;
    this.life = Math.min(2 * this.life, LONGEST_LIFE_MS);
  }

  private budgetFor(cost: number): number {
    return Math.max(Math.min(cost / 2, MOST_BUDGET_MS / this.usual), LEAST_BUDGET);
  }
}
