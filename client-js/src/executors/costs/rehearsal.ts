// Prices a way by rehearsing its plan, so the cost model needs to know no protocol. A rehearsal has
// no randomness, and its plan would hide nothing. So it is given a job whose secrets are all 0.

import type { Calculator } from '../../core/calculator.js';
import {
  formulasOf,
  type Job,
  type Operand,
  type Product,
  replaceEach,
  secretBase,
  unsignedSecret,
} from '../../core/job.js';
import type { Random } from '../../core/random.js';
import type { Steps } from '../../core/steps.js';
import { maskLate } from '../../protocols/ahead.js';
import { drawMasks, exposedBases, type Mask, type MaskGroup } from '../../protocols/masks.js';
import type { Scheme, Way } from '../scheme.js';
import { type Load, loadOf } from './load.js';

/** Blinding and encoding a number costs so many times the least that a calculator does with one. */
const HANDLING = 2;
/** Powers are priced in a batch of this size, since a kernel computes them side by side. */
const SAMPLE = 16;
const NO_RANDOMNESS: Random = { below: () => 0n };

/** The milliseconds that the link and the servers take for a round. */
export type RoundMs = (load: Load) => number;

/** The milliseconds that a job would take in this way, once its masks are at hand. */
export function* rehearse(
  job: Job,
  way: Way,
  roundMs: RoundMs,
  calculator: Calculator,
): Steps<number> {
  const numberMs = yield* powerMs(1, calculator);
  const ones = ({ length }: readonly unknown[]) => new Array<bigint>(length).fill(1n);
  let clockMs = 0;
  // It adds up what each step would cost, and computes nothing.
  const meter: Calculator = {
    modulus: calculator.modulus,
    estimate: (products) => calculator.estimate(products),
    *compute(products) {
      const ms = yield* calculator.estimate(products);
      clockMs += ms;
      return ones(products);
    },
    *multiply(rows) {
      clockMs += rows.flat().length * numberMs;
      yield;
      return ones(rows);
    },
  };

  const standIn = { ...job, products: yield* withoutSecrets(job.products) };
  const tools = { calculator: meter, random: NO_RANDOMNESS };
  const plan = yield* way.plan(standIn, standInMasks(way.maskCount), tools);
  const load = yield* loadOf(plan.questions, calculator.modulus);
  const answeredMs = clockMs + roundMs(load);
  if (plan.meanwhile) yield* plan.meanwhile();
  clockMs = Math.max(clockMs, answeredMs);
  yield* plan.finish((question) => ones(question.job.products));
  return clockMs + HANDLING * load.numbers * numberMs;
}

/** The milliseconds that it would take to make so many masks. */
export function* masksMs(
  count: number,
  { maskGroup, wayForMasks }: Scheme,
  roundMs: RoundMs,
  calculator: Calculator,
): Steps<number> {
  if (count <= 0 || !maskGroup) return 0;
  const { job } = yield* drawMasks(count, maskGroup, NO_RANDOMNESS);
  return yield* wayForMasks
    ? rehearse(job, wayForMasks, roundMs, calculator)
    : calculator.estimate(job.products);
}

/** The milliseconds of one power with a secret exponent of this length, among others. */
export function* powerMs(bits: number, calculator: Calculator): Steps<number> {
  const power = (): Product => [{ base: secretBase(1n), exponent: unsignedSecret(0n, bits) }];
  return (yield* calculator.estimate(Array.from({ length: SAMPLE }, power))) / SAMPLE;
}

/** A job of the shape that the late terms will have once they are masked, if they can be. */
export function* standInForLate(
  late: readonly Product[],
  group: MaskGroup | undefined,
  calculator: Calculator,
): Steps<Job> {
  const products = yield* withoutSecrets(late);
  const masks = standInMasks(exposedBases(products).length);
  return formulasOf(group ? yield* maskLate(products, { group, masks }, calculator) : products);
}

/** The same shape, with 0 for the value of every secret. */
function* withoutSecrets(products: readonly Product[]): Steps<Product[]> {
  const zeroed = <Kind extends Operand>(operand: Kind): Kind =>
    operand.secret ? { ...operand, value: 0n } : operand;
  return yield* replaceEach('exponent', yield* replaceEach('base', products, zeroed), zeroed);
}

function standInMasks(count: number): Mask[] {
  return new Array(count).fill({ logarithm: 0n, value: 1n });
}
