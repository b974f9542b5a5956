// How long a round is likely to take. It reads a job's shape alone.

import { bitLength, bytesFor } from '../core/integers.js';
import { boundOver, type Product, termsBy } from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { Question } from '../protocols/plan.js';
import type { Endpoint } from './endpoint.js';

/** A mobile link: a round trip of 50 ms, in which it carries what 10 Mbit/s do. */
export const USUAL_DELAY_MS = 50;
const BYTES_PER_ROUND_TRIP = 62_500;
/** A server's milliseconds for a 3072-bit power: if it has not said, and the bounds on what it says. */
const POWER_MS = { usual: 3, least: 0.2, most: 100 };
/** A server's lanes work side by side, so fewer powers than this take it no less time. */
const FEWEST_POWERS = 8;
/** What a term costs, against a power, if it shares its squarings or a table with others. */
const SHARED_TERM = 1 / 5;

/** What a round puts on the link and on one server. */
export interface Load {
  readonly numbers: number;
  readonly bytes: number;
  /** In 3072-bit powers. */
  readonly powers: number;
}

export function* loadOf(questions: readonly Question[], modulus: bigint): Steps<Load> {
  const modulusBits = bitLength(modulus);
  const servers = new Set(questions.map(({ server }) => server)).size;
  let [residues, exponents, exponentBytes, steps] = [0, 0, 0, 0];
  for (const { products } of questions.filter(({ server }) => server === 0).map(({ job }) => job)) {
    const terms = products.flat();
    const byBase = yield* termsBy('base', terms);
    const byExponent = yield* termsBy('exponent', terms);
    residues += byBase.length + products.length;
    exponents += byExponent.length;
    exponentBytes += sum(byExponent.map((own) => bytesFor(boundOver(own))));
    // Squarings are shared within a product, or within a base by a table: whichever saves more.
    const chains = Math.min(yield* bitsOf(products), yield* bitsOf(byBase));
    const work = (1 - SHARED_TERM) * chains + SHARED_TERM * sum(terms.map(denseBits));
    steps += Math.max(work, FEWEST_POWERS * boundOver(terms));
  }
  const size = modulusBits / 3072;
  return {
    numbers: servers * (residues + exponents),
    bytes: servers * (residues * bytesFor(modulusBits) + exponentBytes),
    powers: (size * size * steps) / 3072,
  };
}

export function roundMs({ bytes, powers }: Load, endpoints: readonly Endpoint[]): number {
  const powerMs = Math.max(...endpoints.map(powerMsOf));
  return USUAL_DELAY_MS * (1 + bytes / BYTES_PER_ROUND_TRIP) + powers * powerMs;
}

function powerMsOf({ description }: Endpoint): number {
  const seconds = description.peek()?.limits.secondsPerPower;
  if (seconds === undefined) return POWER_MS.usual;
  return Math.min(Math.max(1000 * seconds, POWER_MS.least), POWER_MS.most);
}

/** The bits of an exponent that cost a multiplication. A visible power of two has none. */
function denseBits({ exponent: { value, bits, secret } }: Product[number]): number {
  const magnitude = secret || value > 0n ? value : -value;
  return !secret && (magnitude & (magnitude - 1n)) === 0n ? 0 : bits;
}

function* bitsOf(classes: readonly Product[]): Steps<number> {
  return sum(yield* mapSteps(classes, boundOver));
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
