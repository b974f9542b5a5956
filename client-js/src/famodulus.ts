// The interface of famodulus-client 1.1, on twinexp's protocols and transport rules.

import { fromHex, toHex } from './core/codecs.js';
import { invalidConfig, invalidInput } from './core/errors.js';
import { bitLength, mod } from './core/integers.js';
import type { Job } from './core/job.js';
import { Lru } from './core/lru.js';
import { refuseUnknown } from './core/names.js';
import { mapSteps, type Steps } from './core/steps.js';
import type { ClientOptions, ConnectionOptions } from './core/types.js';
import { Call } from './executors/call.js';
import type { ComputeRequest } from './executors/executor.js';
import { Outsourcing } from './executors/outsourcing.js';
import { ListedServer } from './executors/servers/listed-server.js';
import { ServerList } from './executors/servers/server-list.js';
import { runInSlices } from './executors/slices.js';
import { Split } from './executors/split.js';
import type { Policy } from './faults/policy.js';
import { batchList, readList } from './formulas/lists.js';
import { type Structure, structureOf } from './groups/validation.js';
import { LocalEngine } from './local/engine.js';
import { OF_CONNECTIONS, readConnection, readDuration } from './options.js';
import { endpointFor, requireApart } from './transport/endpoint.js';
import { modexpWire } from './transport/wire/modexp.js';

const KEPT_SERVERS = 16;

/** Base, exponent and modulus in hex. One that is missing comes from the defaults. */
export interface Modexp {
  b?: string;
  e?: string;
  m?: string;
}

/** The result in hex. Unless the client is brief, it comes with the fields of its modexp. */
export interface ModexpResult extends Modexp {
  r: string;
}

export interface FamodulusClient {
  /** Full URLs of /api/modexp. */
  servers: string[];
  checked: boolean;
  brief: boolean;
  /** Sends the powers as they are to one server, the first by default. Any modulus will do. */
  direct(
    modexps: Modexp[],
    defaultsOrServer?: Modexp | number,
    server?: number,
  ): Promise<ModexpResult[]>;
  /**
   * Hides the exponents from the first two servers. Moduli must be odd primes. Checked means
   * verified where the modulus is a large safe prime, and one challenge for each power elsewhere.
   */
  decExponent(
    modexps: Modexp[],
    defaultsOrChecked?: Modexp | boolean,
    checked?: boolean,
  ): Promise<ModexpResult[]>;
}

type Options = ConnectionOptions & Pick<ClientOptions, 'deadlineMs'>;

type Settings = [servers: string[], checked?: boolean, brief?: boolean, options?: Options];

export interface FamodulusConstructor {
  new (...settings: Settings): FamodulusClient;
  (...settings: Settings): FamodulusClient;
}

/** A function and not a class, since famodulus's can be called without `new`. */
export const FamodulusClient = function create(
  ...[servers, checked = false, brief = true, options = {}]: Settings
): FamodulusClient {
  // Settings are read in a call, since a bad one must reject and `servers` may be changed.
  const known = new Lru<string, ListedServer>(KEPT_SERVERS);

  /** The servers at these places in `servers`. One that has lied stays banned from call to call. */
  function listAt(indexes: readonly number[], allowZero: boolean): ServerList {
    const given = refuseUnknown(options, ['deadlineMs', ...OF_CONNECTIONS], invalidConfig);
    const connection = { ...readConnection(given), wire: modexpWire, shares: 2 };
    const listed = indexes.map((index) => {
      const server = client.servers?.[index];
      const key = JSON.stringify(server);
      return known.set(key, known.get(key) ?? new ListedServer(endpointFor(server, connection)));
    });
    requireApart(listed.map(({ endpoint }) => endpoint));
    const deadlineMs = readDuration(given.deadlineMs, 'deadlineMs');
    return new ServerList(listed, policyFor(listed), { deadlineMs, allowZero });
  }

  function pair(): ServerList {
    if (!(client.servers?.length >= 2)) throw invalidConfig('servers must list two servers.');
    return listAt([0, 1], false);
  }

  const client: FamodulusClient = Object.assign(Object.create(create.prototype), {
    servers,
    checked,
    brief,

    direct(modexps: Modexp[], second?: Modexp | number, third = 0) {
      const [defaults, index] = typeof second === 'number' ? [{}, second] : [second, third];
      requireModexps(modexps);
      if (client.checked) throw invalidConfig('Direct algorithm does not support checking!');
      return compute(modexps, defaults, client.brief, () => listAt([index], true), openTask);
    },

    decExponent(modexps: Modexp[], second?: Modexp | boolean, third?: boolean) {
      const [defaults, checked = client.checked] =
        typeof second === 'boolean' ? [{}, second] : [second, third];
      requireModexps(modexps);
      if (typeof checked !== 'boolean') throw invalidInput('Checked must be boolean!');
      return compute(modexps, defaults, client.brief, pair, (batch) => hiddenTask(batch, checked));
    },
  });
  return client;
} as FamodulusConstructor;

export default FamodulusClient;

/** The modexps of one modulus, and where each stands in the call. */
interface Batch {
  readonly modulus: bigint;
  readonly bases: bigint[];
  readonly exponents: bigint[];
  readonly indexes: number[];
}

