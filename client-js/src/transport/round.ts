import { throwIfAborted, unlessAborted } from '../core/abort.js';
import type { Calculator } from '../core/calculator.js';
import { TwinexpError } from '../core/errors.js';
import type { Steps } from '../core/steps.js';
import type { Statistics } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
import type { HttpRequest } from './http/attempt.js';
import { isUnavailable, NO_RESEND, send, type Urgency } from './http/send.js';

/** What a round needs of the call that it belongs to. */
export interface Caller {
  readonly signal: AbortSignal | undefined;
  readonly statistics: Statistics;
  readonly calculator: Calculator;
  run<T>(phase: 'blindingMs' | 'checkingMs', steps: Steps<T>, signal?: AbortSignal): Promise<T>;
}

/**
 * The requests of one call to one set of servers. The first failure stops the round, and cancels
 * them all. What follows a failure is not decided here.
 */
export class Round {
  /** A question goes to the endpoint at its own index, and never to another. */
  readonly endpoints: readonly Endpoint[];
  readonly call: Caller;
  readonly urgency: Urgency;
  /** What stopped it, with the servers that were then failing with no HTTP status. */
  failure: { readonly error: TwinexpError; readonly silent: readonly string[] } | undefined;
  private readonly controller = new AbortController();
  /** What stopped it, if that was an exception of the page's own. */
  private exception: { readonly error: unknown } | undefined;
  /** One entry for each request that is queued or in flight. */
  private readonly unanswered = new Set<{ readonly endpoint: Endpoint }>();
  /** Each server's last attempt from before the present wait. */
  private earlierAttempts: readonly Endpoint['lastAttempt'][];

  constructor(endpoints: readonly Endpoint[], call: Caller, urgency: Urgency) {
    this.endpoints = endpoints;
    this.call = call;
    this.urgency = urgency;
    this.earlierAttempts = endpoints.map(({ lastAttempt }) => lastAttempt);
  }

  /** Aborts when the round stops. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** The servers that owe the round an answer. */
  get awaited(): Endpoint[] {
    const owing = [...this.unanswered].map(({ endpoint }) => endpoint);
    return this.endpoints.filter((endpoint) => owing.includes(endpoint));
  }

  /** Gives the work's result, or nothing if the round stops first. An abort or a hook's error throws. */
  async wait<T>(work: () => Promise<T>): Promise<T | undefined> {
    throwIfAborted(this.call.signal);
    if (this.signal.aborted) return undefined;
    this.earlierAttempts = this.endpoints.map(({ lastAttempt }) => lastAttempt);
    try {
      return await unlessAborted(unlessAborted(work(), this.signal), this.call.signal);
    } catch (error) {
      throwIfAborted(this.call.signal);
      if (this.exception) throw this.exception.error;
      if (!this.signal.aborted) throw error;
      return undefined;
    }
  }

  /** Waits for one answer of a server. If that fails, by whoever's fault, the round stops. */
  async expect<T>(
    endpoint: Endpoint,
    answer: Promise<T>,
    isServersFault: (error: TwinexpError) => boolean = () => true,
  ): Promise<T> {
    const request = { endpoint };
    this.unanswered.add(request);
    try {
      return await answer;
    } catch (error) {
      if (error instanceof TwinexpError && isServersFault(error)) {
        this.stop(error, endpoint.lastAttempt?.end === 'time-out');
      } else if (!this.signal.aborted) {
        this.exception = { error };
        this.stop();
      }
      throw error;
    } finally {
      this.unanswered.delete(request);
    }
  }

  /**
   * Sends a request when its turn comes. If the server has failed another meanwhile, the queue must
   * not take a time-out for each: this one fails too, or gets one attempt if failing is quick.
   */
  post(endpoint: Endpoint, request: HttpRequest): Promise<Uint8Array> {
    const { lastOutage, queue } = endpoint;
    const bytes = Math.max(request.body?.length ?? 0, request.answerBytes ?? 0);
    return queue.run(bytes, this.signal, async () => {
      if (endpoint.lastOutage !== lastOutage) {
        if (endpoint.lastAttempt?.end === 'time-out') throw endpoint.lastOutage;
        return send(endpoint, request, this.signal, NO_RESEND);
      }
      return send(endpoint, request, this.signal, this.urgency).catch((error) => {
        if (error instanceof TwinexpError && isUnavailable(error)) endpoint.lastOutage = error;
        throw error;
      });
    });
  }

  /** Only the first stop counts. After a long wait, a server that has said nothing is silent too. */
  stop(error?: TwinexpError, isAfterLongWait = false): void {
    if (this.signal.aborted) return;
    const { awaited, earlierAttempts } = this;
    const isSilent = (endpoint: Endpoint, index: number) =>
      endpoint.lastAttempt === earlierAttempts[index]
        ? isAfterLongWait && awaited.includes(endpoint)
        : endpoint.lastAttempt?.end !== 'status';
    this.failure = error && {
      error,
      silent: this.endpoints.filter(isSilent).map(({ url }) => url),
    };
    this.controller.abort();
  }
}
