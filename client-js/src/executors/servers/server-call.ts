// Carries out what `decide` says: it gives a call's rounds their servers, and keeps what is learnt.

import { throwIfAborted } from '../../core/abort.js';
import type { Steps } from '../../core/steps.js';
import type { Limits } from '../../core/types.js';
import { type Ask, type Decision, decide } from '../../faults/decision.js';
import type { CallHistory, Fault } from '../../faults/fault.js';
import { sharedOperator } from '../../faults/operators.js';
import { Countdown } from '../../transport/countdown.js';
import type { Endpoint } from '../../transport/endpoint.js';
import { probe, readDescriptions } from '../../transport/greeting.js';
import { Round } from '../../transport/round.js';
import type { Call } from '../call.js';
import { Deadline } from './deadline.js';
import type { ListedServer } from './listed-server.js';
import type { ServerList } from './server-list.js';

export interface CallShape {
  /** The milliseconds that the call would take without servers. */
  localMs(): Steps<number>;
  /** For a completion, what its draft has met. The rules on faults take them for one call. */
  readonly draft?: CallHistory;
}

/** What the work of a round gives. It is nothing if the round was stopped. */
type Outcome<T> = { readonly value: T } | Fault | undefined;
type RoundWork<T> = (round: Round, limits: readonly Limits[]) => Promise<Outcome<T>>;

/** One call's use of the servers. */
export class ServerCall {
  readonly list: ServerList;
  readonly call: Call;
  readonly history: { readonly faults: Fault[]; readonly operators: Map<string, string> };
  private readonly isCompletion: boolean;
  private readonly deadline: Deadline;
  private bytesUnderWay = 0;

  static async perform<T>(
    list: ServerList,
    call: Call,
    { localMs, draft }: CallShape,
    work: (servers: ServerCall) => Promise<T>,
  ): Promise<T> {
    const deadline = await Deadline.start({
      givenMs: call.deadlineMs ?? list.options.deadlineMs,
      isCompletion: draft !== undefined,
      givesUpEarly: list.policy.givesUpEarly,
      localMs: () => call.run('blindingMs', localMs()),
    });
    const servers = new ServerCall(list, call, deadline, draft);
    try {
      return await work(servers);
    } finally {
      deadline.cancel();
      list.bytesUnderWay -= servers.bytesUnderWay;
    }
  }

  private constructor(list: ServerList, call: Call, deadline: Deadline, draft?: CallHistory) {
    this.list = list;
    this.call = call;
    this.history = { faults: [...(draft?.faults ?? [])], operators: new Map(draft?.operators) };
    this.isCompletion = draft !== undefined;
    this.deadline = deadline;
  }

  /**
   * Does the work with a set of servers, and starts it over with another for as long as the rules
   * allow. Gives nothing if the call is to go on here, and throws if it is to fail.
   */
  async withServers<T>(work: RoundWork<T>): Promise<T | undefined> {
    for (let fault: Fault | undefined; ; ) {
      const next = this.follow(fault);
      if (next.kind === 'reject') throw next.error;
      if (next.kind === 'compute here') {
        this.call.statistics.fellBack = true;
        return undefined;
      }
      const outcome = await this.runRound(next, work);
      if (outcome && 'value' in outcome) return outcome.value;
      fault = outcome;
    }
  }

  /** Whether there are servers to be had. Afterwards their descriptions are known. */
  async meet(): Promise<boolean> {
    return (await this.withServers(async () => ({ value: true }))) ?? false;
  }

  /** Waits for another call, but leaves this one most of its time. Gives whether it can go on. */
  async waitBrieflyFor(other: Promise<unknown>): Promise<boolean> {
    let limit: Countdown | undefined;
    const timeUp = new Promise<void>((resolve) => {
      limit = new Countdown(this.deadline.remainingMs / 4, resolve);
    });
    const ended = Promise.race([other, timeUp]).then(() => ({ value: true }));
    const waiting = this.withServers((round) => round.wait(() => ended));
    return (await waiting.finally(() => limit?.cancel())) ?? false;
  }