interface Task {
  readonly job: Job;
  readonly group: Structure;
  readonly request: Pick<ComputeRequest, 'secret' | 'check'>;
}

/** famodulus has no spares, no fallback and no hook for faults. */
function policyFor(listed: readonly ListedServer[]): Policy {
  return {
    servers: listed.map(({ endpoint }) => endpoint.url),
    shares: listed.length,
    sendsWhen: 'always',
    hasFallback: false,
    givesUpEarly: false,
    hasListener: false,
  };
}

function requireModexps(modexps: unknown): void {
  if (modexps === undefined) throw invalidInput('Missing modexps argument!');
}

async function compute(
  given: unknown,
  defaults: Modexp | undefined,
  brief: boolean,
  readServers: () => ServerList,
  taskOf: (batch: Batch) => Steps<Task>,
): Promise<ModexpResult[]> {
  const modexps = Array.from(readList(given, 'modexps'), (modexp, index) => {
    if (!modexp) throw invalidInput(`modexps[${index}] must be an object { b, e, m }.`);
    return copyOf(modexp);
  });
  const list = readServers();
  const batches = await runInSlices(batchesOf(modexps, copyOf({ ...defaults })));
  const tasks: Task[] = [];
  for (const batch of batches) tasks.push(await runInSlices(taskOf(batch)));

  // Each modulus is a call of its own. If one fails, none gives a result.
  const controller = new AbortController();
  const calls = tasks.map(({ job, group, request }) => {
    const executor = new Outsourcing(new Split(group, list.policy.shares), list);
    return Call.perform(new LocalEngine(group.p), { signal: controller.signal }, 0, (call) =>
      executor.run(job, { ...request, needsMasks: false, baseInSubgroup: false }, call),
    );
  });
  const results = await Promise.all(calls).finally(() => controller.abort());

  const answers = new Array<ModexpResult>(modexps.length);
  for (const [position, { indexes }] of batches.entries()) {
    const write = mapSteps(indexes, (index, i) => {
      answers[index] = { ...(!brief && echo(modexps[index])), r: toHex(results[position][i]) };
    });
    await runInSlices(write);
  }
  return answers;
}

/** The caller may reuse its objects at once. An empty field is a missing one, as in famodulus. */
function copyOf({ b, e, m }: Modexp): Modexp {
  const unlessEmpty = (text?: string) => (text === '' ? undefined : text);
  return { b: unlessEmpty(b), e: unlessEmpty(e), m: unlessEmpty(m) };
}

function* batchesOf(modexps: readonly Modexp[], defaults: Modexp): Steps<Batch[]> {
  const batches = new Map<bigint, Batch>();
  yield* mapSteps(modexps, (modexp, index) => {
    const read = (field: keyof Modexp) => {
      try {
        return fromHex(modexp[field] ?? defaults[field] ?? '');
      } catch {
        throw invalidInput(`modexps[${index}].${field} is missing, or is not a hex string.`);
      }
    };
    const modulus = read('m');
    if (modulus < 1n) throw invalidInput(`modexps[${index}].m must be positive.`);
    const batch = batches.get(modulus) ?? { modulus, bases: [], exponents: [], indexes: [] };
    batches.set(modulus, batch);
    batch.bases.push(mod(read('b'), modulus));
    batch.exponents.push(read('e'));
    batch.indexes.push(index);
  });
  return [...batches.values()];
}

function* openTask({ modulus: p, bases, exponents }: Batch): Steps<Task> {
  const setting = { p, secret: 'none', bits: 0, isLenient: true } as const;
  const job = yield* batchList(bases, exponents).jobFor(setting);
  const group = { p, safe: false, verifiable: false };
  return { job, group, request: { secret: 'none', check: 'none' } };
}

/** The bound is the modulus's length, so every exponent is split modulo p-1, whatever its own. */
function* hiddenTask({ modulus, bases, indexes, ...batch }: Batch, checked: boolean): Steps<Task> {
  const zero = bases.indexOf(0n);
  if (zero >= 0) throw invalidInput(`modexps[${indexes[zero]}].b is 0 modulo m.`);
  let group: Structure;
  try {
    group = yield* structureOf({ p: modulus });
  } catch {
    throw invalidInput(`modexps[${indexes[0]}].m must be an odd prime of at most 16384 bits.`);
  }
  const exponents = yield* mapSteps(batch.exponents, (exponent) => mod(exponent, modulus - 1n));
  const setting = {
    p: modulus,
    secret: 'exponent',
    bits: bitLength(modulus),
    isLenient: false,
  } as const;
  const job = yield* batchList(bases, exponents).jobFor(setting);
  const check = !checked ? 'none' : group.verifiable ? 'verify' : { challenges: 1 };
  return { job, group, request: { secret: 'exponent', check } };
}

/** The fields that a modexp gave itself, as a server writes them. */
function echo(modexp: Modexp): Modexp {
  const echoed: Modexp = {};
  for (const field of ['m', 'b', 'e'] as const) {
    const text = modexp[field];
    if (typeof text === 'string') echoed[field] = toHex(fromHex(text));
  }
  return echoed;
}
