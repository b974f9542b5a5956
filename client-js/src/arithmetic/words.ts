// Between bigints and 32-bit words, lowest first. Hex is the only way in linear time. A leading
// digit gives the text one length for all values, and no branch or index here follows a digit.

import { toBigInt } from '../core/integers.js';

const ascii = new TextDecoder();

/**
 * Writes a value in two's complement, and returns 1 if it is negative, else 0.
 * Requires |value| < 2^(32·words.length).
 */
export function writeWords(value: bigint, words: Int32Array): number {
  const hex = (value + (3n << toBigInt(32 * words.length))).toString(16);
  for (let index = words.length - 1, at = 1; index >= 0; index--) {
    let word = 0;
    for (const end = at + 8; at < end; at++) {
      const code = hex.charCodeAt(at);
      word = (word << 4) | ((code & 15) + 9 * (code >> 6));
    }
    words[index] = word;
  }
  return ~hex.charCodeAt(0) & 1;
}

/** The words' value, plus 2^(32·words.length). */
export function readPaddedWords(words: Int32Array): bigint {
  const hex = new Uint8Array(8 * words.length);
  for (let index = words.length - 1, at = 0; index >= 0; index--) {
    for (let shift = 28; shift >= 0; shift -= 4) {
      const digit = (words[index] >>> shift) & 15;
      hex[at++] = 48 + digit + (39 & ((9 - digit) >> 31));
    }
  }
  return toBigInt(`0x1${ascii.decode(hex)}`);
}
