// Reads the servers from the settings. It contacts none: which of them are usable is the client's call.

import { createClient, groups } from 'twinexp';
import { Failure, invalid } from '../failure';
import type { ServerSetting } from '../settings/names';
import { readShares, usedServers } from '../settings/read';
import type { Settings } from '../settings/store';
import { type NamedServer, type Servers, serverAt, serverName } from './servers';

export function readServers(settings: Settings): Servers {
  const servers = {
    shares: readShares(settings),
    list: usedServers(settings).map((field) => readServer(settings, field)),
    allowInsecureHttp: settings('insecure') === 'on',
  };
  for (const { field, url } of servers.list) {
    const first = (serverAt(servers, url) as NamedServer).field;
    if (first !== field) throw sameOperator([first, field]);
  }
  return servers;
}

export function sameOperator(fields: ServerSetting[]): Failure {
  const message =
    `${fields.map(serverName).join(' and ')} lead to the same operator, who would get two ` +
    'shares of each secret. Name independent servers.';
  return new Failure(message, { fields });
}

export function readServer(settings: Settings, field: ServerSetting): NamedServer {
  const url = settings(field);
  const parsed = parseUrl(url);
  if (parsed?.protocol !== 'https:' && parsed?.protocol !== 'http:') {
    const message = 'needs a full address that starts with https:// or http://.';
    throw invalid(field, `${serverName(field)} ${message}`);
  }
  if (parsed.username || parsed.password || parsed.search || parsed.hash) {
    throw invalid(field, `${serverName(field)} needs an address with no user name, “?” or “#”.`);
  }
  try {
    const allowInsecureHttp = settings('insecure') === 'on';
    createClient({ servers: [url], group: groups.modp1024, allowInsecureHttp });
  } catch {
    // The address is well formed, so this is the one thing that is left for the client to refuse.
    const message =
      `${serverName(field)} is on plain HTTP, and whoever reads all links learns the secrets. ` +
      'Use https://, or tick “Allow plain HTTP”.';
    throw new Failure(message, { fields: [field, 'insecure'] });
  }
  return { field, url };
}

/** `URL.parse` is too new for the phones that gain the most. */
function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}
