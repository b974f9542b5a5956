// Several servers, each with one share of every secret.

import { planShared } from '../checks/shared-round.js';
import type { Calculator } from '../core/calculator.js';
import { invalidInput } from '../core/errors.js';
import { hasSecret, type Job, someTerm, withoutEmpty } from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { Check } from '../core/types.js';
import { Membership } from '../groups/membership.js';
import type { Structure } from '../groups/validation.js';
import { exposedBases, type MaskGroup, maskGroupOf } from '../protocols/masks.js';
import { followedBy } from '../protocols/plan.js';
import { shortestSplit } from '../protocols/splits.js';
import type { ComputeRequest } from './executor.js';
import { maskGroupFor, type Scheme, type Way } from './scheme.js';

/** Roughly the part of a call that making its masks takes. */
const MASKS_PROGRESS = 0.2;

export class Split implements Scheme {
  readonly maskGroup: MaskGroup | undefined;
  readonly wayForMasks: Way | undefined;
  private readonly group: Structure;
  private readonly shares: number;
  private readonly membership: Membership;

  constructor(group: Structure, shares: number) {
    this.group = group;
    this.shares = shares;
    this.membership = new Membership(group);
    this.maskGroup = maskGroupOf(group);
    // Masks are verified whatever check the caller chose: a server that could bend v, by answering
    // 1 for instance, would show x to the others.
    this.wayForMasks = group.verifiable
      ? {
          maskCount: 0,
          checkCatchesAll: true,
          progress: MASKS_PROGRESS,
          plan: this.planner('verify'),
        }
      : undefined;
  }

  admit(request: ComputeRequest): void {
    const { check, secret, needsMasks } = request;
    // With nothing secret, any check is a comparison, which is sound in every group.
    if (check === 'verify' && secret !== 'none' && !this.group.verifiable) {
      throw invalidInput(
        'Verification is not available in this group, since p-1 may have small factors. ' +
          'Pass check: { challenges: c } instead.',
      );
    }
    if (needsMasks && !this.maskGroup) {
      throw invalidInput(
        'A secret base with a secret exponent needs a safe prime, or a group that names q and g.',
      );
    }
    if (needsMasks && !maskGroupFor(this, request)) {
      throw invalidInput(
        'In this group a secret base with a secret exponent is hidden only if it has order q. ' +
          'If yours do, pass baseInSubgroup: true.',
      );
    }
  }

  *waysFor({ products }: Job, request: ComputeRequest, calculator: Calculator): Steps<Way[]> {
    if (!someTerm(products, () => true)) return [];
    const { check, needsMasks } = request;
    const members = yield* this.membership.membersOf(products, calculator);
    return [
      {
        maskCount: needsMasks ? exposedBases(products).length : 0,
        checkCatchesAll: check === 'verify' || !hasSecret(products),
        progress: 1,
        plan: this.planner(check, members),
      },
    ];
  }

  /** `members` are the bases that are known to have order q. */
  private planner(check: Check, members?: ReadonlySet<bigint>): Way['plan'] {
    const { group, shares, maskGroup } = this;
    const rule = shortestSplit(group, members);
    return function* (whole, masks, tools) {
      const { job, spread } = withoutEmpty(whole);
      const plan = yield* planShared(job, { shares, rule, check, masks, maskGroup }, tools);
      return followedBy(plan, (results) => mapSteps(spread(results), (result) => result));
    };
  }
}
