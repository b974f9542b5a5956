// The one cost model, for one server and for several. It prices a round by rehearsing its plan, so
// it needs to know no protocol. Only the shape of the plan counts: no secret's value has a say.

import type { Calculator } from '../core/calculator.js';
import { formulasOf, type Job, type Product, secretBase, unsignedSecret } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Statistics } from '../core/types.js';
import { maskLate } from '../protocols/ahead.js';
import { exposedBases, type Mask, type MaskGroup } from '../protocols/masks.js';
import type { Planner } from '../protocols/plan.js';
import { type Load, loadOf, NO_LOAD } from '../transport/pace.js';
import type { Call } from './call.js';

/** Blinding and encoding a number, against the least that a calculator does with one. */
const HANDLING = 2;
const SAMPLE = 16;

/** The milliseconds that the link and the servers take for a round. */
export type RoundMs = (load: Load) => number;

/** One way to outsource a job. */
export interface Way {
  /** Its rounds, with `standInMasks` for any masks. */
  readonly planners: readonly Planner<unknown>[];
}

/** The quickest way, if that beats local work. The call's statistics get both figures. */
export function* quickestOf<Kind extends Way>(
  ways: Steps<Kind[]>,
  products: readonly Product[],
  { roundMs, openingMs }: { roundMs: RoundMs; openingMs: number },
  { calculator, statistics }: Call,
): Steps<Kind | undefined> {
  const localMs = yield* calculator.estimate(products);
  const leastMs = openingMs + roundMs(NO_LOAD);
  const priced: { way?: Kind; ms: number }[] = [];
  for (const way of leastMs < localMs ? yield* ways : []) {
    let ms = openingMs;
    for (const planner of way.planners) ms += yield* rehearse(planner, roundMs, calculator);
    priced.push({ way, ms });
  }
  const [{ way, ms } = { ms: leastMs }] = priced.sort((left, right) => left.ms - right.ms);
  statistics.forecast = { localMs, outsourcedMs: ms };
  return favoursServers(statistics.forecast) ? way : undefined;
}

export function favoursServers(forecast: NonNullable<Statistics['forecast']>): boolean {
  return forecast.outsourcedMs < forecast.localMs;
}

export function standInMasks(count: number): Mask[] {
  return new Array(count).fill({ logarithm: 0n, value: 1n });
}

/** A job of the shape that the late terms will have once they are masked, if they can be. */
export function* standInForLate(
  late: readonly Product[],
  group: MaskGroup | undefined,
  calculator: Calculator,
): Steps<Job> {
  const masks = standInMasks(exposedBases(late).length);
  return formulasOf(group ? yield* maskLate(late, { group, masks }, calculator) : late);
}

/** The milliseconds of one power with a secret exponent of this length, among others. */
export function* powerMs(bits: number, calculator: Calculator): Steps<number> {
  const power = (): Product => [{ base: secretBase(1n), exponent: unsignedSecret(0n, bits) }];
  return (yield* calculator.estimate(Array.from({ length: SAMPLE }, power))) / SAMPLE;
}

/**
 * The milliseconds that a round would take. The rehearsal computes nothing and has no randomness,
 * so its plan hides nothing. That plan is read for its sizes, and never leaves this function.
 */
function* rehearse(
  planner: Planner<unknown>,
  roundMs: RoundMs,
  calculator: Calculator,
): Steps<number> {
  const numberMs = yield* powerMs(1, calculator);
  const ones = ({ length }: readonly unknown[]) => new Array<bigint>(length).fill(1n);
  let clockMs = 0;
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

  const plan = yield* planner({ calculator: meter, random: { below: () => 0n } });
  const load = yield* loadOf(plan.questions, calculator.modulus);
  const answeredMs = clockMs + (load.numbers > 0 ? roundMs(load) : 0);
  if (plan.meanwhile) yield* plan.meanwhile();
  clockMs = Math.max(clockMs, answeredMs);
  yield* plan.finish(({ job }) => ones(job.products));
  return clockMs + HANDLING * load.numbers * numberMs;
}
