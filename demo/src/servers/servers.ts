import { type Client, type ClientOptions, createClient } from 'twinexp';
import type { ServerSetting } from '../settings/names';

export interface NamedServer {
  /** The field that holds its address. */
  field: ServerSetting;
  url: string;
}

/** The servers of one run, as they were when it started. */
export interface Servers {
  list: NamedServer[];
  /** So many of them share each secret. The rest are spares. */
  shares: number;
  allowInsecureHttp: boolean;
}

/** How long the client waits for one request. A visitor gives up sooner than its default. */
const TIMEOUT_MS = 20_000;

/** A new client, which has learnt nothing about the servers yet. It outsources whatever it can. */
export function connect(servers: Servers, options: Omit<ClientOptions, 'servers'>): Client {
  const defaults = { outsource: 'always', timeoutMs: TIMEOUT_MS } as const;
  return createClient({ ...connectionTo(servers), ...defaults, ...options });
}

export function connectionTo({ list, shares, allowInsecureHttp }: Servers) {
  return { servers: list.map(({ url }) => url), shares, allowInsecureHttp };
}

export function serverName(field: ServerSetting): string {
  return field.replace('server', 'Server ');
}

/** The first server with that origin. */
export function serverAt({ list }: Servers, url: string | undefined): NamedServer | undefined {
  return list.find((server) => url && new URL(server.url).origin === new URL(url).origin);
}

/** Those that a client asks while none is at fault. */
export function withoutSpares(servers: Servers): Servers {
  return { ...servers, list: servers.list.slice(0, servers.shares) };
}
