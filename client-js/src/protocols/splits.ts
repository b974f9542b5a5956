import { bitLength, mod, twoToThe } from '../core/integers.js';
import type { Term } from '../core/job.js';
import type { Random } from '../core/random.js';
import type { Group } from '../core/types.js';

/** How much longer than the secret an integer mask is. */
const MARGIN_BITS = 128;

/** A way to write an exponent as shares whose powers multiply to its own. */
export interface Split {
  /** No share is longer. */
  readonly bits: number;
  share(exponent: bigint, random: Random): bigint[];
}

/** Picks a split for the terms of one exponent, from their bases and its bound. */
export type SplitRule = (terms: readonly Term[], shares: number) => Split;

/** Any shares but one are uniform. Requires bases whose order divides `order`. */
function splitModulo(order: bigint): (shares: number) => Split {
  const bits = bitLength(order - 1n);
  return (shares) => ({
    bits,
    share(exponent, random) {
      const masks = Array.from({ length: shares - 1 }, () => random.below(order));
      return [...masks, mod(exponent - sum(masks), order)];
    },
  });
}

/** Valid for any base. For two exponents, any shares but one are within 2^(1 - margin). */
export function splitOverIntegers(bits: number, shares: number, margin = MARGIN_BITS): Split {
  return {
    bits: bits + margin + Math.ceil(Math.log2(shares)),
    share(exponent, random) {
      const bound = twoToThe(bits + margin);
      const masks = Array.from({ length: shares - 1 }, () => random.below(bound));
      return [...masks.map((mask) => -mask), exponent + sum(masks)];
    },
  };
}

/**
 * The shortest valid split. Modulo q is valid only for visible bases whose order the client knows
 * itself, which are g and the `members`: for one outside the subgroup it gives a wrong result that
 * no check notices.
 */
export function shortestSplit({ p, q, g }: Group, members?: ReadonlySet<bigint>): SplitRule {
  const forAnyBase = splitModulo(p - 1n);
  const forSubgroup = q === undefined ? forAnyBase : splitModulo(q);
  const hasOrderQ = ({ base }: Term) =>
    !base.secret && (base.value === g || members?.has(base.value));
  return (terms, shares) => {
    const modular = (terms.every(hasOrderQ) ? forSubgroup : forAnyBase)(shares);
    const integer = splitOverIntegers(terms[0].exponent.bits, shares);
    return modular.bits <= integer.bits ? modular : integer;
  };
}

function sum(values: readonly bigint[]): bigint {
  return values.reduce((total, value) => total + value);
}
