import { type Client, type ClientOptions, createClient } from 'twinexp';
import type { ServerSetting } from '../settings/names';

export interface NamedServer {
  /** The field that holds its address. */
  field: ServerSetting;
  url: string;
  /** Absent if it did not describe itself. */
  backend?: string;
}

/** The servers of one run, as they were when it started. */
export interface Servers {
  list: NamedServer[];
  /** So many of them share each secret. The rest are spares. */
  shares: number;
  allowInsecureHttp: boolean;
}

/** A new client, which has learnt nothing about the servers yet. It outsources whatever it can. */
export function connect(
  { list, shares, allowInsecureHttp }: Servers,
  options: Omit<ClientOptions, 'servers'>,
): Client {
  const servers = list.map(({ url }) => url);
  return createClient({ servers, shares, allowInsecureHttp, outsource: 'always', ...options });
}

export function serverName(field: ServerSetting): string {
  return field.replace('server', 'Server ');
}

/** No two servers have one origin. */
export function serverAt({ list }: Servers, url: string | undefined): NamedServer | undefined {
  return list.find((server) => url && new URL(server.url).origin === new URL(url).origin);
}

/** Those that a client asks while none is at fault. */
export function withoutSpares(servers: Servers): Servers {
  return { ...servers, list: servers.list.slice(0, servers.shares) };
}
