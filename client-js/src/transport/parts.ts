// Cuts a section into requests, by its public shape, the server's limits and the time-out alone.

import { bitLength } from '../core/integers.js';
import { type Base, boundOver, type Exponent, identityOf, type Operand } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Limits, Route } from '../core/types.js';
import type { Endpoint } from './endpoint.js';
import type { Section } from './routes.js';
import { baseBits, type Request } from './wire/wire.js';
import { LANES, powersIn, SHARED_TERM } from './work.js';

/** Small requests keep progress moving, cost little to resend, and encode within one slice. */
const TARGET_SECONDS = 1;
const TARGET_ITEMS = 4096;
/** Keys, and the headers of maps and lists. */
const ENVELOPE_BYTES = 64;
/** The most that a term's two indexes and the headers of its lists take, where they are written. */
const TERM_BYTES = 10;

export interface Part extends Request {
  /** For each output, the job's result of which it is a factor. */
  readonly results: readonly number[];
}

/** A part has at least one term: if that is still too much, the server's refusal names the limit. */
export function* partsOf(
  { route, terms }: Section,
  modulus: bigint,
  limits: Limits,
  endpoint: Endpoint,
): Steps<Part[]> {
  const { wire, queue } = endpoint;
  const modulusBits = bitLength(modulus);
  const residueBytes = wire.numberBytes(modulusBits);
  // The server's limit on work rounds sizes up.
  const work = powersIn(modulusBits + 512, boundOver(terms) + 128);
  const size = evenSize(terms.length, mostTerms(route, work, limits, endpoint));
  const mostBytes = Math.min(limits.bodyBytes, queue.requestBytes);
  const isIndexed = route === 'evaluate';

  const parts: Part[] = [];
  for (let next = 0; next < terms.length; ) {
    const first = next;
    const bases = new Numbering<Base>(isIndexed || route === 'fixed-base');
    const exponents = new Numbering<Exponent>(isIndexed);
    const outputs: [number, number][][] = [];
    const results: number[] = [];
    for (let bytes = ENVELOPE_BYTES + residueBytes; next < terms.length; next++) {
      const { base, exponent, result } = terms[next];
      if (isIndexed) bytes += TERM_BYTES;
      if (!bases.has(base)) bytes += wire.numberBytes(baseBits(base, modulusBits));
      if (!exponents.has(exponent)) bytes += wire.numberBytes(exponent.bits);
      const answerBytes = (outputs.length + 1) * residueBytes;
      const fits = next - first < size && bytes <= mostBytes && answerBytes <= queue.requestBytes;
      if (!fits && next > first) break;
      const joinsLast =
        (isIndexed || route === 'product') && results[results.length - 1] === result;
      if (!joinsLast) outputs[results.push(result) - 1] = [];
      outputs[outputs.length - 1].push([bases.indexOf(base), exponents.indexOf(exponent)]);
      yield;
    }
    parts.push({
      route,
      modulus,
      bases: bases.operands,
      exponents: exponents.operands,
      outputs,
      results,
    });
  }
  return parts;
}

/**
 * Formulas go in as few parts as the limits allow, since each part repeats the operands that it
 * shares with another, and a server plans best what it sees whole.
 */
function mostTerms(route: Route, work: number, limits: Limits, { timeoutMs }: Endpoint): number {
  const seconds = work * limits.secondsPerPower;
  const wanted =
    route === 'evaluate'
      ? timeoutMs / 2000 / seconds
      : Math.max(TARGET_SECONDS / (route === 'batch' ? seconds : seconds * SHARED_TERM), LANES);
  const most = Math.min(wanted, limits.items, limits.workSeconds / 2 / seconds, TARGET_ITEMS);
  return Math.max(Math.floor(most), 1);
}

/** The size of equal parts that fill a server's lanes. */
function evenSize(count: number, most: number): number {
  return Math.min(LANES * Math.ceil(count / Math.ceil(count / most) / LANES), most);
}

/** Numbers operands in the order of their first use. Unless it `merges`, every use is a first. */
class Numbering<Kind extends Operand> {
  readonly operands: Kind[] = [];
  private readonly indexes: Map<Kind | bigint, number> | undefined;

  constructor(merges: boolean) {
    this.indexes = merges ? new Map() : undefined;
  }

  has(operand: Kind): boolean {
    return this.indexes?.has(identityOf(operand)) ?? false;
  }

  indexOf(operand: Kind): number {
    const index = this.indexes?.get(identityOf(operand)) ?? this.operands.push(operand) - 1;
    this.indexes?.set(identityOf(operand), index);
    return index;
  }
}
