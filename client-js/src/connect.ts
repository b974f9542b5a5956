// Puts a client together from its servers and its options.

import { clientOf } from './client.js';
import { readSignal } from './core/abort.js';
import { invalidConfig } from './core/errors.js';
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
import { Split } from './executors/split.js';
import { structureOf } from './groups/validation.js';
import { LocalEngine } from './local/engine.js';
import { OF_CONNECTIONS, readConfig, requireOneOf } from './options.js';
import { connector, readDuration, requireApart } from './transport/endpoint.js';
import { readInfo } from './transport/info.js';
import { cborWire } from './transport/wire/cbor.js';

const NAMES = ['servers', 'deadlineMs', 'fallback', 'intercept', ...OF_CONNECTIONS];

/** A client for two servers that do not collude, or for one. It contacts none before a call. */
export function createClient(given: ClientOptions): Client {
  const config = readConfig(given, NAMES);
  const { servers, fallback, intercept, arithmetic } = config;
  requireOneOf(fallback, 'fallback', ['local']);
  if (intercept !== undefined && typeof intercept !== 'function') {
    throw invalidConfig('intercept must be a function.');
  }
  if (!Array.isArray(servers) || (servers.length !== 1 && servers.length !== 2)) {
    throw invalidConfig('servers must list one server, or two.');
  }
  const deadlineMs = readDuration(config.deadlineMs, 'deadlineMs');
  const endpoints = requireApart(Array.from(servers, connector(cborWire, config, !fallback)));
  const group = runAtOnce(structureOf(config.group as Group, arithmetic));
  const remote = new (servers.length === 1 ? OneServer : Split)({ endpoints, intercept }, group);
  const executor = fallback ? new Fallback(remote) : remote;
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
