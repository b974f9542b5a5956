import { throwIfAborted, unlessAborted } from '../core/abort.js';
import type { Calculator } from '../core/calculator.js';
import type { Steps } from '../core/steps.js';
import type { Intercept, Statistics } from '../core/types.js';
import { type Deadline, OutOfPatience, type Waiting } from './deadline.js';
import type { Endpoint } from './endpoint.js';
import type { HttpRequest } from './http/attempt.js';
import { send } from './http/resend.js';
import { knownInfo, type Offer, offersOf } from './info.js';

/** The servers of one round. */
export interface Link {
  /** A question goes to the endpoint at its own index, and never to another. */
  readonly endpoints: readonly Endpoint[];
  readonly intercept?: Intercept | undefined;
  /** Lets 0 pass as a result. The checks are unsound with it, since 0 meets their equations. */
  readonly allowZero?: boolean;
  /** Whether another server could take the place of one of these. */
  readonly hasSpare?: boolean;
}

/** What a round needs of the call that it belongs to. */
export interface Caller {
  readonly signal: AbortSignal | undefined;
  readonly statistics: Statistics;
  readonly deadline: Deadline;
  readonly calculator: Calculator;
  run<T>(phase: 'blindingMs' | 'checkingMs', steps: Steps<T>): Promise<T>;
}

/** What the servers offer. It costs a request only where that is not known yet. */
export function readOffers(link: Link, call: Caller): Promise<Offer[]> {
  const round = new Round(link, call);
  return round.run(() => round.offers());
}

/** One wait for the servers. Whatever ends it cancels all of its requests. */
export class Round implements Waiting {
  readonly link: Link;
  readonly call: Caller;
  readonly hasSpare: boolean;
  /** Ends the round with this error. */
  fail: (error: unknown) => void = () => {};
  private readonly controller = new AbortController();
  /** The servers that have not done their part, and the requests that are with them. */
  private readonly awaited = new Set<Endpoint>();
  private readonly unanswered = new Set<{ readonly endpoint: Endpoint }>();

  constructor(link: Link, call: Caller) {
    this.link = link;
    this.call = call;
    this.hasSpare = link.hasSpare === true;
  }

  /** Aborts when the round ends. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Ends with the work, or with the first failure, an abort or the deadline. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    const { deadline, signal } = this.call;
    throwIfAborted(signal);
    const stopWatching = deadline.watch(this);
    try {
      const ended = new Promise<T>((resolve, reject) => {
        this.fail = reject;
        work().then(resolve, reject);
      });
      return await unlessAborted(ended, signal);
    } catch (error) {
      // The limits may have changed, or another server may stand at that URL now.
      const isFailure = !signal?.aborted && !(error instanceof OutOfPatience);
      if (isFailure) for (const { description } of this.link.endpoints) description.forget();
      throw error;
    } finally {
      stopWatching();
      this.controller.abort();
    }
  }

  /** Gives each server its part of the work. */
  withEach<T>(task: (endpoint: Endpoint, server: number) => Promise<T>): Promise<T[]> {
    const tasks = this.link.endpoints.map((endpoint, server) => {
      this.awaited.add(endpoint);
      return task(endpoint, server).finally(() => this.awaited.delete(endpoint));
    });
    return Promise.all(tasks);
  }

  async offers(): Promise<Offer[]> {
    const infos = await this.withEach((endpoint) =>
      this.waitFor(endpoint, knownInfo(endpoint, this.signal)),
    );
    return offersOf(this.link.endpoints, infos);
  }

  /** Sends when the link has room. If the server went away meanwhile, it gives up at once. */
  post(endpoint: Endpoint, request: Omit<HttpRequest, 'signal'>): Promise<Uint8Array> {
    const { url, lastOutage, uplink } = endpoint;
    const { signal } = this;
    const bytes = Math.max(request.body?.length ?? 0, request.answerBytes ?? 0);
    return uplink.carry(url, bytes, signal, () => {
      if (endpoint.lastOutage !== lastOutage) throw endpoint.lastOutage;
      return this.waitFor(endpoint, send(endpoint, { ...request, signal }));
    });
  }

  /** While all of several are busy the link may be at fault, so nobody lags. */
  laggards(): string[] {
    const { length } = this.link.endpoints;
    if (length > 1 && this.awaited.size === length) return [];
    return [...new Set([...this.unanswered].map(({ endpoint }) => endpoint.url))];
  }

  ownDelay(): string {
    const held = this.link.endpoints.find(({ headers }) => headers.waiting > 0);
    return held ? `The headers function of ${held.url} had not answered.` : '';
  }

  private waitFor<T>(endpoint: Endpoint, answer: Promise<T>): Promise<T> {
    const request = { endpoint };
    this.unanswered.add(request);
    return answer.finally(() => this.unanswered.delete(request));
  }
}
