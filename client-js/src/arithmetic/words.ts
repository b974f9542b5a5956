// Between bigints and 32-bit words, lowest first. Hex is the only way in linear time. A leading
// digit gives the text one length for all values, and no branch or index here follows a digit.

import { toBigInt } from '../core/integers.js';

const ascii = new TextDecoder();
const PREFIX = new TextEncoder().encode('0x1');
/** Reused, since making a buffer takes longer than filling it. */
let text = new DataView(new ArrayBuffer(0));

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
  const length = PREFIX.length + 8 * words.length;
  if (text.byteLength !== length) text = new DataView(new ArrayBuffer(length));
  const bytes = new Uint8Array(text.buffer);
  bytes.set(PREFIX);
  for (let index = words.length - 1, at = PREFIX.length; index >= 0; index--, at += 8) {
    text.setInt32(at, fourDigits(words[index] >>> 16));
    text.setInt32(at + 4, fourDigits(words[index] & 0xffff));
  }
  const value = toBigInt(ascii.decode(bytes));
  bytes.fill(0);
  return value;
}

/** Spreads 16 bits over four bytes, and makes each a character. Adding 6 carries from 10 up. */
function fourDigits(half: number): number {
  const pairs = (half | (half << 8)) & 0x00ff00ff;
  const digits = (pairs | (pairs << 4)) & 0x0f0f0f0f;
  return digits + 0x30303030 + 39 * (((digits + 0x06060606) >> 4) & 0x01010101);
}
