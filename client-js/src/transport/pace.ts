// How long a round is likely to take. It reads a job's shape and the clock, and believes a server
// only within bounds.

import { bitLength, bytesFor } from '../core/integers.js';
import { boundOver, type Product, termsBy } from '../core/job.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { Question } from '../protocols/plan.js';
import type { Endpoint } from './endpoint.js';

/** Until it is measured, the link is a mobile one. */
const USUAL_DELAY_MS = 50;
/** A link's rate is guessed from its delay: at 50 ms, this is 10 Mbit/s. */
const BYTES_PER_ROUND_TRIP = 62_500;
/** For TCP and TLS, a description and a preflight. */
const OPENING_ROUND_TRIPS = 4;
/** How far real rounds may correct the guesses, and for how long. A device changes networks. */
const SLOWNESS = { least: 1 / 4, most: 8, lifeMs: 600_000 };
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

export const NO_LOAD: Load = { numbers: 0, bytes: 0, powers: 0 };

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

/** What a client has learnt of its link and its servers. */
export class Pace {
  private delayMs = USUAL_DELAY_MS;
  private slowness = { factor: 1, until: -Infinity };

  roundMs(load: Load, endpoints: readonly Endpoint[]): number {
    const { factor, until } = this.slowness;
    return this.guessMs(load, endpoints) * (performance.now() < until ? factor : 1);
  }

  /** What comes before the first round with servers that the client has not met. */
  openingMs(endpoints: readonly Endpoint[]): number {
    const hasMet = endpoints.every(({ description }) => description.peek());
    return hasMet ? 0 : OPENING_ROUND_TRIPS * this.delayMs;
  }

  noteDelay(ms: number): void {
    this.delayMs = Math.max(ms, 1);
    this.slowness.until = -Infinity;
  }

  /** One round is a noisy witness, so it moves the estimate half way. */
  noteRound(load: Load, endpoints: readonly Endpoint[], ms: number): void {
    const halfWay = Math.sqrt(ms * this.roundMs(load, endpoints));
    const factor = within(SLOWNESS, halfWay / this.guessMs(load, endpoints));
    this.slowness = { factor, until: performance.now() + SLOWNESS.lifeMs };
  }

  private guessMs({ bytes, powers }: Load, endpoints: readonly Endpoint[]): number {
    const powerMs = Math.max(...endpoints.map(powerMsOf));
    return this.delayMs * (1 + bytes / BYTES_PER_ROUND_TRIP) + powers * powerMs;
  }
}

function powerMsOf({ description }: Endpoint): number {
  const seconds = description.peek()?.limits.secondsPerPower;
  return seconds === undefined ? POWER_MS.usual : within(POWER_MS, 1000 * seconds);
}

function within({ least, most }: { least: number; most: number }, value: number): number {
  return Math.min(Math.max(value, least), most);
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
