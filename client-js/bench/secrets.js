// Fixed against random secrets, by Welch's t. Beyond ±4.5 the two take different times.
// All at 3072 bits, with the two kinds in a random order.

import { secretBase, visibleBase } from '../src/core/job.js';
import { randomBelow } from '../src/core/random.js';
import { runAtOnce } from '../src/core/steps.js';
import { groups } from '../src/groups/named.js';
import { figure, ofBits, times } from './timing.js';

const SAMPLES_PER_ROUND = 60;
/** The slowest samples are other programs' doing. */
const KEPT_FRACTION = 0.9;
/** The more powers a base has had, the larger its comb, and the easier a look-up is to see. */
const EARLIER_POWERS = { 'Kept comb, exponent': 300, 'Kept comb, 32 exponents': 3000 };

const { p, g } = groups.modp3072;
const known = times(8, () => visibleBase(randomBelow(p)));
/** The fixed secret is 1, as a vote would be. Both are drawn, so that only their use differs. */
const exponent = (isFixed, bits) => ({ value: [ofBits(bits), 1n][+isFixed], bits, secret: true });
const base = (isFixed) => secretBase([randomBelow(p), 1n][+isFixed]);

const JOBS = {
  'Windows, exponent': (isFixed) => [
    [{ base: secretBase(known[0].value), exponent: exponent(isFixed, 256) }],
  ],
  'Windows, base': (isFixed) => [[{ base: base(isFixed), exponent: exponent(false, 256) }]],
  'Product of 8, exponents': (isFixed) => [
    known.map(({ value }) => ({ base: secretBase(value), exponent: exponent(isFixed, 64) })),
  ],
  'Kept comb, exponent': (isFixed) => [
    [{ base: visibleBase(g), exponent: exponent(isFixed, 3071) }],
  ],
  'Kept comb, 32 exponents': (isFixed) =>
    times(32, () => [{ base: visibleBase(g), exponent: exponent(isFixed, 256) }]),
};

export async function* secrets(subjects, { rounds, isWanted }) {
  yield ['Method and secret', 'Arithmetic', 'Random, ms', 'Fixed, against random', 't'];
  for (const [name, jobOf] of Object.entries(JOBS).filter(([name]) => isWanted(name))) {
    for (const subject of subjects) {
      const calculator = new subject.library.LocalEngine(p, subject.arithmetic).open();
      // This warms the code up, and earns the comb.
      const earlier = times(EARLIER_POWERS[name] ?? 1, () => jobOf(false)[0]);
      runAtOnce(calculator.compute(earlier));
      const samples = times(rounds * SAMPLES_PER_ROUND, () => {
        const isFixed = randomBelow(2n) === 1n;
        const job = jobOf(isFixed);
        const start = performance.now();
        runAtOnce(calculator.compute(job));
        return { isFixed, time: performance.now() - start };
      });
      calculator.close();

      const limit = samples.map(({ time }) => time).sort((a, b) => a - b)[
        Math.floor(KEPT_FRACTION * samples.length)
      ];
      const [fixed, random] = [true, false].map((kind) =>
        summaryOf(samples.filter(({ isFixed, time }) => isFixed === kind && time <= limit)),
      );
      const difference = fixed.mean - random.mean;
      const error = Math.sqrt(fixed.varianceOfMean + random.varianceOfMean);
      const percent = (time) => ((100 * time) / random.mean).toFixed(1);
      yield [
        name,
        subject.name,
        figure(random.mean),
        `${percent(difference)}% ± ${percent(error)}`,
        (difference / error).toFixed(1),
      ];
    }
  }
}

function summaryOf(samples) {
  const mean = samples.reduce((sum, { time }) => sum + time, 0) / samples.length;
  const squares = samples.reduce((sum, { time }) => sum + (time - mean) ** 2, 0);
  return { mean, varianceOfMean: squares / (samples.length - 1) / samples.length };
}
