// Counts how often each check refuses a call.

import { type Check, groups, type Intercept, TwinexpError } from 'twinexp';
import { blamed } from '../servers/explain';
import { connect, type Servers, withoutSpares } from '../servers/servers';
import type { Job } from '../task';
import { randomOfLength, sampleKey } from '../workload';
import { exchangeOf, type Simulation, simulator } from './simulation';

export const TRIALS = 40;
/** It divides TRIALS. */
const AT_ONCE = 4;
const CHECKS: Check[] = [
  'none',
  { challenges: 1 },
  { challenges: 2 },
  { challenges: 3 },
  { challenges: 7 },
  'verify',
];

/** Small, so that hundreds of calls take seconds. The catch rate does not depend on the size. */
const group = groups.modp1024;
const exponentBits = 64;

export interface Catches {
  check: Check;
  refused: number;
}

/** A lie that the page did not simulate ends the count as a failure. */
export async function countCatches(
  { servers, simulation }: { servers: Servers; simulation: Simulation | undefined },
  job: Job<Catches[]>,
): Promise<void> {
  const [base, exponent] = [sampleKey(group), randomOfLength(exponentBits)];
  const options = { secret: 'exponent', exponentBits, signal: job.signal } as const;
  const simulate = simulator(simulation, servers, group);
  const intercept: Intercept = async (request, send) => {
    const exchange = exchangeOf(request);
    await simulate(exchange, send);
    if (exchange.wrong.length === 0) return exchange.answers;
    const how = 'That lie was not simulated: this screen redoes every request, and found it.';
    const liar = servers.list.slice(request.server, request.server + 1);
    throw blamed(liar, 'wrong', `gave a wrong answer. ${how}`);
  };
  const hooks = { onRequest: job.guards.onRequest, intercept };
  async function isRefused(check: Check): Promise<boolean> {
    // A client never asks a liar again, so each call has a client of its own.
    const client = connect(withoutSpares(servers), { group, ...hooks });
    try {
      await client.batchExp([base], [exponent], { ...options, check });
      return false;
    } catch (error) {
      if (simulation && error instanceof TwinexpError && error.code === 'CHECK_FAILED') return true;
      throw error;
    }
  }

  const counts: Catches[] = [];
  for (const check of CHECKS) {
    let refused = 0;
    for (let started = 0; started < TRIALS; started += AT_ONCE) {
      job.report('Counting…', (counts.length + started / TRIALS) / CHECKS.length);
      const calls = Array.from({ length: AT_ONCE }, () => isRefused(check));
      // A failure waits for the other calls, so that none is cut off in the middle of its answer.
      await Promise.allSettled(calls);
      refused += (await Promise.all(calls)).filter(Boolean).length;
    }
    counts.push({ check, refused });
  }
  job.publish(counts);
}
