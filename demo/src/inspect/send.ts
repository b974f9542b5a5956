// Outsources one power, and records what each server was asked and what it answered.

import { type Intercept, modPow, TwinexpError } from 'twinexp';
import { type GroupChoice, testGroup } from '../group';
import type { Protocol } from '../protocol';
import { connect, type NamedServer, type Servers, serverAt } from '../servers/servers';
import type { Job } from '../task';
import { sampleKey } from '../workload';
import { type Simulation, simulate } from './simulation';
import { type Exchange, type Step, stepsOf } from './steps';

const PUBLIC_EXPONENT = 65_537n;
/** Less than the page's patience, so that a spare can take over from a server that is silent. */
const TIMEOUT_MS = 10_000;

export interface PowerOrder {
  servers: Servers;
  choice: GroupChoice;
  protocol: Protocol;
  /** The base if only the base is secret, and otherwise the exponent. */
  number: bigint;
  simulation: Simulation | undefined;
}

/** The requests to one set of servers. After a fault the client starts over with another set. */
export interface Attempt {
  /** Those that were sent anything, in the order of each line's numbers. */
  asked: NamedServer[];
  /** None after an outage. */
  steps: Step[];
  /** A check may fail without naming a server. */
  fault?: { kind: Simulation['fault']; server: NamedServer | undefined; isSimulated: boolean };
}

export interface SentPower {
  base: bigint;
  exponent: bigint;
  /** Absent if a simulated fault ended the call. */
  result: bigint | undefined;
  isRight: boolean;
  /** Whether the simulated fault had a request to act on. */
  hasStruck: boolean;
  attempts: Attempt[];
}

export async function sendOnePower(order: PowerOrder, job: Job<SentPower>): Promise<void> {
  const { servers, choice, protocol, number, simulation } = order;
  const { group } = choice;
  const { secret, check } = protocol;
  testGroup(choice, protocol, job);
  const [base, exponent] =
    secret === 'base' ? [number, PUBLIC_EXPONENT] : [sampleKey(group), number];

  const attempts: Attempt[] = [];
  let exchanges: Exchange[] = [];
  let hasStruck = false;
  const simulated = simulate(simulation, servers, group, (request, index) => {
    for (const each of exchanges) if (each.request === request) each.altered = index;
    hasStruck = true;
  });
  const intercept: Intercept = async (request, send) => {
    const exchange: Exchange = { request, answers: [] };
    exchanges.push(exchange);
    exchange.answers = await simulated(request, send);
    return exchange.answers;
  };

  function endAttempt(fault?: Attempt['fault']) {
    const asked = servers.list.filter((_, i) =>
      exchanges.some(({ request }) => request.server === i),
    );
    // An outage ends a round at once, maybe before each server has its share. Parts do not add up.
    const steps = fault?.kind === 'outage' ? [] : stepsOf(exchanges, group, protocol);
    if (asked.length > 0 || fault) attempts.push({ asked, steps, fault });
    exchanges = [];
  }

  /** Real lies never get this far, so a failed check is the simulation's doing. */
  function faultOf({ code, server: url }: TwinexpError): Attempt['fault'] {
    const server = serverAt(servers, url);
    if (code === 'CHECK_FAILED') return { kind: 'lie', server, isSimulated: true };
    if (code !== 'UNREACHABLE' && code !== 'BAD_RESPONSE') return undefined;
    const isSimulated =
      simulation?.fault === 'outage' &&
      server?.field === simulation.server.field &&
      exchanges.some(({ request }) => servers.list[request.server] === server);
    return { kind: 'outage', server, isSimulated };
  }

  let reported: TwinexpError | undefined;
  function onServerFault(error: TwinexpError) {
    reported = error;
    const fault = faultOf(error);
    if (!fault) return job.guards.onServerFault(error);
    hasStruck ||= fault.isSimulated;
    endAttempt(fault);
  }

  job.report('Waiting for the servers…', 0.3);
  const hooks = { ...job.guards, onServerFault, intercept };
  const client = connect(servers, { group, timeoutMs: TIMEOUT_MS, ...hooks });
  const options = { secret, check, baseInSubgroup: group.q !== undefined, signal: job.signal };
  const [result] = await client.batchExp([base], [exponent], options).catch((error) => {
    // The client reports only those outages that a call survives.
    if (error instanceof TwinexpError && error !== reported) onServerFault(error);
    if (error === reported && !job.signal.aborted && attempts.at(-1)?.fault?.isSimulated) return [];
    throw error;
  });
  endAttempt();

  job.report('Computing the same power in this browser…', 0.7);
  const isRight = result === modPow(base, exponent, group.p);
  job.publish({ base, exponent, result, isRight, hasStruck, attempts });
}
