import type { Standing } from '../../faults/fault.js';
import type { Endpoint } from '../../transport/endpoint.js';

/** Long enough for the calls of one ballot, and short enough that a later one tries again. */
const SET_ASIDE_MS = 30_000;

/** One of a client's servers, and what the client remembers of it. */
export class ListedServer {
  readonly endpoint: Endpoint;
  private readonly watchers = new Set<() => void>();
  private verdict: { readonly standing: Standing; readonly time: number } | undefined;

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
  }

  get standing(): Standing {
    if (!this.verdict) return 'usable';
    const { standing, time } = this.verdict;
    const hasRested = standing === 'set aside' && performance.now() - time >= SET_ASIDE_MS;
    return hasRested ? 'due for a probe' : standing;
  }

  /** A ban is for good. */
  change(standing: Standing): void {
    if (this.standing === 'banned') return;
    this.verdict = standing === 'usable' ? undefined : { standing, time: performance.now() };
    for (const watcher of this.watchers) watcher();
  }

  /** Calls back after each change, until the function that it gives is called. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Gives a function for when it has served. That makes it usable, unless it has failed since now. */
  onTrial(): () => void {
    const { verdict } = this;
    return () => {
      if (verdict && verdict === this.verdict) this.change('usable');
    };
  }
}
