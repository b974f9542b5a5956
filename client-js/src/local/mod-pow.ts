// It stands apart from the engine, so that a page that needs nothing else stays small.

import { inverseVarTime, noInverse } from '../arithmetic/euclid.js';
import { invalidInput, requireBigInt } from '../core/errors.js';
import { abs, mod } from '../core/integers.js';

const WIDEST_WINDOW = 9;

/**
 * One power, at once, for any modulus from 1 up. Its results are those of Java's `modPow`.
 * Its time shows both operands: for a secret, use `createLocal` and pass `secret`.
 */
export function modPow(base: bigint, exponent: bigint, modulus: bigint): bigint {
  requireBigInt(base, 'base');
  requireBigInt(exponent, 'exponent');
  if (requireBigInt(modulus, 'modulus') < 1n) throw invalidInput('modulus must be positive.');
  const signed = exponent < 0n ? inverseVarTime(mod(base, modulus), modulus) : mod(base, modulus);
  if (signed === undefined) throw noInverse();
  return slidingPowerVarTime(signed, abs(exponent).toString(2), modulus);
}

/** Sliding windows (Handbook of Applied Cryptography, 14.85), over the exponent's binary digits. */
function slidingPowerVarTime(base: bigint, bits: string, modulus: bigint): bigint {
  const cost = (width: number) => (1 << (width - 1)) + bits.length / (width + 1);
  let width = 1;
  while (width < WIDEST_WINDOW && cost(width + 1) < cost(width)) width++;

  const square = (base * base) % modulus;
  const oddPowers = [base];
  for (let i = 1; i < 1 << (width - 1); i++) oddPowers.push((oddPowers[i - 1] * square) % modulus);

  let result = 1n % modulus;
  for (let start = 0, end = 0; start < bits.length; start = end) {
    // The longest window that begins and ends with a 1, or else a single 0.
    end = 1 + (bits[start] === '1' ? bits.lastIndexOf('1', start + width - 1) : start);
    for (let i = start; i < end; i++) result = (result * result) % modulus;
    const digit = Number.parseInt(bits.slice(start, end), 2);
    if (digit > 0) result = (result * oddPowers[digit >> 1]) % modulus;
  }
  return result;
}
