// The one kind of work: products of powers, whose operands say whether they are secret.
//
// Two secrets are the same only if they are one object. Which object stands in which term, the
// bounds and the visible values are a job's shape, and are public. Nothing else may steer a choice.

import { bitLength } from './integers.js';
import { groupSteps, mapSteps, type Steps } from './steps.js';

export interface Operand {
  readonly value: bigint;
  readonly secret: boolean;
  /** Alone, a share or a masked base tells nothing. They are the only secrets that may be sent. */
  readonly blinded?: 'share' | 'masked';
  /** It depends on the vote. Until a draft is completed, its value is a stand-in. */
  readonly late?: boolean;
}

/** Its value is reduced. */
export interface Base extends Operand {
  /** Whether it is known to come with many exponents, so that a table of it pays. */
  readonly fixed?: boolean;
}

export interface Exponent extends Operand {
  /** A public bound: |value| < 2^bits. Every size and every split follows from it. */
  readonly bits: number;
  /** Whether it is public that the value is not negative. Otherwise a secret's sign is secret. */
  readonly unsigned?: boolean;
}

export interface Term {
  readonly base: Base;
  readonly exponent: Exponent;
}

/** Its result is the product of its terms' powers, or 1 if it has none. */
export type Product = readonly Term[];

export interface Job {
  readonly products: readonly Product[];
  /**
   * A list's products are independent, and begin with so many single powers, each perhaps with the
   * correction of its mask. Absent for formulas, in which any operand may stand anywhere.
   */
  readonly powers?: number | undefined;
}

export function formulasOf(products: readonly Product[]): Job {
  return { products };
}

export function listOfPowers(products: readonly Product[]): Job {
  return { products, powers: products.length };
}

export function isList({ powers }: Job): boolean {
  return powers !== undefined;
}

/** Each base to each exponent, base by base. */
export function* gridOf(bases: readonly Base[], exponents: readonly Exponent[]): Steps<Job> {
  const products: Product[] = [];
  for (const base of bases)
    yield* mapSteps(exponents, (exponent) => products.push([{ base, exponent }]));
  return formulasOf(products);
}

export function visibleBase(value: bigint): Base {
  return { value, secret: false };
}

export function secretBase(value: bigint): Base {
  return { value, secret: true };
}

export function visibleExponent(value: bigint): Exponent {
  return { value, bits: bitLength(value), secret: false };
}

/** A secret in 0..2^bits-1. */
export function unsignedSecret(value: bigint, bits: number): Exponent {
  return { value, bits, secret: true, unsigned: true };
}

/** The largest bound among some terms. */
export function boundOver(terms: readonly Term[]): number {
  return terms.reduce((most, { exponent }) => Math.max(most, exponent.bits), 0);
}

/** What tells operands apart: a visible one's value, and never a secret's. */
export function identityOf<Kind extends Operand>(operand: Kind): Kind | bigint {
  return operand.secret ? operand : operand.value;
}

/** Whether an operand must not leave the client as it is. */
export function isExposed({ secret, blinded }: Operand): boolean {
  return secret && !blinded;
}

export function someTerm(products: readonly Product[], test: (term: Term) => boolean): boolean {
  return products.some((terms) => terms.some(test));
}

export function hasSecret(products: readonly Product[]): boolean {
  return someTerm(products, ({ base, exponent }) => base.secret || exponent.secret);
}

/** The terms of each distinct base or exponent, in the order of first use. */
export function* termsBy<T extends Term>(side: keyof Term, terms: Iterable<T>): Steps<T[][]> {
  return [...(yield* groupSteps(terms, (term) => identityOf<Operand>(term[side]))).values()];
}

/** The same shape with other bases or exponents. `replace` is asked once for each distinct one. */
export function* replaceEach<Side extends keyof Term>(
  side: Side,
  products: readonly Product[],
  replace: (operand: Term[Side]) => Term[Side],
): Steps<Product[]> {
  const known = new Map<Operand | bigint, Term[Side]>();
  const replaced: Product[] = [];
  for (const terms of products) {
    const product = yield* mapSteps(terms, (term) => {
      const identity = identityOf(term[side]);
      const operand = known.get(identity) ?? replace(term[side]);
      known.set(identity, operand);
      return { ...term, [side]: operand };
    });
    replaced.push(product);
  }
  return replaced;
}

/** Marks every base or exponent as secret. The local engine then keeps no table of a base. */
export function conceal(side: keyof Term, products: readonly Product[]): Steps<Product[]> {
  return replaceEach(side, products, (operand) => ({ ...operand, secret: true }));
}

/** Each product, with the terms of the other list's product at the same place. */
export function joined(left: readonly Product[], right: readonly Product[]): Product[] {
  return left.map((terms, index) => terms.concat(right[index]));
}

/** Leaves the empty products out of a job. `spread` gives each of them the result 1. */
export function withoutEmpty(job: Job): { job: Job; spread(results: bigint[]): bigint[] } {
  const hasTerms = ({ length }: Product) => length > 0;
  const powers = job.powers && job.products.slice(0, job.powers).filter(hasTerms).length;
  return {
    job: { products: job.products.filter(hasTerms), powers },
    spread(results) {
      let next = 0;
      return job.products.map((terms) => (hasTerms(terms) ? results[next++] : 1n));
    },
  };
}
