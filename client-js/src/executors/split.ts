// Several servers, each with one share. A job takes one round, after one for any masks that it lacks.

import { masksNeeded, planShared, type Sharing } from '../checks/shared-round.js';
import { invalidInput } from '../core/errors.js';
import { formulasOf, hasSecret, type Job, withoutEmpty } from '../core/job.js';
import { secureRandom } from '../core/random.js';
import type { Steps } from '../core/steps.js';
import type { Check } from '../core/types.js';
import { Membership } from '../groups/membership.js';
import type { Structure } from '../groups/validation.js';
import { correctEarly, type Phases } from '../protocols/ahead.js';
import {
  computeMasks,
  drawMasks,
  exposedBases,
  type Mask,
  type MaskGroup,
  maskGroupOf,
  pairUp,
} from '../protocols/masks.js';
import { followedBy, locally, type Planner } from '../protocols/plan.js';
import { shortestSplit } from '../protocols/splits.js';
import type { Call } from './call.js';
import { favoursServers, standInForLate, standInMasks, type Way } from './costs.js';
import type { Ahead, Demand, Executor, Wishes } from './executor.js';
import { computeHere } from './here.js';
import { MaskStore } from './mask-store.js';
import type { Servers } from './servers.js';

/** Roughly the part of a call that making its masks takes. */
const MASKS_FRACTION = 0.2;

export class Split implements Executor {
  private readonly servers: Servers;
  private readonly group: Structure;
  private readonly maskGroup: MaskGroup | undefined;
  private readonly membership: Membership;
  private readonly store = new MaskStore();

  constructor(servers: Servers, group: Structure) {
    this.servers = servers;
    this.group = group;
    this.maskGroup = maskGroupOf(group);
    this.membership = new Membership(group);
  }

  admit({ check, secret, needsMasks, baseInSubgroup }: Demand): void {
    // With nothing secret, any check is a comparison, which is sound in every group.
    if (check === 'verify' && secret !== 'none' && !this.group.verifiable) {
      throw invalidInput(
        'Verification is not available in this group, since p-1 may have small factors. ' +
          'Pass check: { challenges: c } instead.',
      );
    }
    if (needsMasks && !this.requireMaskGroup().hidesAnyBase && !baseInSubgroup) {
      throw invalidInput(
        'In this group a secret base with a secret exponent is hidden only if it has order q. ' +
          'If yours do, pass baseInSubgroup: true.',
      );
    }
  }

  async run(job: Job, { check, forecast }: Wishes, call: Call): Promise<bigint[]> {
    const { servers } = this;
    const ways = () => this.waysFor(job, check);
    const isSent = forecast
      ? favoursServers(forecast)
      : !servers.pace || (await servers.quickestNow(ways, job.products, call));
    return isSent ? this.send(job, check, call) : computeHere(job, call);
  }

  /** A draft that will be completed locally needs no masks. Its round may change the forecast. */
  async draft(phases: Phases, wishes: Wishes, call: Call): Promise<Ahead> {
    const forecast = await this.forecastLate(phases, wishes, call);
    if (forecast && !favoursServers(forecast))
      return { results: await this.run(formulasOf(phases.early), wishes, call), forecast };
    const ahead = await this.draftForSending(phases, wishes, call);
    await this.servers.greetUnlessAsked(call);
    return { ...ahead, forecast: await this.forecastLate(phases, wishes, call) };
  }

  async prepare(masks: number, call: Call): Promise<void> {
    await this.servers.greet(call);
    await this.store.topUp(masks, (count) => this.makeMasks(count, 'grid', call, 1), call.signal);
  }

