import { invalidConfig, isIntegerIn, TwinexpError } from '../core/errors.js';
import { refuseNearMisses } from '../core/names.js';
import type { ConnectionOptions, Server, ServerInfo } from '../core/types.js';
import { ServerHeaders } from './http/headers.js';
import { Uplink } from './http/uplink.js';
import { Shared } from './shared.js';
import type { Wire } from './wire/wire.js';

const DEFAULT_TIMEOUT_MS = 60_000;
/** Timers overflow beyond this, which is over 24 days. */
const MAX_TIMER_MS = 0x7fff_ffff;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** What a client's servers have in common. */
interface Connection extends Pick<ConnectionOptions, 'onRequest'> {
  readonly wire: Wire;
  readonly uplink: Uplink;
  readonly timeoutMs: number;
  /** Whether to follow `Retry-After` up to the time-out. A client with another way does not. */
  readonly isPatient: boolean;
}

/** One server, and what the client has learnt about it. */
export interface Endpoint extends Connection {
  readonly url: string;
  readonly headers: ServerHeaders;
  readonly description: Shared<ServerInfo | undefined>;
  readonly probe: Shared<void>;
  /** How many requests it has served. */
  served: number;
  /** Of all that it was ever sent. */
  shortestShareBits: number;
  /** Why the client last gave up on it as unreachable or busy. */
  lastOutage?: TwinexpError;
}

/** Gives the endpoint of a server. All that come from one such function share a link. */
export type Connect = (server: Server) => Endpoint;

export function connector(wire: Wire, options: ConnectionOptions, isPatient = true): Connect {
  const timeoutMs = readDuration(options.timeoutMs, 'timeoutMs') ?? DEFAULT_TIMEOUT_MS;
  const { onRequest } = options;
  if (onRequest !== undefined && typeof onRequest !== 'function') {
    throw invalidConfig('onRequest must be a function.');
  }
  const connection = { wire, uplink: new Uplink(timeoutMs), timeoutMs, isPatient, onRequest };
  return (server) => {
    const given = isUrl(server)
      ? { url: server }
      : refuseNearMisses(server, ['url', 'headers'], invalidConfig);
    const { protocol, hostname, origin, pathname } = parseUrl(given.url);
    if (protocol === 'http:' && !LOOPBACK.test(hostname) && options.allowInsecureHttp !== true) {
      throw invalidConfig(
        `${origin} is not HTTPS, and whoever reads both links learns the secrets. ` +
          'Use HTTPS, or set allowInsecureHttp.',
      );
    }
    const url = origin + pathname.replace(/^\/$/, '');
    return {
      ...connection,
      url,
      headers: new ServerHeaders(url, given.headers),
      probe: new Shared(),
      description: new Shared(),
      served: 0,
      shortestShareBits: Infinity,
    };
  };
}

/** Refuses two servers of one origin. */
export function requireApart(endpoints: readonly Endpoint[]): readonly Endpoint[] {
  const origins = endpoints.map(({ url }) => new URL(url).origin);
  const twice = origins.find((origin, index) => origins.indexOf(origin) < index);
  if (twice) throw invalidConfig(`Two servers are at ${twice}, which would get both shares.`);
  return endpoints;
}

/** An optional setting in milliseconds, cut to what a timer can count. */
export function readDuration(ms: unknown, name: string): number | undefined {
  if (ms === undefined) return undefined;
  if (!isIntegerIn(ms, 1, Infinity))
    throw invalidConfig(`${name} must be a positive whole number.`);
  return Math.min(ms, MAX_TIMER_MS);
}

export function badResponse({ url }: Endpoint, fault: string): TwinexpError {
  return new TwinexpError('BAD_RESPONSE', `${url} ${fault}.`, { server: url });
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
