import type { Arithmetic, Lanes } from '../arithmetic/contract.js';
import type { Steps } from '../core/steps.js';
import { Workspace } from './workspace.js';

/** Some browsers' clocks tick once a millisecond. */
const SAMPLE_MS = 1;
const SAMPLES = 3;
/** A device's speed varies by the millisecond, so a price rests on the last few measurements. */
const KEPT_SAMPLES = 3 * SAMPLES;
/** Ends a sample under a clock that stands still. */
const MOST_STEPS = 32;
/** An engine optimises code that has run for a while, so the first prices are soon taken again. */
const FIRST_LIFE_MS = 50;
const LONGEST_LIFE_MS = 1000;

/** What one multiplication takes on this device, timed on public numbers. */
export class Price {
  private readonly arithmetic: Arithmetic;
  private samples: number[] = [];
  private expiry = -Infinity;
  private life = FIRST_LIFE_MS;

  constructor(arithmetic: Arithmetic) {
    this.arithmetic = arithmetic;
  }

  isStale(): boolean {
    return performance.now() >= this.expiry;
  }

  /** The median. The quickest sample would flatter a device that is often held up. */
  get current(): number {
    return [...this.samples].sort((left, right) => left - right)[this.samples.length >> 1];
  }

  /** Costs about 4 ms. */
  *measure(lanes: Lanes): Steps<void> {
    const { modulus } = this.arithmetic;
    const space = new Workspace(this.arithmetic, lanes);
    const [product, factor] = [space.take(), space.take()];
    lanes.load(factor, [(5n * modulus) / 7n]);
    lanes.copy(product, factor);

    for (let sample = 0; sample < SAMPLES; sample++) {
      let [elapsed, count] = [0, 0];
      for (let step = 0; step < MOST_STEPS && elapsed < SAMPLE_MS; step++) {
        const start = performance.now();
        for (; !space.isDue(); count++) lanes.multiply(product, product, factor);
        elapsed += performance.now() - start;
        yield;
      }
      this.samples = [...this.samples, Math.max(elapsed, SAMPLE_MS) / count].slice(-KEPT_SAMPLES);
    }
    this.expiry = performance.now() + this.life;
    this.life = Math.min(2 * this.life, LONGEST_LIFE_MS);
  }
}
