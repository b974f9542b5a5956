import { type Exponent, identityOf, type Product, replaceEach, termsBy } from '../core/job.js';
import type { Hiding, Tools } from './plan.js';
import type { SplitRule } from './splits.js';

/**
 * Hides each exponent as a sum (Mainini and Haenni, "Outsourcing Modular Exponentiation in
 * Cryptographic Web Applications", Algorithm 2). Each server learns the base and one summand.
 * An exponent is split once, however many terms it stands in.
 */
export function hideExponents(shares: number, rule: SplitRule, { random }: Tools): Hiding {
  return {
    side: 'exponent',
    *share(products) {
      const summands = new Map<Exponent | bigint, Exponent[]>();
      for (const terms of yield* termsBy('exponent', products.flat())) {
        const [{ exponent }] = terms;
        const { bits, share } = rule(terms, shares);
        const blinded = (value: bigint): Exponent => ({
          value,
          bits,
          secret: true,
          blinded: 'share',
        });
        summands.set(identityOf(exponent), share(exponent.value, random).map(blinded));
        yield;
      }

      const shared: Product[][] = [];
      for (let server = 0; server < shares; server++) {
        const shareOf = (y: Exponent) => (summands.get(identityOf(y)) as Exponent[])[server];
        shared.push(yield* replaceEach('exponent', products, shareOf));
      }
      return shared;
    },
  };
}