  /** The servers that a round would have now, or any if there are too few. */
  likelyEndpoints(): Endpoint[] {
    const { next } = this.decide();
    const urls = next.kind === 'ask' ? next.servers : this.list.policy.servers;
    return urls.map((url) => this.list.at(url).endpoint);
  }

  /** So many bytes are about to be sent, after those of the calls that came first. */
  queueUp(bytes: number): void {
    this.list.bytesUnderWay += bytes - this.bytesUnderWay;
    this.bytesUnderWay = bytes;
    this.deadline.allowFor(this.list.bytesUnderWay);
  }

  private decide(fault?: Fault): Decision {
    const { list, history, isCompletion, deadline } = this;
    const now = { standings: list.standings, isCompletion, isOutOfTime: deadline.isOver };
    return decide(list.policy, { ...history, ...now }, fault);
  }

  /** The client remembers a fault before any hook or abort can end the call. */
  private follow(fault: Fault | undefined): Decision['next'] {
    const { list, call } = this;
    const { changes, reports, next } = this.decide(fault);
    if (fault) this.history.faults.push(fault);
    for (const [url, standing] of changes) list.at(url).change(standing);
    for (const error of reports) list.options.onServerFault?.(error);
    // An abort must not hide a lie of which nobody has been told.
    if (fault?.kind !== 'lie' || reports.length > 0) throwIfAborted(call.signal);
    return next;
  }

  private async runRound<T>(ask: Ask, work: RoundWork<T>): Promise<Outcome<T>> {
    const { call, deadline } = this;
    const { hasOtherWay } = ask;
    const servers = ask.servers.map((url) => this.list.at(url));
    const endpoints = servers.map(({ endpoint }) => endpoint);
    // Another way needs time too, so no wait for a resend may take over half of what is left.
    const remainingMs = () => deadline.remainingMs / (hasOtherWay ? 2 : 1);
    const round = new Round(endpoints, call, { hasOtherWay, remainingMs });
    const trials = servers.map((server) => server.onTrial());
    const watches = servers.map((server) =>
      server.watch(() => this.leaveIfRuledOut(server, round)),
    );
    deadline.watch(round, ask.replaceable);

    try {
      const limits = await this.open(round, ask);
      const result = limits && (await work(round, limits));
      const outcome = result ?? (round.failure && { kind: 'outage' as const, ...round.failure });
      if (outcome && 'value' in outcome) for (const pass of trials) pass();
      else if (outcome) forgetDescriptions(round);
      return outcome;
    } finally {
      round.stop();
      for (const stopWatching of watches) stopWatching();
    }
  }

  /** Gives the servers' limits, once they have passed any probe and named different operators. */
  private async open(round: Round, { servers, probed }: Ask): Promise<Limits[] | undefined> {
    const doubtful = round.endpoints.filter(({ url }) => probed.includes(url));
    const descriptions = (await probe(round, doubtful)) && (await readDescriptions(round));
    if (!descriptions) return undefined;

    const { operators } = this.history;
    for (const [index, { operator }] of descriptions.entries()) {
      if (operator !== undefined && !operators.has(servers[index]))
        operators.set(servers[index], operator);
    }
    if (!sharedOperator(servers, operators)) return descriptions.map(({ limits }) => limits);
    forgetDescriptions(round);
    return undefined;
  }

  /** Another call has changed the standing of one of this round's servers. */
  private leaveIfRuledOut({ endpoint, standing }: ListedServer, round: Round): void {
    if (standing === 'usable') return;
    const { next } = this.decide();
    if (next.kind !== 'ask' || !next.servers.includes(endpoint.url)) round.stop();
  }
}

/** The limits may have changed, or another server may stand at one of those URLs now. */
function forgetDescriptions({ endpoints }: Round): void {
  for (const { description } of endpoints) description.forget();
}
