// Between bigints and 32-bit words, lowest first. Text is the only way in linear time. A leading
// digit gives the text one length for all values, and no branch or index here follows a digit.

import { toBigInt } from '../core/integers.js';

const ZERO = '0'.charCodeAt(0);
/** Character codes. Reused, since making an array takes longer than filling it. */
let text: number[] = [];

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

/**
 * The words' value, plus 2^(32·words.length). The text is octal, since Firefox's parser branches on
 * whether a hex digit is a letter. No `TextDecoder` makes it, since Chromium's is quicker for a text
 * that came before, and so would show equal results.
 */
export function readPaddedWords(words: Int32Array): bigint {
  const length = Math.floor((32 * words.length) / 3) + 1;
  if (text.length !== length) text = Array.from({ length }, () => ZERO);
  let pending = 0;
  let bits = 0;
  for (let half = 0, at = length; half < 2 * words.length; half++) {
    pending |= ((words[half >> 1] >>> (16 * (half & 1))) & 0xffff) << bits;
    for (bits += 16; bits >= 3; bits -= 3, pending >>= 3) text[--at] = ZERO + (pending & 7);
  }
  text[0] = ZERO + (pending | (1 << bits));
  // Firefox takes five times as long over a spread.
  const value = toBigInt(`0o${String.fromCharCode.apply(null, text)}`);
  text.fill(ZERO);
  return value;
}
