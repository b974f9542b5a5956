// Arithmetic on secret exponents. BigInt takes time in proportion to its operands' lengths, so each
// secret is first lengthened to its public bound. Leaks what BigInt does at that length.

import { mod, toBigInt, twoToThe } from './integers.js';
import type { Steps } from './steps.js';

/**
 * Σ weight·secret over the integers, and a public bound on it. Requires random weights below
 * 2^weightBits, and every |secret| < 2^bits. The padding is taken off at the end.
 */
export function* weightedSum(
  weights: readonly bigint[],
  weightBits: number,
  secrets: readonly bigint[],
  bits: number,
): Steps<{ value: bigint; bits: number }> {
  const padding = integerPadding(bits);
  let [sum, totalWeight] = [0n, 0n];
  for (let index = 0; index < weights.length; index++) {
    sum += weights[index] * (secrets[index] + padding);
    totalWeight += weights[index];
    yield;
  }
  const value = sum - totalWeight * padding;
  return { value, bits: bits + weightBits + Math.ceil(Math.log2(weights.length)) };
}

/** The sum of secret integers, of at most `bits` bits each. */
export function addSecrets(secrets: readonly bigint[], bits: number): bigint {
  const padding = integerPadding(bits);
  const sum = secrets.reduce((total, secret) => total + (secret + padding), 0n);
  return sum - toBigInt(secrets.length) * padding;
}

/** The product of two secret integers, of at most so many bits each. */
export function multiplySecrets(x: bigint, xBits: number, y: bigint, yBits: number): bigint {
  const [xPadding, yPadding] = [integerPadding(xBits), integerPadding(yBits)];
  const [longX, longY] = [x + xPadding, y + yPadding];
  return longX * longY - longX * yPadding - xPadding * longY + xPadding * yPadding;
}

/** A secret integer of at most `bits` bits, reduced. The dividend has one length for them all. */
export function reduceSecret(secret: bigint, bits: number, modulus: bigint): bigint {
  const padding = integerPadding(bits);
  return mod(((secret + padding) % modulus) - (padding % modulus), modulus);
}

/** Added to any integer of at most `bits` bits, of either sign, it gives one of `bits` + 2. */
export function integerPadding(bits: number): bigint {
  return 3n * twoToThe(bits);
}
