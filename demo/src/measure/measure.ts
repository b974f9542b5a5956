// Times plain powers: on BigInt, on the kernel, and under each of some protocols.

import { type Client, type ClientOptions, createLocal, type LocalOptions } from 'twinexp';
import { Mismatch } from '../failure';
import { describeWay, type Protocol, UNBLINDED, WAYS } from '../protocol';
import { connect, type Servers } from '../servers/servers';
import type { Task } from '../task';
import { type Cost, medianRun, metered, type Spread } from '../timing';
import { compute, drawOperands, firstOperands, type Workload } from '../workload';

export interface Plan {
  workload: Workload;
  /** Absent to time the browser only. */
  servers: Servers | undefined;
  /** The browser alone guards the same secret as the first. */
  protocols: Protocol[];
  repeats: number;
  /** No further repeat starts after this long. */
  patienceMs?: number;
  /** Gets the figures so far, each time that every method has run once more. */
  onRound?(measurement: Measurement): void;
}

/** Its times are scaled up to all N if `sample`, the number of powers computed, is less. */
export type Figures = Cost & Spread & { sample: number; protocol: Protocol };

export interface Measurement {
  workload: Workload;
  runs: number;
  bigint: Figures;
  local: Figures;
  /** One for each protocol. */
  outsourced: Figures[];
  /** A run of the first protocol by a client that chose its own way. */
  chosen?: Cost;
}

interface Method {
  activity: string;
  /** A new one for each run, so that every way pays for its own tables, as on a page just opened. */
  engine(): Client | Promise<Client>;
  protocol: Protocol;
  sample: number;
  runs: Cost[];
}

const WARM_UP_POWERS = 8;
/** About how long a local batch may take before a sample stands in for it. */
const SAMPLE_MS = 600;
/** The kernel computes two powers at a time, so an odd sample would overstate its time. */
const LANES = 2;

/** Throws if any two runs disagree on a result. */
export async function measure(plan: Plan, { signal, guards, report }: Task): Promise<Measurement> {
  const { workload, servers, protocols, repeats, patienceMs = Infinity } = plan;
  const { group, n } = workload;
  const [guarded = UNBLINDED] = protocols;
  const operands = drawOperands(workload);
  const agree = agreement();

  async function run(
    engine: Client,
    protocol: Protocol,
    count: number,
    advance = (_: number) => {},
  ) {
    const { secret, check } = protocol;
    const some = firstOperands(operands, count);
    const onProgress = (done: number, total: number) => advance(done / total);
    const { value, cost } = await metered((hooks) =>
      compute(engine, workload, some, { secret, check, signal, onProgress, ...hooks }),
    );
    if (count === n || workload.operation !== 'product') agree(value);
    return cost;
  }

  /** Its connections are open, and it has computed nothing. */
  async function newClient(to: Servers, outsource: ClientOptions['outsource']): Promise<Client> {
    const client = connect(to, { group, outsource, ...guards });
    await client.prepare({ signal });
    return client;
  }

  async function outsourcing(to: Servers, protocol: Protocol): Promise<Method> {
    const engine = () => newClient(to, 'always');
    await run(await engine(), protocol, Math.min(n, WARM_UP_POWERS));
    const activity = describeWay(protocol);
    return { activity, engine, protocol, sample: n, runs: [] };
  }

  /**
   * Only a batch is sampled: a product and a comb cost less for each power as N grows, so scaling
   * them up would flatter the servers.
   */
  async function alone(arithmetic: LocalOptions['arithmetic'], activity: string): Promise<Method> {
    const engine = () => createLocal({ group, arithmetic });
    const { ms } = await run(engine(), guarded, Math.min(n, LANES));
    const affordable = workload.operation === 'batch' ? LANES * Math.ceil(SAMPLE_MS / ms) : n;
    return { activity, engine, protocol: guarded, sample: Math.min(n, affordable), runs: [] };
  }

  report('Warming up…', 0);
  const outsourced: Method[] = [];
  if (servers)
    for (const protocol of protocols) outsourced.push(await outsourcing(servers, protocol));
  const local = await alone('auto', WAYS.local);
  const bigint = await alone('bigint', WAYS.bigint);
  const methods = [...outsourced, local, bigint];
  const soFar = (): Measurement => ({
    workload,
    runs: bigint.runs.length,
    bigint: figuresOf(bigint),
    local: figuresOf(local),
    outsourced: outsourced.map(figuresOf),
  });

  // The methods take turns, so that a drift in the machine's speed touches them all alike.
  const start = performance.now();
  for (let round = 0; round < repeats && performance.now() - start < patienceMs; round++) {
    for (const [index, { activity, engine, protocol, sample, runs }] of methods.entries()) {
      const advance = (share: number) =>
        report(
          `Run ${round + 1} of ${repeats}. ${activity}`,
          (round + (index + share) / methods.length) / repeats,
        );
      advance(0);
      const cost = await run(await engine(), protocol, sample, advance);
      runs.push({ ...cost, ms: (cost.ms * n) / sample });
    }
    plan.onRound?.(soFar());
  }
  if (!servers) return soFar();

  report('Letting the client choose…', 1);
  const chooser = await newClient(servers, 'when-faster');
  return { ...soFar(), chosen: await run(chooser, guarded, n) };
}

function figuresOf({ runs, sample, protocol }: Method): Figures {
  return { ...medianRun(runs), sample, protocol };
}

/** Compares each result with the first that was given for its place. */
function agreement(): (results: bigint[]) => void {
  const known: bigint[] = [];
  return (results) => {
    for (const [index, result] of results.entries()) {
      known[index] ??= result;
      if (known[index] !== result)
        throw new Mismatch(`Result ${index + 1} differs between two runs.`);
    }
  };
}
