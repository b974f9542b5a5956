// One round: blind, send, check, unblind.

import { findLiars } from '../checks/blame.js';
import { TwinexpError } from '../core/errors.js';
import { secureRandom } from '../core/random.js';
import { stepsWhile } from '../core/steps.js';
import type { Answers, Plan, Planner, Tools } from '../protocols/plan.js';
import { exchange } from '../transport/exchange.js';
import type { Link } from '../transport/round.js';
import type { Call } from './call.js';
import { nextSlice } from './slices.js';

/** Plans a round with fresh randomness and runs it. Its answers take the progress to `until`. */
export async function runRound<T>(planner: Planner<T>, link: Link, call: Call, until = 1) {
  const report = call.progressTo(1, until);
  const tools = { calculator: call.calculator, random: secureRandom(), report };
  const plan = await call.run('blindingMs', planner(tools));
  const answers = await answersTo(plan, link, call, until);
  try {
    return await call.run('checkingMs', plan.finish(answers));
  } catch (error) {
    if (!(error instanceof TwinexpError) || error.code !== 'CHECK_FAILED') throw error;
    const [server] = await liarsOf(plan, answers, link, call);
    if (!server) throw error;
    throw new TwinexpError(error.code, `${error.message} It came from ${server}.`, { server });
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
