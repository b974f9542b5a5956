// The /api/v1 routes. A number is a byte string: a sign byte, then the big-endian magnitude.

import { decode, encode } from 'cborg';
import { bitLength, bytesFor, readMagnitude, writeMagnitude } from '../../core/integers.js';
import type { Operand } from '../../core/job.js';
import { mapSteps } from '../../core/steps.js';
import type { Secret } from '../../core/types.js';
import { baseBits, type Request, type Wire } from './wire.js';

/** A sign byte, and the longest header of a byte string. */
const FRAME_BYTES = 6;

export const cborWire: Wire = {
  mediaType: 'application/cbor',
  hasOneRoute: false,
  urlOf: (server, route) => `${withoutFinalSlash(server)}/api/v1/${route}`,
  infoUrlOf: (server) => `${withoutFinalSlash(server)}/api/v1/info`,
  infoIsOptional: false,
  numberBytes: (bits) => FRAME_BYTES + bytesFor(bits),

  *encode(request) {
    const { route, outputs } = request;
    const modulusBits = bitLength(request.modulus);
    const modulus = writeNumber(request.modulus, modulusBits);
    const bases = yield* mapSteps(request.bases, (x) =>
      writeNumber(x.value, baseBits(x, modulusBits)),
    );
    const exponents = yield* mapSteps(request.exponents, (y) => writeNumber(y.value, y.bits));
    const common = { modulus, exponents, secret: secretOf(request) };
    if (route === 'fixed-base') return encode({ ...common, base: bases[0] });
    return encode({ ...common, bases, ...(route === 'evaluate' && { outputs }) });
  },

  *decode(route, body) {
    // Without maps, cborg needs `Object.hasOwn`, which the oldest supported browsers lack.
    const answer = decode(body, { rejectDuplicateMapKeys: true, useMaps: true });
    const results = route === 'product' ? [answer.get('result')] : answer.get('results');
    if (!Array.isArray(results)) throw new TypeError('no list of results');
    return yield* mapSteps(results, readNumber);
  },
};

/**
 * Which operands the server must guard from the other operators: its shares. A masked base is none,
 * since every server of the round knows it.
 */
function secretOf({ bases, exponents }: Request): Secret {
  const hasShare = (operands: readonly Operand[]) => operands.some((x) => x.blinded === 'share');
  if (hasShare(bases)) return hasShare(exponents) ? 'both' : 'base';
  return hasShare(exponents) ? 'exponent' : 'none';
}

/** Pads the number to its public width, so that no length depends on a value. */
function writeNumber(value: bigint, bits: number): Uint8Array {
  const bytes = new Uint8Array(1 + bytesFor(Math.max(bits, 1)));
  bytes[0] = Number(value < 0n);
  return writeMagnitude(value, bytes);
}

function readNumber(bytes: unknown): bigint {
  if (!(bytes instanceof Uint8Array) || bytes[0] !== 0) throw new TypeError('not a residue');
  return readMagnitude(bytes);
}

function withoutFinalSlash(url: string): string {
  return url.replace(/\/$/, '');
}
