// Which servers take a round, and what follows when one of them fails or lies.

import { TwinexpError, UnusableServer } from '../core/errors.js';
import type { ClientOptions, Intercept } from '../core/types.js';
import type { Endpoint } from '../transport/endpoint.js';
import { probe } from '../transport/greeting.js';
import { isUnavailable } from '../transport/http/resend.js';
import { SameOperator } from '../transport/info.js';
import type { Link } from '../transport/round.js';
import type { Call } from './call.js';
import { FailedCheck } from './rounds.js';

/** Long enough for the calls of one ballot, and short enough that a later one tries again. */
const OUTAGE_MS = 30_000;

/** Tells a client that may fall back that too few servers are left. */
export class NoServers extends Error {}

export interface RosterOptions extends Link, Pick<ClientOptions, 'onServerFault'> {
  /** How many servers share each secret. It never changes. */
  readonly shares: number;
  readonly mayFallBack?: boolean;
}

export class Roster {
  readonly shares: number;
  private readonly options: RosterOptions;
  /** For the life of the client. */
  private readonly liars = new Set<Endpoint>();
  /** When each was last unavailable. */
  private readonly outages = new Map<Endpoint, number>();

  constructor(options: RosterOptions) {
    this.options = options;
    this.shares = options.shares;
  }

  /** The servers that a round would have now, if there are enough. Otherwise any. */
  likely(call: Call): readonly Endpoint[] {
    return this.choose(call) ?? this.options.endpoints.slice(0, this.shares);
  }

  /** Throws if too few are usable. */
  linkFor(call: Call): Link {
    const { endpoints: listed, allowZero = false, mayFallBack } = this.options;
    const endpoints = this.choose(call);
    const candidates = this.candidates(call);
    if (endpoints) {
      const hasSpare = candidates.length > endpoints.length;
      return { endpoints, allowZero, hasSpare, intercept: this.interceptFor(endpoints) };
    }
    const { cause } = call.faults;
    // Two servers of one operator are a mistake in the settings, which a fallback would hide.
    const isMisconfigured = cause instanceof SameOperator && candidates.length === listed.length;
    if (mayFallBack && !isMisconfigured) throw new NoServers();
    if (cause) throw cause;
    const liars = [...this.liars].map(({ url }) => url).join(' and ');
    throw new TwinexpError('UNREACHABLE', `Too few servers are left, since ${liars} lied.`);
  }

  /**
   * Does the work with a set of servers, and starts it over with another for as long as the rules
   * allow. `catchesEveryLie` says whether it is verified or compared.
   */
  async withServers<T>(
    call: Call,
    catchesEveryLie: boolean,
    work: (link: Link) => Promise<T>,
  ): Promise<T> {
    for (;;) {
      const link = this.linkFor(call);
      try {
        await this.welcomeBack(link, call);
        return await work(link);
      } catch (error) {
        if (error instanceof SameOperator) this.noteClash(error, call);
        else if (error instanceof FailedCheck) this.noteLies(error.faults, catchesEveryLie, call);
        else if (!(error instanceof TwinexpError)) throw error;
        else if (this.isOutage(error)) this.noteOutage(error, link, call);
        else if (error.code === 'BAD_RESPONSE') this.noteLies([error], catchesEveryLie, call);
        else throw error;
      }
    }
  }

  /** Those that the call may still use. One that was away a moment ago is a last resort. */
  private candidates({ faults }: Call): Endpoint[] {
    const { endpoints, mayFallBack } = this.options;
    const usable = endpoints.filter((each) => !this.liars.has(each) && !faults.dropped.has(each));
    const isAway = (each: Endpoint) =>
      performance.now() < (this.outages.get(each) ?? -Infinity) + OUTAGE_MS;
    return [
      ...usable.filter((each) => !isAway(each)),
      ...(mayFallBack ? [] : usable.filter(isAway)),
    ];
  }

  /** The first so many candidates, of which no two are known to have one operator. */
  private choose(call: Call): Endpoint[] | undefined {
    const { cause, clashes, hasLostTrust } = call.faults;
    if (hasLostTrust || (cause && call.deadline.remainingMs <= 0)) return undefined;
    const chosen: Endpoint[] = [];
    for (const next of this.candidates(call)) {
      const hasClash = clashes.some(
        (pair) => pair.includes(next) && pair.some((each) => chosen.includes(each)),
      );
      if (!hasClash && chosen.push(next) === this.shares) {
        return this.options.endpoints.filter((each) => chosen.includes(each));
      }
    }
    return undefined;
  }

  /** Where the call has another way, a server that was away gets a probe and not a whole deadline. */
  private async welcomeBack({ endpoints, hasSpare }: Link, call: Call): Promise<void> {
    const back = endpoints.filter((each) => this.outages.has(each));
    if (back.length > 0 && (hasSpare || this.options.mayFallBack))
      await probe({ endpoints: back }, call);
    for (const each of back) this.outages.delete(each);
  }

  /** A client with no spare and nobody to tell must not pass over a refusal in silence. */
  private isOutage(error: TwinexpError): boolean {
    const { endpoints, onServerFault } = this.options;
    const isRefusal = error.code === 'REJECTED' || error instanceof UnusableServer;
    return (
      isUnavailable(error) || (isRefusal && (endpoints.length > this.shares || !!onServerFault))
    );
  }

  private noteClash(error: SameOperator, { faults }: Call): void {
    faults.clashes.push(this.options.endpoints.filter(({ url }) => error.servers.includes(url)));
    faults.cause = error;
  }

  /** A missed deadline that names nobody sets the whole round aside. */
  private noteOutage(error: TwinexpError, link: Link, call: Call): void {
    const { faults } = call;
    const named = this.endpointOf(error);
    const isNews = !named || !faults.dropped.has(named);
    for (const each of named && isNews ? [named] : link.endpoints) {
      faults.dropped.add(each);
      if (isNews) this.outages.set(each, performance.now());
    }
    faults.cause = error;
    if (isNews && (this.options.mayFallBack || this.choose(call)))
      this.options.onServerFault?.(error);
  }

  /** Another round after a failed challenge would give an accomplice another try. */
  private noteLies(
    lies: readonly TwinexpError[],
    catchesEveryLie: boolean,
    { faults }: Call,
  ): void {
    const { onServerFault } = this.options;
    if (!onServerFault) throw lies[0];
    for (const lie of lies) {
      const liar = this.endpointOf(lie);
      if (liar) this.liars.add(liar);
      if (!liar || !catchesEveryLie) faults.hasLostTrust = true;
    }
    [faults.cause] = lies;
    for (const lie of lies) onServerFault(lie);
  }

  private endpointOf({ server }: TwinexpError): Endpoint | undefined {
    return this.options.endpoints.find(({ url }) => url === server);
  }

  /** The caller knows a server by its place in the whole list. */
  private interceptFor(chosen: readonly Endpoint[]): Intercept | undefined {
    const { endpoints, intercept } = this.options;
    if (!intercept) return undefined;
    return (request, send) =>
      intercept({ ...request, server: endpoints.indexOf(chosen[request.server]) }, send);
  }
}
