// The one place that picks where a job runs. It goes by the job's shape, the device, the link and
// the speed that the servers publish. No secret's value has a say.

import type { Calculator } from '../core/calculator.js';
import type { Job } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Statistics } from '../core/types.js';
import { NO_LOAD } from './costs/load.js';
import { masksMs, type RoundMs, rehearse } from './costs/rehearsal.js';
import type { ComputeRequest } from './executor.js';
import type { MaskStore } from './mask-store.js';
import type { Scheme, Way } from './scheme.js';
import type { ServerCall } from './servers/server-call.js';

export interface Choice {
  /** Absent if the job is to be computed here. */
  readonly way?: Way | undefined;
  /** Absent if there was nothing to choose between. */
  readonly forecast?: Statistics['forecast'];
}

/** What a call has at hand to outsource a job. */
export interface Resources {
  readonly scheme: Scheme;
  readonly masks: MaskStore;
  readonly servers: ServerCall;
}

/** A job that is due `'later'` will find the connections open. */
export async function pickWay(
  job: Job,
  request: ComputeRequest,
  resources: Resources,
  due: 'now' | 'later' = 'now',
): Promise<Choice> {
  const { scheme, servers } = resources;
  const { call, list } = servers;
  const { sendsWhen } = list.policy;
  const ways = await call.run('blindingMs', scheme.waysFor(job, request, call.calculator));
  if (ways.length === 0 || sendsWhen === 'always') return { way: ways[0] };

  const countsLink = sendsWhen === 'less time';
  function choose(openingMs: number): Promise<Choice> {
    const endpoints = servers.likelyEndpoints();
    const roundMs: RoundMs = (load) => (countsLink ? list.link.roundMs(load, endpoints) : 0);
    return call.run(
      'blindingMs',
      quickest(ways, job, openingMs, roundMs, resources, call.calculator),
    );
  }

  // Servers that the client has not met are asked their speed, but only if they may be worth it.
  const openingMs =
    countsLink && due === 'now' ? list.link.openingMs(servers.likelyEndpoints()) : 0;
  const choice = await choose(openingMs);
  return openingMs > 0 && choice.way && (await servers.meet()) ? choose(0) : choice;
}

/** The quickest of some ways, if that beats local work. */
function* quickest(
  ways: readonly Way[],
  job: Job,
  openingMs: number,
  roundMs: RoundMs,
  { scheme, masks }: Resources,
  calculator: Calculator,
): Steps<Choice> {
  const localMs = yield* calculator.estimate(job.products);
  // Where even an empty round is too slow, its time stands for that of any way.
  const leastMs = openingMs + roundMs(NO_LOAD);
  if (leastMs >= localMs) return { forecast: { localMs, outsourcedMs: leastMs } };

  const times: number[] = [];
  for (const way of ways) {
    const makingMs = yield* masksMs(way.maskCount - masks.size, scheme, roundMs, calculator);
    times.push(openingMs + makingMs + (yield* rehearse(job, way, roundMs, calculator)));
  }
  const outsourcedMs = Math.min(...times);
  const way = outsourcedMs < localMs ? ways[times.indexOf(outsourcedMs)] : undefined;
  return { way, forecast: { localMs, outsourcedMs } };
}
