import type { Exponent } from '../core/job.js';
import { writeWords } from './words.js';

/** An exponent in a form that is quick to read. Its size follows the bound, not the value. */
export interface Digits {
  /** In words of 32 bits, lowest first. */
  readonly magnitude: Int32Array;
  /** 1 or 0. */
  readonly negative: number;
}

/** No branch depends on the value. */
export function digitsOf({ value, bits }: Exponent): Digits {
  const magnitude = new Int32Array(Math.ceil(bits / 32));
  const negative = writeWords(value, magnitude);
  for (let index = 0, carry = negative; index < magnitude.length; index++) {
    const flipped = magnitude[index] ^ -negative;
    magnitude[index] = flipped + carry;
    carry = (flipped & ~magnitude[index]) >>> 31;
  }
  return { magnitude, negative };
}

/**
 * The number made of `count` bits, the lowest at `position`, each `stride` above the last.
 * Beyond the last word, all bits are 0.
 */
export function digitAt(words: Int32Array, position: number, count: number, stride = 1): number {
  const end = Math.min(position + count * stride, 32 * words.length);
  let digit = 0;
  for (let at = position, bit = 0; at < end; at += stride, bit++) {
    digit |= ((words[at >> 5] >>> (at & 31)) & 1) << bit;
  }
  return digit;
}
