import type { ClientOptions } from '../../core/types.js';
import type { Standing } from '../../faults/fault.js';
import type { Policy } from '../../faults/policy.js';
import type { Endpoint } from '../../transport/endpoint.js';
import { LinkEstimate } from '../costs/link-estimate.js';
import type { ListedServer } from './listed-server.js';

export interface ListOptions extends Pick<ClientOptions, 'deadlineMs' | 'onServerFault'> {
  readonly allowZero: boolean;
}

/** A client's servers, and what all of its calls have in common. */
export class ServerList {
  /** In the order of `policy.servers`. */
  readonly servers: readonly ListedServer[];
  readonly policy: Policy;
  readonly options: ListOptions;
  readonly link = new LinkEstimate();
  /** What the calls that are under way have put on the link, or in its queues. */
  bytesUnderWay = 0;

  constructor(servers: readonly ListedServer[], policy: Policy, options: ListOptions) {
    this.servers = servers;
    this.policy = policy;
    this.options = options;
  }

  get standings(): Map<string, Standing> {
    return new Map(this.servers.map(({ endpoint, standing }) => [endpoint.url, standing]));
  }

  at(url: string): ListedServer {
    return this.servers[this.policy.servers.indexOf(url)];
  }

  hasBanned(endpoints: readonly Endpoint[]): boolean {
    return endpoints.some(({ url }) => this.at(url).standing === 'banned');
  }
}