  private async draftForSending(phases: Phases, wishes: Wishes, call: Call): Promise<Ahead> {
    const { check } = wishes;
    const count = exposedBases(phases.late).length;
    if (count === 0) return { results: await this.run(formulasOf(phases.early), wishes, call) };
    const group = this.requireMaskGroup();
    if (check !== 'verify') {
      const masks = { group, masks: await this.takeMasks(count, 'formulas', call) };
      const early = await call.run('blindingMs', correctEarly(phases, masks));
      return { results: await this.send(formulasOf(early), check, call), masks };
    }
    // A verified job can make the masks too, which saves their round.
    const { logarithms, job } = await call.run(
      'blindingMs',
      drawMasks(count, group, secureRandom()),
    );
    const early = await call.run('blindingMs', correctEarly(phases, { group, masks: logarithms }));
    const results = await this.send(formulasOf([...early, ...job.products]), check, call);
    const masks = await call.run('checkingMs', pairUp(logarithms, results.splice(early.length)));
    return { results, masks: { group, masks } };
  }

  private async send(whole: Job, check: Check, call: Call): Promise<bigint[]> {
    const { job, spread } = withoutEmpty(whole);
    if (job.products.length === 0) return spread([]);
    const masks = await this.takeMasks(masksNeeded(job), job.kind, call);
    const members = await call.run(
      'blindingMs',
      this.membership.membersOf(job.products, call.calculator),
    );
    const sharing = this.sharing(check, masks, members);
    const catchesEveryLie = check === 'verify' || (check !== 'none' && !hasSecret(job.products));
    return spread(
      await this.servers.round((tools) => planShared(job, sharing, tools), catchesEveryLie, call),
    );
  }

  private sharing(
    check: Check,
    masks: readonly Mask[] = [],
    members?: ReadonlySet<bigint>,
  ): Sharing {
    const { group, maskGroup, servers } = this;
    return {
      shares: servers.roster.shares,
      rule: shortestSplit(group, members),
      check,
      masks,
      maskGroup,
    };
  }

  private takeMasks(count: number, kind: Job['kind'], call: Call): Promise<Mask[]> {
    // No mask is spent on a call that has no servers.
    this.servers.roster.linkFor(call);
    return this.store.take(count, (missing) => this.makeMasks(missing, kind, call, MASKS_FRACTION));
  }

  private makeMasks(count: number, kind: Job['kind'], call: Call, until: number): Promise<Mask[]> {
    return this.servers.round(this.masksPlanner(count, kind), true, call, until);
  }

  /**
   * Masks are verified whatever check the caller chose, or else computed here: a server that could
   * bend v, by answering 1 for instance, would show x to the others.
   */
  private masksPlanner(count: number, kind: Job['kind']): Planner<Mask[]> {
    const [group, sharing] = [this.requireMaskGroup(), this.sharing('verify')];
    const { verifiable } = this.group;
    return function* (tools) {
      if (!verifiable) return locally(computeMasks(count, group, tools));
      const { logarithms, job } = yield* drawMasks(count, group, tools.random);
      const plan = yield* planShared({ ...job, kind }, sharing, tools);
      return followedBy(plan, (values) => pairUp(logarithms, values));
    };
  }

  private *waysFor(whole: Job, check: Check): Steps<Way[]> {
    const { job } = withoutEmpty(whole);
    const needed = masksNeeded(job);
    const missing = needed - this.store.size;
    const sharing = this.sharing(check, standInMasks(needed));
    const planner: Planner<unknown> = (tools) => planShared(job, sharing, tools);
    yield;
    return [
      { planners: missing > 0 ? [this.masksPlanner(missing, job.kind), planner] : [planner] },
    ];
  }

  /** A client that always outsources has none. */
  private async forecastLate({ late }: Phases, { check }: Wishes, call: Call) {
    if (!this.servers.pace) return undefined;
    const job = await call.run('blindingMs', standInForLate(late, this.maskGroup, call.calculator));
    await this.servers.quickest(() => this.waysFor(job, check), late, call);
    return call.statistics.forecast;
  }

  private requireMaskGroup(): MaskGroup {
    if (this.maskGroup) return this.maskGroup;
    throw invalidInput(
      'A secret base with a secret exponent needs a safe prime, or a group that names q and g.',
    );
  }
}
