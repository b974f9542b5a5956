// The interface of famodulus-client 1.1, on twinexp's protocols and transport rules.

import { fromHex, toHex } from './core/codecs.js';
import { invalidConfig, invalidInput } from './core/errors.js';
import { bitLength, mod } from './core/integers.js';
import type { Job } from './core/job.js';
import { Lru } from './core/lru.js';
import { refuseNearMisses } from './core/names.js';
import { mapSteps, type Steps } from './core/steps.js';
import type { Check, ClientOptions, ConnectionOptions } from './core/types.js';
import { Call } from './executors/call.js';
import { Roster } from './executors/roster.js';
import { Servers } from './executors/servers.js';
import { runInSlices } from './executors/slices.js';
import { Split } from './executors/split.js';
import { batchList, readList } from './formulas/lists.js';
import { type Structure, structureOf } from './groups/validation.js';
import { LocalEngine } from './local/engine.js';
import { OF_CONNECTIONS } from './options.js';
import {
  type Connect,
  connector,
  type Endpoint,
  readDuration,
  requireApart,
} from './transport/endpoint.js';
import type { Link } from './transport/round.js';
import { modexpWire } from './transport/wire/modexp.js';

const KEPT_ENDPOINTS = 16;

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
  let connect: Connect | undefined;
  const known = new Lru<string, Endpoint>(KEPT_ENDPOINTS);
  const endpointAt = (index: number) => {
    refuseNearMisses(options, ['deadlineMs', ...OF_CONNECTIONS], invalidConfig);
    connect ??= connector(modexpWire, options);
    const server = client.servers?.[index];
    const key = JSON.stringify(server);
    return known.set(key, known.get(key) ?? connect(server));
  };
  const pair = () => {
    if (!(client.servers?.length >= 2)) throw invalidConfig('servers must list two servers.');
    return requireApart([endpointAt(0), endpointAt(1)]);
  };

  const client: FamodulusClient = Object.assign(Object.create(create.prototype), {
    servers,
    checked,
    brief,

    direct(modexps: Modexp[], second?: Modexp | number, third = 0) {
      const [defaults, index] = typeof second === 'number' ? [{}, second] : [second, third];
      requireModexps(modexps);
      if (client.checked) throw invalidConfig('Direct algorithm does not support checking!');
      const link = () => ({ endpoints: [endpointAt(index)], allowZero: true });
      return compute(modexps, defaults, { ...options, brief: client.brief }, link, openTask);
    },

    decExponent(modexps: Modexp[], second?: Modexp | boolean, third?: boolean) {
      const [defaults, checked = client.checked] =
        typeof second === 'boolean' ? [{}, second] : [second, third];
      requireModexps(modexps);
      if (typeof checked !== 'boolean') throw invalidInput('Checked must be boolean!');
      const link = () => ({ endpoints: pair() });
      return compute(modexps, defaults, { ...options, brief: client.brief }, link, (batch) =>
        hiddenTask(batch, checked),
      );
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
  readonly check: Check;
}

function requireModexps(modexps: unknown): void {
  if (modexps === undefined) throw invalidInput('Missing modexps argument!');
}

async function compute(
  given: unknown,
  defaults: Modexp | undefined,
  { brief, deadlineMs }: Options & { brief: boolean },
  linkOf: () => Link,
  taskOf: (batch: Batch) => Steps<Task>,
): Promise<ModexpResult[]> {
  const modexps = Array.from(readList(given, 'modexps'), (modexp, index) => {
    if (!modexp) throw invalidInput(`modexps[${index}] must be an object { b, e, m }.`);
    return copyOf(modexp);
  });
  const link = linkOf();
  const servers = new Servers(new Roster({ ...link, shares: link.endpoints.length }));
  const limit = readDuration(deadlineMs, 'deadlineMs');
  const batches = await runInSlices(batchesOf(modexps, copyOf({ ...defaults })));
  const tasks: Task[] = [];
  for (const batch of batches) tasks.push(await runInSlices(taskOf(batch)));

  // Each modulus is a call of its own. If one fails, none gives a result.
  const controller = new AbortController();
  const calls = tasks.map(({ job, group, check }) => {
    const parts = { engine: new LocalEngine(group.p), deadlineMs: limit };
    return Call.perform(parts, { signal: controller.signal }, 0, (call) =>
      new Split(servers, group).run(job, { check, baseInSubgroup: false }, call),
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
  return { job, group: { p, safe: false, verifiable: false }, check: 'none' };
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
  return { job, group, check };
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
