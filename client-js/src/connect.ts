// Puts a client together from its servers and its options.

import { clientOf } from './client.js';
import { readSignal } from './core/abort.js';
import { invalidConfig } from './core/errors.js';
import { refuseUnknown } from './core/names.js';
import { runAtOnce } from './core/steps.js';
import type {
  Client,
  ClientOptions,
  ConnectionOptions,
  Group,
  Server,
  ServerInfo,
} from './core/types.js';
import { OneServer } from './executors/one-server.js';
import { Outsourcing } from './executors/outsourcing.js';
import { ListedServer } from './executors/servers/listed-server.js';
import { ServerList } from './executors/servers/server-list.js';
import { Split } from './executors/split.js';
import type { Policy } from './faults/policy.js';
import { structureOf } from './groups/validation.js';
import { LocalEngine } from './local/engine.js';
import { OF_CONNECTIONS, readClientConfig, readConnection } from './options.js';
import { endpointFor, requireApart } from './transport/endpoint.js';
import { NO_URGENCY } from './transport/http/send.js';
import { readInfo } from './transport/info.js';
import { cborWire } from './transport/wire/cbor.js';

/** A client for servers that do not all collude, or for one. It contacts none before a call. */
export function createClient(given: ClientOptions): Client {
  const config = readClientConfig(given);
  const { shares, outsource, arithmetic, intercept } = config;
  const connection = { ...readConnection(config), wire: cborWire, shares };
  const endpoints = Array.from(config.servers, (server, index) =>
    endpointFor(server, {
      ...connection,
      intercept: intercept && ((request, send) => intercept({ server: index, ...request }, send)),
    }),
  );
  requireApart(endpoints);
  const group = runAtOnce(structureOf(config.group as Group, arithmetic));

  // One server is asked only where it helps, so even 'always' needs the cost model there.
  const unlessFaster = shares > 1 ? 'always' : outsource === 'always' ? 'less work' : 'less time';
  const policy: Policy = {
    servers: endpoints.map(({ url }) => url),
    shares,
    sendsWhen: outsource === 'when-faster' ? 'less time' : unlessFaster,
    hasFallback: outsource === 'when-faster' || config.fallback === 'local',
    givesUpEarly: outsource === 'when-faster',
    hasListener: config.onServerFault !== undefined,
  };
  const list = new ServerList(
    endpoints.map((endpoint) => new ListedServer(endpoint)),
    policy,
    { ...config, allowZero: false },
  );
  const executor = new Outsourcing(
    shares > 1 ? new Split(group, shares) : new OneServer(group),
    list,
  );
  return clientOf({
    executor,
    engine: new LocalEngine(group.p, arithmetic),
    group,
    isLocal: false,
  });
}

/** Asks one server for its version, operator, back end, limits and routes. */
export async function getServerInfo(
  server: Server,
  given?: ConnectionOptions & { signal?: AbortSignal | undefined },
): Promise<ServerInfo> {
  const options = refuseUnknown(given, ['signal', ...OF_CONNECTIONS], invalidConfig);
  const endpoint = endpointFor(server, { ...readConnection(options), wire: cborWire, shares: 1 });
  return readInfo(endpoint, readSignal(options.signal), NO_URGENCY);
}
