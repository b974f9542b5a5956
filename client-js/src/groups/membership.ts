import type { Calculator } from '../core/calculator.js';
import { bitLength } from '../core/integers.js';
import { type Product, secretBase, termsBy, visibleExponent } from '../core/job.js';
import { Lru } from '../core/lru.js';
import type { Steps } from '../core/steps.js';
import type { Group } from '../core/types.js';

/** A test costs one power, and makes each share of that base's exponents 129 bits shorter. */
const MANY_TERMS = 16;
/** How many times as long as q the modulus must be for that to count. */
const LEAST_RATIO = 4;
const KEPT_VERDICTS = 256;

/** Which bases a client knows, by its own test, to lie in the subgroup of order q. */
export class Membership {
  private readonly verdicts = new Lru<bigint, boolean>(KEPT_VERDICTS);
  private readonly group: Group;

  constructor(group: Group) {
    this.group = group;
  }

  /** The visible bases with secret exponents that are worth a test, and pass it. */
  *membersOf(products: readonly Product[], calculator: Calculator): Steps<Set<bigint>> {
    const { p, q, g } = this.group;
    const members = new Set<bigint>();
    if (q === undefined || LEAST_RATIO * bitLength(q) > bitLength(p)) return members;
    const candidates = products
      .flat()
      .filter(({ base, exponent }) => !base.secret && exponent.secret);
    for (const terms of yield* termsBy('base', candidates)) {
      const { value } = terms[0].base;
      if (value === g || terms.length < MANY_TERMS) continue;
      const test = [{ base: secretBase(value), exponent: visibleExponent(q) }];
      const verdict = this.verdicts.get(value) ?? (yield* calculator.compute([test]))[0] === 1n;
      if (this.verdicts.set(value, verdict)) members.add(value);
    }
    return members;
  }
}
