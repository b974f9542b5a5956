// The cost model. It prices a round by rehearsing its plan, so it needs to know no protocol. Only
// the shape of the plan counts: no secret's value has a say.

import type { Calculator } from '../core/calculator.js';
import { type Product, secretBase, unsignedSecret } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Planner } from '../protocols/plan.js';
import type { Endpoint } from '../transport/endpoint.js';
import { loadOf, roundMs } from '../transport/pace.js';

/** Blinding and encoding a number, against the least that a calculator does with one. */
const HANDLING = 2;
const SAMPLE = 16;

/** The milliseconds of one power with a secret exponent of this length, among others. */
export function* powerMs(bits: number, calculator: Calculator): Steps<number> {
  const power = (): Product => [{ base: secretBase(1n), exponent: unsignedSecret(0n, bits) }];
  return (yield* calculator.estimate(Array.from({ length: SAMPLE }, power))) / SAMPLE;
}

/**
 * The milliseconds that a round would take. The rehearsal computes nothing and has no randomness,
 * so its plan hides nothing. That plan is read for its sizes, and never leaves this function.
 */
export function* forecast(
  planner: Planner<unknown>,
  endpoints: readonly Endpoint[],
  calculator: Calculator,
): Steps<number> {
  const numberMs = yield* powerMs(1, calculator);
  const ones = ({ length }: readonly unknown[]) => new Array<bigint>(length).fill(1n);
  let busyMs = 0;
  const meter: Calculator = {
    modulus: calculator.modulus,
    estimate: (products) => calculator.estimate(products),
    *compute(products) {
      busyMs += yield* calculator.estimate(products);
      return ones(products);
    },
    *multiply(rows) {
      busyMs += rows.flat().length * numberMs;
      yield;
      return ones(rows);
    },
  };

  const plan = yield* planner({ calculator: meter, random: { below: () => 0n } });
  const load = yield* loadOf(plan.questions, calculator.modulus);
  const answeredAt = busyMs + roundMs(load, endpoints);
  if (plan.meanwhile) yield* plan.meanwhile();
  busyMs = Math.max(busyMs, answeredAt);
  yield* plan.finish(({ job }) => ones(job.products));
  return busyMs + HANDLING * load.numbers * numberMs;
}
