// Several servers, each with one share. A job takes one round, after one for any masks that it lacks.

import { masksNeeded, planShared } from '../checks/shared-round.js';
import { invalidInput } from '../core/errors.js';
import type { Job } from '../core/job.js';
import { secureRandom } from '../core/random.js';
import { Membership } from '../groups/membership.js';
import type { Structure } from '../groups/validation.js';
import {
  computeMasks,
  drawMasks,
  type Mask,
  type MaskGroup,
  maskGroupOf,
  pairUp,
} from '../protocols/masks.js';
import { followedBy, type Planner } from '../protocols/plan.js';
import { shortestSplit } from '../protocols/splits.js';
import { greet } from '../transport/greeting.js';
import type { Link } from '../transport/round.js';
import type { Call } from './call.js';
import { type Demand, type Executor, type Wishes, withoutEmpty } from './executor.js';
import { MaskStore } from './mask-store.js';
import { runRound } from './rounds.js';

/** Roughly the part of a call that making its masks takes. */
const MASKS_FRACTION = 0.2;

export class Split implements Executor {
  private readonly link: Link;
  private readonly group: Structure;
  private readonly maskGroup: MaskGroup | undefined;
  private readonly membership: Membership;
  private readonly store = new MaskStore();

  constructor(link: Link, group: Structure) {
    this.link = link;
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

  async run(whole: Job, { check }: Wishes, call: Call): Promise<bigint[]> {
    const { job, spread } = withoutEmpty(whole);
    if (job.products.length === 0) return spread([]);
    const make = (count: number) => this.makeMasks(count, job.kind, call, MASKS_FRACTION);
    const masks = await this.store.take(masksNeeded(job), make);
    const members = await call.run(
      'blindingMs',
      this.membership.membersOf(job.products, call.calculator),
    );
    const { group, maskGroup, link } = this;
    const rule = shortestSplit(group, members);
    const sharing = { shares: link.endpoints.length, rule, check, masks, maskGroup };
    return spread(await runRound((tools) => planShared(job, sharing, tools), link, call));
  }

  async prepare(masks: number, call: Call): Promise<void> {
    await greet(this.link, call);
    await this.store.topUp(masks, (count) => this.makeMasks(count, 'grid', call, 1), call.signal);
  }

  /**
   * Masks are verified whatever check the caller chose, or else computed here: a server that could
   * bend v, by answering 1 for instance, would show x to the others.
   */
  private makeMasks(count: number, kind: Job['kind'], call: Call, until: number): Promise<Mask[]> {
    const group = this.requireMaskGroup();
    if (!this.group.verifiable) {
      const tools = { calculator: call.calculator, random: secureRandom() };
      return call.run('blindingMs', computeMasks(count, group, tools));
    }
    const sharing = {
      shares: this.link.endpoints.length,
      rule: shortestSplit(this.group),
      check: 'verify',
    } as const;
    const planner: Planner<Mask[]> = function* (tools) {
      const { logarithms, job } = yield* drawMasks(count, group, tools.random);
      const plan = yield* planShared({ ...job, kind }, sharing, tools);
      return followedBy(plan, (values) => pairUp(logarithms, values));
    };
    return runRound(planner, this.link, call, until);
  }

  private requireMaskGroup(): MaskGroup {
    if (this.maskGroup) return this.maskGroup;
    throw invalidInput(
      'A secret base with a secret exponent needs a safe prime, or a group that names q and g.',
    );
  }
}
