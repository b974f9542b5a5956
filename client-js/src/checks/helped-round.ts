// The one place that decides what a single server is asked, and how that is checked.

import {
  identityOf,
  type Job,
  joined,
  type Product,
  type Term,
  termsBy,
  withoutEmpty,
} from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import { type Mask, type MaskGroup, maskBases } from '../protocols/masks.js';
import { planOpen } from '../protocols/open.js';
import {
  followedBy,
  locally,
  multiplyLists,
  type Plan,
  type Tools,
  together,
} from '../protocols/plan.js';
import { type Digits, overTable, type Table } from '../protocols/tables.js';
import { planTables } from './tables.js';
import { planVerified } from './verification.js';

/** A job in two parts, whose results multiply. */
export interface HelpedJob {
  /** The terms that the server helps with. */
  readonly sent: Job;
  /** The others. They are computed while it works. */
  readonly kept: readonly Product[];
  /** How to cut the exponents. Without it they are sent, so they must be visible. */
  readonly digits: Digits | undefined;
  /** Tables always are, whatever check the caller chose: a bent entry would show a digit. */
  readonly isVerified: boolean;
  readonly maskGroup: MaskGroup | undefined;
}

/** Requires a mask for each secret base of the helped terms. Corrections are computed here. */
export function* planHelped(
  { sent, kept, digits, isVerified, maskGroup }: HelpedJob,
  masks: readonly Mask[],
  tools: Tools,
): Steps<Plan<bigint[]>> {
  const { calculator } = tools;
  const hidden = maskGroup && (yield* maskBases(sent.products, masks, maskGroup, calculator));
  const open = withoutEmpty({ ...sent, products: hidden?.masked ?? sent.products });
  const own = hidden ? joined(kept, hidden.corrections) : kept;

  let plan: Plan<bigint[]>;
  if (digits) plan = yield* planFromTables(open.job.products, digits, tools);
  else plan = isVerified ? yield* planVerified(open.job, undefined, tools) : planOpen(open.job);
  return followedBy(together([plan, locally(calculator.compute(own))]), ([helped, local]) =>
    multiplyLists(calculator, [open.spread(helped), local]),
  );
}

function* planFromTables(
  products: readonly Product[],
  digits: Digits,
  tools: Tools,
): Steps<Plan<bigint[]>> {
  const { calculator, report } = tools;
  const bases = (yield* termsBy('base', products.flat())).map(([{ base }]) => base);
  return followedBy(yield* planTables(bases, digits, tools), function* (tables) {
    const byBase = new Map(bases.map((base, index) => [identityOf(base), tables[index]]));
    const rewrite = ({ base, exponent }: Term) =>
      overTable(byBase.get(identityOf(base)) as Table, exponent, digits, calculator.modulus);
    const rewritten: Product[] = [];
    for (const terms of products) rewritten.push((yield* mapSteps(terms, rewrite)).flat());
    return yield* calculator.compute(rewritten, report);
  });
}
