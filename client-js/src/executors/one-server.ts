// The local engine, with one server's help. Nothing that is sent depends on a secret.

import { type HelpedJob, planHelped } from '../checks/helped-round.js';
import { invalidInput } from '../core/errors.js';
import { bitLength } from '../core/integers.js';
import { boundOver, isExposed, type Job, someTerm, type Term, termsBy } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Check } from '../core/types.js';
import type { Structure } from '../groups/validation.js';
import { exposedBases, type MaskGroup, maskGroupOf } from '../protocols/masks.js';
import { digitsFor } from '../protocols/tables.js';
import type { ComputeRequest } from './executor.js';
import { maskGroupFor, type Scheme, type Way } from './scheme.js';

/** Roughly the part of a call that getting its tables takes. */
const TABLES_PROGRESS = 0.25;
/** A base with so many terms is cheaper from a local table than with any help. */
const MANY_TERMS = 8;

export class OneServer implements Scheme {
  readonly maskGroup: MaskGroup | undefined;
  /** The server sees the masked base, so it must have no hand in the mask. */
  readonly wayForMasks = undefined;
  private readonly group: Structure;

  constructor(group: Structure) {
    this.group = group;
    this.maskGroup = maskGroupOf(group);
  }

  /** A secret base is never refused: where it cannot be sent, it stays here. */
  admit({ check, secret }: ComputeRequest): void {
    if (check !== 'verify' && check !== 'none') {
      throw invalidInput(
        "With one server, check must be 'verify' or 'none'. For challenges, list a second server.",
      );
    }
    const needsVerification = secret === 'exponent' || (secret === 'none' && check === 'verify');
    if (needsVerification && !this.group.verifiable) {
      const remedy = secret === 'none' ? ", or pass check: 'none'" : ' and use challenges';
      throw invalidInput(
        'With one server this call needs verification, which is not available in this group, ' +
          `since p-1 may have small factors. List a second server${remedy}, or use createLocal.`,
      );
    }
  }

  /** One way leaves the secret bases here. Where they can be masked, a second way sends them too. */
  *waysFor(job: Job, request: ComputeRequest): Steps<Way[]> {
    const maskGroup = maskGroupFor(this, request);
    const canMask = maskGroup && someTerm(job.products, ({ base }) => isExposed(base));
    const ways: Way[] = [];
    for (const masking of canMask ? [undefined, maskGroup] : [undefined]) {
      const divide = (each: Job) => this.divide(each, request.check, masking);
      const { sent, digits, isVerified } = yield* divide(job);
      if (!someTerm(sent.products, () => true) || (isVerified && !this.group.verifiable)) continue;
      ways.push({
        maskCount: exposedBases(sent.products).length,
        checkCatchesAll: isVerified,
        progress: digits ? TABLES_PROGRESS : 1,
        *plan(each, masks, tools) {
          return yield* planHelped(yield* divide(each), masks, tools);
        },
      });
    }
    return ways;
  }

  /** Divides a job between the server and this thread. With no `maskGroup`, secret bases stay here. */
  private *divide(job: Job, check: Check, maskGroup: MaskGroup | undefined): Steps<HelpedJob> {
    const { products } = job;
    const sendable = products.flat().filter(({ base }) => maskGroup || !isExposed(base));
    const needsTables = someTerm(products, ({ exponent }) => exponent.secret);
    const terms = needsTables ? yield* termsForTables(sendable) : sendable;
    const isSent = new Set(terms);
    const bits = Math.min(boundOver(terms), bitLength(this.group.p));
    return {
      sent: { ...job, products: products.map((own) => own.filter((term) => isSent.has(term))) },
      kept: products.map((own) => own.filter((term) => !isSent.has(term))),
      digits: needsTables ? digitsFor(bits) : undefined,
      isVerified: needsTables || check === 'verify',
      maskGroup,
    };
  }
}

/** One cut serves the whole call, so exponents that are far shorter than the longest stay here. */
function* termsForTables(terms: readonly Term[]): Steps<Term[]> {
  const rare = (yield* termsBy('base', terms))
    .filter((own) => own.length < MANY_TERMS && !own[0].base.fixed)
    .flat();
  const longest = boundOver(rare);
  return rare.filter(({ exponent }) => 2 * exponent.bits > longest);
}
