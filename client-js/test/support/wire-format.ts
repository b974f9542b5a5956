// The /api/v1 routes as a server reads and answers them, in code that the client does not share.

import { decode, encode } from 'cborg';
import type { Limits } from '../../src/index.js';

/** A number, and how many bytes its magnitude took. */
export interface WireNumber {
  readonly value: bigint;
  readonly bytes: number;
}

export interface WireTerm {
  readonly base: bigint;
  readonly exponent: bigint;
}

export interface WireJob {
  readonly route: string;
  readonly secret: unknown;
  readonly modulus: bigint;
  readonly bases: readonly WireNumber[];
  readonly exponents: readonly WireNumber[];
  /** The terms of each result, whatever the route. */
  readonly outputs: readonly (readonly WireTerm[])[];
}

export function readJob(url: string, body: Uint8Array): WireJob {
  const route = url.slice(url.lastIndexOf('/') + 1);
  const fields = decode(body);
  const bases: WireNumber[] = (fields.bases ?? [fields.base]).map(readNumber);
  const exponents: WireNumber[] = fields.exponents.map(readNumber);
  const term = (b: number, e: number) => ({ base: bases[b].value, exponent: exponents[e].value });
  let outputs: WireTerm[][];
  if (route === 'evaluate') {
    outputs = fields.outputs.map((pairs: number[][]) => pairs.map(([b, e]) => term(b, e)));
  } else {
    const terms = exponents.map((_, index) => term(route === 'fixed-base' ? 0 : index, index));
    outputs = route === 'product' ? [terms] : terms.map((only) => [only]);
  }
  const modulus = readNumber(fields.modulus).value;
  return { route, secret: fields.secret, modulus, bases, exponents, outputs };
}

/** Requires a prime modulus. */
export function productOf(terms: readonly WireTerm[], p: bigint): bigint {
  const order = p - 1n;
  const digits = terms.map(({ exponent }) => (((exponent % order) + order) % order).toString(2));
  let product = 1n;
  for (let place = Math.max(0, ...digits.map(({ length }) => length)); place > 0; place--) {
    product = (product * product) % p;
    for (let index = 0; index < terms.length; index++) {
      const own = digits[index];
      if (place <= own.length && own[own.length - place] === '1')
        product = (product * terms[index].base) % p;
    }
  }
  return product;
}

export function resultsOf({ outputs, modulus }: WireJob): bigint[] {
  return outputs.map((terms) => productOf(terms, modulus));
}

export function writeAnswer({ route }: WireJob, results: readonly bigint[]): ArrayBuffer {
  const numbers = results.map((value) => {
    const digits = value.toString(16);
    return Buffer.from(`${digits.length % 2 ? '000' : '00'}${digits}`, 'hex');
  });
  const fields = route === 'product' ? { result: numbers[0] ?? null } : { results: numbers };
  return new Uint8Array(encode(fields)).buffer;
}

export function writeDescription(operator: string, limits: Partial<Limits> = {}): ArrayBuffer {
  const routes = ['batch', 'product', 'fixed-base', 'evaluate'];
  const description = { version: '1', operator, backend: 'memory', routes };
  return writeText(
    JSON.stringify({ ...description, limits: { secondsPerPower: 1e-4, ...limits } }),
  );
}

export function writeText(text: string): ArrayBuffer {
  return new TextEncoder().encode(text).buffer;
}

function readNumber(bytes: Uint8Array): WireNumber {
  const digits = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('hex', 1);
  const magnitude = BigInt(`0x0${digits}`);
  return { value: bytes[0] ? -magnitude : magnitude, bytes: bytes.length - 1 };
}
