// famodulus's /api/modexp, which both its own server and twinexp's speak.

import { fromHex } from '../../core/codecs.js';
import { abs, bitLength } from '../../core/integers.js';
import { mapSteps } from '../../core/steps.js';
import { baseBits, type Wire } from './wire.js';

const ROUTE = /\/api\/modexp\/?$/;
/** A key, quotes, a sign and punctuation, and some spaces in an answer. */
const FRAME_BYTES = 24;

export const modexpWire: Wire = {
  mediaType: 'application/json',
  hasOneRoute: true,
  urlOf: (server) => server,
  infoUrlOf: (server) => (ROUTE.test(server) ? server.replace(ROUTE, '/api/v1/info') : undefined),
  infoIsOptional: true,
  numberBytes: (bits) => FRAME_BYTES + Math.ceil(bits / 4),

  *encode({ modulus, bases, exponents }) {
    const modulusBits = bitLength(modulus);
    const modexps = yield* mapSteps(exponents, ({ value, bits }, index) => ({
      b: padded(bases[index].value, baseBits(bases[index], modulusBits)),
      e: padded(value, bits),
    }));
    return new TextEncoder().encode(JSON.stringify({ m: modulus.toString(16), modexps }));
  },

  *decode(_route, body) {
    const { modexps } = JSON.parse(new TextDecoder().decode(body));
    if (!Array.isArray(modexps)) throw new TypeError('no list of results');
    return yield* mapSteps(modexps, ({ r }) => fromHex(r));
  },
};

/** Hex of the public width, in which a zero takes the place of a minus sign. */
function padded(value: bigint, bits: number): string {
  const digits = abs(value).toString(16);
  return (value < 0n ? '-' : '0') + digits.padStart(Math.ceil(bits / 4), '0');
}
