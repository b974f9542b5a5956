// Puts a client together from its servers and its options.

import { clientOf } from './client.js';
import { readSignal } from './core/abort.js';
import { invalidConfig, isIntegerIn } from './core/errors.js';
import { refuseNearMisses } from './core/names.js';
import { runAtOnce } from './core/steps.js';
import type {
  Client,
  ClientOptions,
  ConnectionOptions,
  Group,
  Server,
  ServerInfo,
} from './core/types.js';
import { Fallback } from './executors/fallback.js';
import { OneServer } from './executors/one-server.js';
import { Roster } from './executors/roster.js';
import { Servers } from './executors/servers.js';
import { Split } from './executors/split.js';
import { structureOf } from './groups/validation.js';
import { LocalEngine } from './local/engine.js';
import { OF_CONNECTIONS, readConfig, requireOneOf } from './options.js';
import { connector, readDuration, requireApart } from './transport/endpoint.js';
import { readInfo } from './transport/info.js';
import { Pace } from './transport/pace.js';
import { cborWire } from './transport/wire/cbor.js';

const NAMES = [
  'servers',
  'shares',
  'outsource',
  'deadlineMs',
  'fallback',
  'intercept',
  'onServerFault',
];
const MAX_SERVERS = 8;

/** A client for servers that do not all collude, or for one. It contacts none before a call. */
export function createClient(given: ClientOptions): Client {
  const config = readConfig(given, [...NAMES, ...OF_CONNECTIONS]);
  const { servers: listed, outsource, fallback, intercept, onServerFault, arithmetic } = config;
  requireOneOf(fallback, 'fallback', ['local']);
  requireOneOf(outsource, 'outsource', ['always', 'when-faster']);
  for (const [name, hook] of Object.entries({ intercept, onServerFault })) {
    if (hook !== undefined && typeof hook !== 'function')
      throw invalidConfig(`${name} must be a function.`);
  }
  if (!Array.isArray(listed) || !isIntegerIn(listed.length, 1, MAX_SERVERS)) {
    throw invalidConfig(`servers must list from 1 to ${MAX_SERVERS} servers.`);
  }
  const isAlone = listed.length === 1;
  const { shares = listed.length } = config;
  if (!isIntegerIn(shares, isAlone ? 1 : 2, listed.length)) {
    throw invalidConfig(
      'shares must be at most the number of servers, and at least 2 if there are several.',
    );
  }
  const deadlineMs = readDuration(config.deadlineMs, 'deadlineMs');
  const isImpatient = outsource === 'when-faster';
  const mayFallBack = isImpatient || fallback === 'local';
  const connect = connector(cborWire, config, !mayFallBack && shares === listed.length);
  const endpoints = requireApart(Array.from(listed, (server) => connect(server)));
  const group = runAtOnce(structureOf(config.group as Group, arithmetic));

  const roster = new Roster({ endpoints, shares, intercept, onServerFault, mayFallBack });
  const weighsLink = isImpatient || (isAlone && outsource !== 'always');
  const servers = new Servers(roster, weighsLink ? new Pace() : undefined);
  const remote = isAlone ? new OneServer(servers, group) : new Split(servers, group);
  const executor = mayFallBack ? new Fallback(remote, isImpatient) : remote;
  const engine = new LocalEngine(group.p, arithmetic);
  return clientOf({ executor, engine, group, isLocal: false, deadlineMs });
}

/** Asks one server for its version, operator, back end, limits and routes. */
export async function getServerInfo(
  server: Server,
  given?: ConnectionOptions & { signal?: AbortSignal | undefined },
): Promise<ServerInfo> {
  const options = refuseNearMisses(given, ['signal', ...OF_CONNECTIONS], invalidConfig);
  return readInfo(connector(cborWire, options)(server), readSignal(options.signal));
}
