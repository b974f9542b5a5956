// Outsources one power, and records what each server was asked and what it answered.

import { type Intercept, modPow, TwinexpError } from 'twinexp';
import type { Blame } from '../failure';
import { type GroupChoice, testGroup } from '../group';
import type { Protocol } from '../protocol';
import { explain } from '../servers/explain';
import { connect, type NamedServer, type Servers, serverAt } from '../servers/servers';
import type { Job } from '../task';
import { sampleKey } from '../workload';
import { type Exchange, exchangeOf, type Simulation, simulator } from './simulation';
import { maskedBaseOf, type Step, stepsOf } from './steps';

const PUBLIC_EXPONENT = 65_537n;
/** One power is quick, so a spare soon takes over from a server that is silent. */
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
  steps: Step[];
  maskedBase: bigint | undefined;
  /** Those that gave a wrong answer, whether or not the client noticed. */
  liars: { server: NamedServer; isSimulated: boolean }[];
  /** What the client reported. It may name no server. */
  fault?: Fault;
}

interface Fault {
  kind: Simulation['fault'];
  server: NamedServer | undefined;
  /** Whether it is the simulated outage. */
  isSimulated: boolean;
  message: string;
  blame: Blame | undefined;
}

export interface SentPower {
  base: bigint;
  exponent: bigint;
  /** Absent if a server's fault ended the call. */
  result: bigint | undefined;
  isRight: boolean;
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
  const simulate = simulator(simulation, servers, group);
  const intercept: Intercept = async (request, send) => {
    const exchange = exchangeOf(request);
    exchanges.push(exchange);
    await simulate(exchange, send);
    return exchange.answers;
  };

  let reported: TwinexpError | undefined;
  function endAttempt(error?: TwinexpError) {
    if (error || exchanges.length > 0) attempts.push(attemptOf(exchanges, error, order));
    exchanges = [];
    reported = error;
  }

  job.report('Waiting for the servers…', 0.3);
  const hooks = { onRequest: job.guards.onRequest, onServerFault: endAttempt, intercept };
  const client = connect(servers, { group, timeoutMs: TIMEOUT_MS, ...hooks });
  const options = { secret, check, baseInSubgroup: group.q !== undefined, signal: job.signal };
  const [result] = await client.batchExp([base], [exponent], options).catch((error) => {
    if (!(error instanceof TwinexpError) || error.code.startsWith('INVALID')) throw error;
    // The client has reported a lie, but not an outage that ends the call.
    if (error.code !== 'CHECK_FAILED' && error !== reported) endAttempt(error);
    return [];
  });
  endAttempt();

  job.report('Computing the same power in this browser…', 0.7);
  const isRight = result === modPow(base, exponent, group.p);
  job.publish({ base, exponent, result, isRight, attempts });
}

function attemptOf(
  exchanges: Exchange[],
  error: TwinexpError | undefined,
  { servers, choice, protocol }: PowerOrder,
): Attempt {
  const those = (test: (exchange: Exchange) => boolean | undefined) =>
    servers.list.filter((_, i) =>
      exchanges.some((each) => each.request.server === i && test(each)),
    );
  const faultOf = (cause: TwinexpError): Fault => {
    const { message, causes } = explain(cause, servers);
    const server = serverAt(servers, cause.server);
    const isSimulated = those(({ isSwitchedOff }) => isSwitchedOff).some((off) => off === server);
    const kind = cause.code === 'CHECK_FAILED' ? 'lie' : 'outage';
    return { kind, server, isSimulated, message, blame: causes.blame };
  };
  return {
    asked: those(() => true),
    steps: stepsOf(exchanges, { group: choice.group, protocol, shares: servers.shares }),
    maskedBase: maskedBaseOf(exchanges, protocol),
    liars: [
      ...those(({ wrong }) => wrong.length > 0).map((server) => ({ server, isSimulated: false })),
      ...those(({ altered }) => altered !== undefined).map((server) => ({
        server,
        isSimulated: true,
      })),
    ],
    fault: error && faultOf(error),
  };
}
