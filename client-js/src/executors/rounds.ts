// One round: blind, send, check, unblind.

import { findLiars } from '../checks/blame.js';
import { TwinexpError } from '../core/errors.js';
import { secureRandom } from '../core/random.js';
import { stepsWhile } from '../core/steps.js';
import type { Answers, Plan, Planner, Tools } from '../protocols/plan.js';
import { exchange } from '../transport/exchange.js';
import { loadOf, type Pace } from '../transport/pace.js';
import type { Link } from '../transport/round.js';
import type { Call } from './call.js';
import { nextSlice } from './slices.js';

/** One error for each liar, or one that names nobody. */
export class FailedCheck extends Error {
  readonly faults: readonly TwinexpError[];

  constructor({ code, message }: TwinexpError, liars: readonly string[]) {
    super(message);
    const named = (server: string) =>
      new TwinexpError(code, `${message} It came from ${server}.`, { server });
    this.faults = liars.length > 0 ? liars.map(named) : [new TwinexpError(code, message)];
  }
}

/** Plans a round with fresh randomness and runs it. Its answers take the progress to `until`. */
export async function runRound<T>(
  planner: Planner<T>,
  link: Link,
  call: Call,
  { until, pace }: { until: number; pace: Pace | undefined },
): Promise<T> {
  const { calculator } = call;
  const tools = { calculator, random: secureRandom(), report: call.progressTo(1, until) };
  const plan = await call.run('blindingMs', planner(tools));
  if (plan.questions.length === 0)
    return call.run(
      'blindingMs',
      plan.finish(() => []),
    );

  const start = performance.now();
  const answers = await answersTo(plan, link, call, until);
  const elapsedMs = performance.now() - start;
  pace?.noteRound(
    await call.run('checkingMs', loadOf(plan.questions, calculator.modulus)),
    link.endpoints,
    elapsedMs,
  );
  try {
    return await call.run('checkingMs', plan.finish(answers));
  } catch (error) {
    if (!(error instanceof TwinexpError) || error.code !== 'CHECK_FAILED') throw error;
    throw new FailedCheck(error, await liarsOf(plan, answers, link, call));
  }
}

/** While the servers work, the thread does what the plan can do without them. */
async function answersTo(plan: Plan<unknown>, link: Link, call: Call, until: number) {
  let isWaiting = true;
  let meanwhile: Promise<unknown> | undefined;
  const onSent = () => {
    const steps = plan.meanwhile && stepsWhile(() => isWaiting, plan.meanwhile());
    // From the next slice on, so that requests which are about to leave go first.
    meanwhile = steps && nextSlice().then(() => call.run('checkingMs', steps));
    // A failure is thrown below, unless the exchange has one of its own.
    meanwhile?.catch(() => {});
  };
  const watcher = { onProgress: call.progressTo(until), onSent };
  const answers = await exchange(link, plan.questions, call, watcher).finally(() => {
    isWaiting = false;
  });
  await meanwhile;
  return answers;
}

/**
 * The liars' URLs. An abort ends the search, but never hides the failed check. The deadline does not
 * end it, since a liar can choose to answer at the last moment.
 */
async function liarsOf({ questions }: Plan<unknown>, answers: Answers, link: Link, call: Call) {
  const urls = link.endpoints.map(({ url }) => url);
  if (urls.length === 1) return urls;
  const tools: Tools = { calculator: call.calculator, random: secureRandom() };
  const liars = await call.run('checkingMs', findLiars(questions, answers, tools)).catch(() => []);
  return liars.map((server) => urls[server]);
}
