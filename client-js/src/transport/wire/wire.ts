import { bitLength } from '../../core/integers.js';
import type { Base, Exponent } from '../../core/job.js';
import type { Steps } from '../../core/steps.js';
import type { Route } from '../../core/types.js';

/** The content of one request. */
export interface Request {
  readonly route: Route;
  readonly modulus: bigint;
  readonly bases: readonly Base[];
  readonly exponents: readonly Exponent[];
  /** For each result, its terms. Only the route `evaluate` spells them out. */
  readonly outputs: readonly (readonly (readonly [base: number, exponent: number])[])[];
}

/** A format for requests and their results. A body's length follows from the public shape. */
export interface Wire {
  readonly mediaType: string;
  /** Whether it has the route `batch` alone, so that the client multiplies up a product. */
  readonly hasOneRoute: boolean;
  urlOf(server: string, route: Route): string;
  /** Where the server describes itself, if it might. */
  infoUrlOf(server: string): string | undefined;
  /** Whether a server may lack that description. */
  readonly infoIsOptional: boolean;
  /** The most bytes that one number of this length takes, with what frames it. */
  numberBytes(bits: number): number;
  encode(request: Request): Steps<Uint8Array>;
  /** Throws if the body is not an answer. The count and range of the results are not checked. */
  decode(route: Route, body: Uint8Array): Steps<bigint[]>;
}

/** The public width of a base. A visible one need not be padded. */
export function baseBits({ value, secret }: Base, modulusBits: number): number {
  return secret ? modulusBits : bitLength(value);
}
