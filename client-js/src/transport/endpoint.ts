import { invalidConfig, TwinexpError } from '../core/errors.js';
import { refuseUnknown } from '../core/names.js';
import type { ConnectionOptions, Server, ServerInfo, ServerRequest } from '../core/types.js';
import { ServerHeaders } from './http/headers.js';
import { proxyVariableFor } from './http/proxy.js';
import { RequestQueue } from './http/queue.js';
import { SharedLoad } from './shared-load.js';
import type { Wire } from './wire/wire.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

type ServerIntercept = (
  request: Omit<ServerRequest, 'server'>,
  send: () => Promise<bigint[]>,
) => Promise<readonly bigint[]>;

/** How a client talks to a server. */
export interface Connection extends Pick<ConnectionOptions, 'onRequest'> {
  readonly wire: Wire;
  readonly timeoutMs: number;
  readonly allowInsecureHttp: boolean;
  /** How many servers use the link at a time. */
  readonly shares: number;
  /** The caller's `intercept`, for this server. */
  readonly intercept?: ServerIntercept | undefined;
}

/** One server, and what its requests have in common over all calls. */
export interface Endpoint extends Connection {
  readonly url: string;
  readonly headers: ServerHeaders;
  readonly queue: RequestQueue;
  readonly description: SharedLoad<ServerInfo | undefined>;
  readonly probe: SharedLoad<unknown>;
  /** How many requests it has served. */
  served: number;
  /** Why a request was last given up, because the server was unreachable or busy. */
  lastOutage?: TwinexpError;
  /** How its last attempt ended. Each attempt puts a new object here. */
  lastAttempt?: { readonly end: 'status' | 'no connection' | 'time-out' };
  /** Of all that it was ever sent. */
  shortestShareBits: number;
}

export function endpointFor(server: Server, connection: Connection): Endpoint {
  const given = isUrl(server)
    ? { url: server }
    : refuseUnknown(server, ['url', 'headers'], invalidConfig);
  const parsed = parseUrl(given.url);
  if (parsed.protocol === 'http:' && !connection.allowInsecureHttp) requirePrivate(parsed);
  const url = parsed.origin + parsed.pathname.replace(/^\/$/, '');
  return {
    ...connection,
    url,
    headers: new ServerHeaders(url, given.headers),
    queue: new RequestQueue(connection.timeoutMs, connection.shares),
    description: new SharedLoad(),
    probe: new SharedLoad(),
    served: 0,
    shortestShareBits: Infinity,
  };
}

/** Refuses two servers of one origin. */
export function requireApart(endpoints: readonly Endpoint[]): void {
  const origins = endpoints.map(({ url }) => new URL(url).origin);
  const twice = origins.find((origin, index) => origins.indexOf(origin) < index);
  if (twice) throw invalidConfig(`Two servers are at ${twice}, which would get both shares.`);
}

export function badResponse({ url }: Endpoint, fault: string): TwinexpError {
  return new TwinexpError('BAD_RESPONSE', `${url} ${fault}.`, { server: url });
}

/** Plain HTTP must go straight to this machine. */
function requirePrivate(url: URL): void {
  if (!LOOPBACK.test(url.hostname)) {
    throw invalidConfig(
      `${url.origin} is not HTTPS, and whoever reads both links learns the secrets. ` +
        'Use HTTPS, or set allowInsecureHttp.',
    );
  }
  const variable = proxyVariableFor(url);
  if (variable) {
    throw invalidConfig(
      `${url.origin} is not HTTPS, and the proxy of ${variable} would read its shares. ` +
        'Use HTTPS, list the host in NO_PROXY and no_proxy, or set allowInsecureHttp.',
    );
  }
}

/** Not `instanceof`, which misses a URL from another frame. */
function isUrl(server: Server): server is string | URL {
  return typeof server === 'string' || typeof (server as URL | null)?.href === 'string';
}

function parseUrl(text: string | URL = ''): URL {
  let url: URL | undefined;
  try {
    url = new URL(text);
  } catch {
    // Refused below. The parser's own error would quote any password in it.
  }
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw invalidConfig('A server is an absolute HTTP or HTTPS URL, or { url, headers }.');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw invalidConfig(`The URL of ${url.origin} has a user, a query or a fragment. Use headers.`);
  }
  return url;
}
