// What a round puts on the link and on a server. It follows from the shape alone.

import { abs, bitLength, bytesFor } from '../../core/integers.js';
import { boundOver, isList, type Product, type Term, termsBy } from '../../core/job.js';
import { mapSteps, type Steps } from '../../core/steps.js';
import type { Question } from '../../protocols/plan.js';
import { baseBits } from '../../transport/wire/wire.js';
import { LANES, powersIn, SHARED_TERM } from '../../transport/work.js';

export interface Load {
  /** Up and down, for all servers together. */
  readonly numbers: number;
  readonly bytes: number;
  /** For one server, in the unit of `powersIn`. */
  readonly powers: number;
}

export const NO_LOAD: Load = { numbers: 0, bytes: 0, powers: 0 };

/** All servers of a round get questions of one shape, so it reads only those of the first. */
export function* loadOf(questions: readonly Question[], modulus: bigint): Steps<Load> {
  const modulusBits = bitLength(modulus);
  const servers = new Set(questions.map(({ server }) => server)).size;
  let [numbers, bytes, exponentBits] = [0, 0, 0];
  for (const { job } of questions.filter(({ server }) => server === 0)) {
    const { products } = job;
    const terms = products.flat();
    const byBase = yield* termsBy('base', terms);
    // Formulas send each operand once. A list repeats all but its fixed bases.
    const bases = byBase.flatMap((own) => (isList(job) && !own[0].base.fixed ? own : own[0]));
    const exponents = isList(job)
      ? terms
      : (yield* termsBy('exponent', terms)).map(([first]) => first);
    numbers += bases.length + exponents.length + products.length;
    bytes += sum(yield* mapSteps(bases, ({ base }) => bytesFor(baseBits(base, modulusBits))));
    bytes += sum(exponents.map(({ exponent }) => bytesFor(exponent.bits)));
    bytes += products.length * bytesFor(modulusBits);
    // Squarings are shared within a product, or within a base by a table: whichever saves more.
    const squarings = Math.min(yield* sumOfBounds(products), yield* sumOfBounds(byBase));
    const work = (1 - SHARED_TERM) * squarings + SHARED_TERM * sum(terms.map(denseBits));
    exponentBits += Math.max(work, LANES * boundOver(terms));
  }
  const powers = powersIn(modulusBits, exponentBits);
  return { numbers: servers * numbers, bytes: servers * bytes, powers };
}

/** The bits of an exponent that cost a multiplication. A visible power of two has none. */
function denseBits({ exponent: { value, bits, secret } }: Term): number {
  return !secret && (abs(value) & (abs(value) - 1n)) === 0n ? 0 : bits;
}

function* sumOfBounds(classes: readonly Product[]): Steps<number> {
  return sum(yield* mapSteps(classes, boundOver));
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
