// The one place that decides how a job is hidden from several servers, and how it is checked.
// Lists, ballots, pools and masks all pass through here.

import { conceal, hasSecret, isExposed, type Job, joined, someTerm } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Check } from '../core/types.js';
import { hideBases } from '../protocols/base.js';
import { hideExponents } from '../protocols/exponent.js';
import { type Mask, type MaskGroup, maskBases } from '../protocols/masks.js';
import { planOpen } from '../protocols/open.js';
import { type Hiding, type Plan, planUnchecked, type Tools } from '../protocols/plan.js';
import type { SplitRule } from '../protocols/splits.js';
import { planChallenged } from './challenges.js';
import { planCompared } from './comparison.js';
import { planVerified } from './verification.js';

export interface Sharing {
  /** How many servers take part. */
  readonly shares: number;
  readonly rule: SplitRule;
  readonly check: Check;
  /** One for each secret base, or none: then the exponents must be visible, and the bases are split. */
  readonly masks: readonly Mask[];
  readonly maskGroup: MaskGroup | undefined;
}

/** Requires that no product is empty. */
export function* planShared(job: Job, sharing: Sharing, tools: Tools): Steps<Plan<bigint[]>> {
  const { check, shares } = sharing;
  if (!hasSecret(job.products)) return check === 'none' ? planOpen(job) : planCompared(job, shares);

  const masked = yield* withMasks(job, sharing, tools);
  const hiding = hidingFor(masked, sharing, tools);
  // A visible operand on the hidden side is hidden like the others.
  const hidden = { ...job, products: yield* conceal(hiding.side, masked.products) };
  if (check === 'none') return yield* planUnchecked(hidden, hiding, tools);
  if (check === 'verify') return yield* planVerified(hidden, hiding, tools);
  return yield* planChallenged(hidden, hiding, check.challenges, tools);
}

function hidingFor({ products }: Job, { shares, rule }: Sharing, tools: Tools): Hiding {
  return someTerm(products, ({ base }) => isExposed(base))
    ? hideBases(shares, tools)
    : hideExponents(shares, rule, tools);
}

function* withMasks(job: Job, { masks, maskGroup }: Sharing, tools: Tools): Steps<Job> {
  if (!maskGroup || masks.length === 0) return job;
  const { masked, corrections } = yield* maskBases(
    job.products,
    masks,
    maskGroup,
    tools.calculator,
  );
  return { ...job, products: joined(masked, corrections) };
}
