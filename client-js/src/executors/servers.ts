import type { Product } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Planner } from '../protocols/plan.js';
import { greet, ping } from '../transport/greeting.js';
import type { Offer } from '../transport/info.js';
import type { Pace } from '../transport/pace.js';
import { readOffers } from '../transport/round.js';
import type { Call } from './call.js';
import { quickestOf, type RoundMs, type Way } from './costs.js';
import type { Roster } from './roster.js';
import { runRound } from './rounds.js';

/** What both kinds of outsourcing do with their servers. */
export class Servers {
  readonly roster: Roster;
  /** Absent for a client that outsources whatever the link is like. */
  readonly pace: Pace | undefined;

  constructor(roster: Roster, pace?: Pace) {
    this.roster = roster;
    this.pace = pace;
  }

  /** On a spare, the round is planned anew: no share and no answer of the old one is used again. */
  round<T>(planner: Planner<T>, catchesEveryLie: boolean, call: Call, until = 1): Promise<T> {
    return this.roster.withServers(call, catchesEveryLie, (link) =>
      runRound(planner, link, call, { until, pace: this.pace }),
    );
  }

  offers(call: Call): Promise<Offer[]> {
    return this.roster.withServers(call, true, (link) => readOffers(link, call));
  }

  greet(call: Call): Promise<void> {
    return this.roster.withServers(call, true, async (link) => {
      await greet(link, call);
      this.pace?.noteDelay(await ping(link, call));
    });
  }

  /** A completion takes one round trip only if its draft has opened the way. */
  async greetUnlessAsked(call: Call): Promise<void> {
    if (call.statistics.requests === 0) await this.greet(call);
  }

  /** For a job that is due now. Servers not yet met are asked their speed, if they may be worth it. */
  async quickestNow<Kind extends Way>(
    ways: () => Steps<Kind[]>,
    products: readonly Product[],
    call: Call,
  ): Promise<Kind | undefined> {
    const openingMs = this.pace?.openingMs(this.roster.likely(call)) ?? 0;
    if (openingMs > 0) {
      if (!(await this.quickest(ways, products, call, openingMs))) return undefined;
      await this.offers(call);
    }
    return this.quickest(ways, products, call);
  }

  /** For a job whose connections will be open. */
  quickest<Kind extends Way>(
    ways: () => Steps<Kind[]>,
    products: readonly Product[],
    call: Call,
    openingMs = 0,
  ) {
    const endpoints = this.roster.likely(call);
    const roundMs: RoundMs = (load) => this.pace?.roundMs(load, endpoints) ?? 0;
    const times = { roundMs, openingMs };
    return call.run('blindingMs', quickestOf(ways(), products, times, call));
  }
}
