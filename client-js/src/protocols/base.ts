import { type Base, identityOf, type Product, replaceEach, termsBy } from '../core/job.js';
import { mapSteps } from '../core/steps.js';
import type { Hiding, Tools } from './plan.js';

/**
 * Hides each base as a quotient (Mainini and Haenni, Algorithm 1). All servers but the last raise a
 * uniform factor to -y, and the last raises the base times those factors to y. Requires visible
 * exponents. The factors come from all of 1..p-1, so they hide a base in any coset.
 */
export function hideBases(shares: number, { calculator, random }: Tools): Hiding {
  const choices = calculator.modulus - 1n;
  return {
    side: 'base',
    *share(products) {
      const bases = (yield* termsBy('base', products.flat())).map(([{ base }]) => base);
      const rows = yield* mapSteps(bases, ({ value }) => [
        ...Array.from({ length: shares - 1 }, () => 1n + random.below(choices)),
        value,
      ]);
      const last = yield* calculator.multiply(rows);
      const places = new Map(bases.map((base, index) => [identityOf(base), index]));
      const negated = yield* replaceEach('exponent', products, ({ value, bits }) => ({
        value: -value,
        bits,
        secret: false,
      }));

      const shared: Product[][] = [];
      for (let server = 0; server < shares; server++) {
        const isLast = server === shares - 1;
        const shareOf = (base: Base): Base => {
          const place = places.get(identityOf(base)) as number;
          const value = isLast ? last[place] : rows[place][server];
          return { ...base, value, secret: true, blinded: 'share' };
        };
        shared.push(yield* replaceEach('base', isLast ? products : negated, shareOf));
      }
      return shared;
    },
  };
}
