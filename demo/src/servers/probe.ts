// Makes sure of the servers before a run, so that a bad address fails at once and names its field.

import { getServerInfo, type ServerInfo, TwinexpError } from 'twinexp';
import { asFailure, Failure, invalid } from '../failure';
import type { ServerSetting } from '../settings/names';
import { readShares } from '../settings/read';
import type { Settings } from '../settings/store';
import { blamed, ofServers } from './explain';
import { type NamedServer, type Servers, serverName } from './servers';

const TIMEOUT_MS = 5_000;

/** What one address leads to. */
export type Probed = NamedServer & { operator?: string; failure?: Failure };

export async function probe(
  settings: Settings,
  field: ServerSetting,
  signal: AbortSignal,
): Promise<Probed> {
  const server = { field, url: settings(field) };
  try {
    const { backend, operator } = await describe(server, settings('insecure') === 'on', signal);
    return { ...server, backend, operator };
  } catch (error) {
    signal.throwIfAborted();
    return { ...server, failure: asFailure(error) };
  }
}

/** Throws unless they can serve together. With `mayUseSpares`, a spare excuses one that is silent. */
export function serversFrom(probed: Probed[], settings: Settings, mayUseSpares: boolean): Servers {
  const shares = readShares(settings);
  const failures = probed.flatMap(({ failure }) => failure ?? []);
  const areExcused =
    mayUseSpares &&
    probed.length - failures.length >= shares &&
    failures.every(({ causes }) => causes.blame?.fault === 'silent');
  if (failures.length > 0 && !areExcused) {
    const fields = failures.flatMap(({ causes }) => causes.fields ?? []);
    throw new Failure(failures.map(({ message }) => message).join(' '), { fields });
  }
  requireApart(probed);
  const list = probed.map(({ field, url, backend }) => ({ field, url, backend }));
  return { list, shares, allowInsecureHttp: settings('insecure') === 'on' };
}

async function describe(
  server: NamedServer,
  allowInsecureHttp: boolean,
  signal: AbortSignal,
): Promise<ServerInfo> {
  const { pathname } = readAddress(server);
  try {
    return await getServerInfo(server.url, { allowInsecureHttp, signal, timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof TwinexpError)) throw error;
    // The address is well formed, so this is the one setting that is left to refuse.
    if (error.code === 'INVALID_CONFIG') {
      const message =
        `${serverName(server.field)} is on plain HTTP, and whoever reads all links learns the ` +
        'secrets. Use https://, or tick “Allow plain HTTP”.';
      throw new Failure(message, { fields: [server.field, 'insecure'] });
    }
    // A 404 with no CORS headers looks like silence, so the path alone must give this away.
    const route = /\/api(\/.*)?$/.exec(pathname)?.[0];
    if (route) {
      const advice = `The page adds the route itself, so leave out “${route}”.`;
      throw blamed([server], 'missing', `is not the address of a twinexp server. ${advice}`);
    }
    if (error.status === 404 || error.code === 'BAD_RESPONSE') {
      throw blamed([server], 'missing', 'answers, but is not the address of a twinexp server.');
    }
    throw ofServers(error, [server]);
  }
}

function requireApart(probed: Probed[]): void {
  for (const [index, server] of probed.entries()) {
    const twin = probed.slice(0, index).find(({ url, operator }) => {
      const isOneOrigin = new URL(url).origin === new URL(server.url).origin;
      return isOneOrigin || (operator !== undefined && operator === server.operator);
    });
    if (!twin) continue;
    const message =
      `${serverName(twin.field)} and ${serverName(server.field)} lead to the same operator, who ` +
      'would get two shares of each secret. Name independent servers.';
    throw new Failure(message, { fields: [twin.field, server.field] });
  }
}

function readAddress({ field, url: text }: NamedServer): URL {
  const url = parseUrl(text);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    const message = 'needs a full address that starts with https:// or http://.';
    throw invalid(field, `${serverName(field)} ${message}`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw invalid(field, `${serverName(field)} needs an address with no user name, “?” or “#”.`);
  }
  return url;
}

/** `URL.parse` is too new for the phones that gain the most. */
function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}
