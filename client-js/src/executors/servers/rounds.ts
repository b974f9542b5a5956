// The two things that a call does with its servers. Each gives nothing if it must go on without them.

import { findLiars } from '../../checks/blame.js';
import { FailedCheck } from '../../checks/failed-check.js';
import type { Job } from '../../core/job.js';
import { secureRandom } from '../../core/random.js';
import { stepsWhile } from '../../core/steps.js';
import type { Lie } from '../../faults/fault.js';
import type { Mask } from '../../protocols/masks.js';
import type { Answers, Plan } from '../../protocols/plan.js';
import { type ExchangeOptions, exchange } from '../../transport/exchange.js';
import { greet, ping } from '../../transport/greeting.js';
import type { Round } from '../../transport/round.js';
import { loadOf } from '../costs/load.js';
import type { Way } from '../scheme.js';
import { nextSlice } from '../slices.js';
import type { ServerCall } from './server-call.js';

/**
 * Blinds, sends, checks and unblinds. After a fault it plans the round anew, for all servers: no
 * share and no answer of the old one is used again.
 */
export function runJob(
  job: Job,
  way: Way,
  masks: readonly Mask[],
  servers: ServerCall,
): Promise<bigint[] | undefined> {
  const { call, list } = servers;
  const { calculator } = call;
  const { allowZero } = list.options;
  let isFirstRound = true;
  return servers.withServers(async (round, limits) => {
    const tools = { calculator, random: secureRandom(), report: call.progressTo(1, way.progress) };
    const plan = await call.run('blindingMs', way.plan(job, masks, tools));
    const load = await call.run('blindingMs', loadOf(plan.questions, calculator.modulus));
    if (isFirstRound) servers.queueUp(load.bytes);
    isFirstRound = false;

    const start = performance.now();
    const onProgress = call.progressTo(way.progress);
    const answers = await answersTo(plan, round, { allowZero, limits, onProgress });
    if (!answers) return undefined;
    list.link.noteRound(load, round.endpoints, performance.now() - start);

    const outcome = await checkAnswers(plan, answers, round, way.checkCatchesAll);
    // If another call has caught one of these servers meanwhile, this one may just have been lucky.
    const isSuspect = !way.checkCatchesAll && list.hasBanned(round.endpoints);
    return isSuspect && 'value' in outcome ? undefined : outcome;
  });
}

/** Opens the connections, and measures the link's delay where that decides anything. */
export function greetServers(servers: ServerCall): Promise<true | undefined> {
  const { link, policy } = servers.list;
  servers.queueUp(0);
  return servers.withServers(async (round) => {
    const times: number[] = [];
    for (const trip of policy.sendsWhen === 'less time' ? [greet, ping] : [greet]) {
      const start = performance.now();
      if (!(await trip(round))) return undefined;
      times.push(performance.now() - start);
    }
    // The shorter of two, since the page may have been held up during one.
    link.noteDelay(Math.min(...times));
    return { value: true };
  });
}

/** Gives the answers, or nothing if the round stops. Meanwhile the thread does what it can without. */
async function answersTo(
  plan: Plan<unknown>,
  round: Round,
  options: Omit<ExchangeOptions, 'onSent'>,
): Promise<Answers | undefined> {
  let isWaiting = true;
  let meanwhile: Promise<unknown> | undefined;
  function onSent() {
    const steps = plan.meanwhile && stepsWhile(() => isWaiting, plan.meanwhile());
    // From the next slice on, so that requests which are about to leave go first.
    meanwhile = steps && nextSlice().then(() => round.call.run('checkingMs', steps));
    // A failure is thrown below, unless the exchange has one of its own.
    meanwhile?.catch(() => {});
  }
  const answers = await exchange(round, plan.questions, { ...options, onSent }).finally(() => {
    isWaiting = false;
  });
  await meanwhile;
  return answers;
}

/** The results, or the lie that the plan's check has found. */
async function checkAnswers<T>(
  plan: Plan<T>,
  answers: Answers,
  round: Round,
  checkCatchesAll: boolean,
): Promise<{ readonly value: T } | Lie> {
  const { call, endpoints } = round;
  try {
    return { value: await call.run('checkingMs', plan.finish(answers)) };
  } catch (error) {
    if (!(error instanceof FailedCheck)) throw error;
    const urls = endpoints.map(({ url }) => url);
    // No deadline ends the search, since a liar can answer at the last moment. An abort does, and
    // leaves a lie for which nobody is named.
    const tools = { calculator: call.calculator, random: secureRandom() };
    const search = () => call.run('checkingMs', findLiars(plan.questions, answers, tools));
    const found = urls.length === 1 ? [0] : await search().catch(() => []);
    const liars = found.map((index) => urls[index]);
    return { kind: 'lie', message: error.message, round: urls, liars, checkCatchesAll };
  }
}
