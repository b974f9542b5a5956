import { invalidInput } from '../core/errors.js';
import { bitLength, mod, toBigInt } from '../core/integers.js';

/** So many leading bits, and every sum made from them, are exact in a double. */
const LEADING_BITS = 48;
const FEWEST_LEADING = 1n << 40n;

/** Maps (x, y) to (a·x + b·y, c·x + d·y). */
type Matrix = [a: bigint, b: bigint, c: bigint, d: bigint];

/** Hears the steps of Euclid's algorithm: each quotient modulo 4, or several steps as a matrix. */
interface Listener {
  onQuotient?(quotient: number): void;
  onMatrix?(matrix: Matrix): void;
}

/**
 * The greatest common divisor of x > y ≥ 0, by Lehmer's form of Euclid's algorithm (Handbook of
 * Applied Cryptography, 14.57). Leaks both.
 */
export function gcdVarTime(x: bigint, y: bigint, listener: Listener = {}): bigint {
  let shift = toBigInt(Math.max(bitLength(x) - LEADING_BITS, 0));
  while (y !== 0n) {
    while (shift > 0n && x >> shift < FEWEST_LEADING) shift = shift > 8n ? shift - 8n : 0n;
    let matrix = certainSteps(Number(x >> shift), Number(y >> shift), listener);
    if (!matrix) {
      const quotient = x / y;
      listener.onQuotient?.(Number(quotient & 3n));
      matrix = [0n, 1n, 1n, -quotient];
    }
    listener.onMatrix?.(matrix);
    [x, y] = apply(matrix, x, y);
  }
  return x;
}

/**
 * The inverse of a value in 0..modulus-1, if it has one.
 *
 * Cost: about as much as 20 multiplications at 3072 bits. Leaks the value.
 */
export function inverseVarTime(value: bigint, modulus: bigint): bigint | undefined {
  // Modulo the modulus, the two remainders are always u·value and v·value.
  let [u, v] = [0n, 1n];
  const onMatrix = (matrix: Matrix) => {
    [u, v] = apply(matrix, u, v);
  };
  return gcdVarTime(modulus, value, { onMatrix }) === 1n ? mod(u, modulus) : undefined;
}

function apply([a, b, c, d]: Matrix, x: bigint, y: bigint): [bigint, bigint] {
  return [a * x + b * y, c * x + d * y];
}

/** Those steps of Euclid's algorithm whose quotients follow from the leading bits alone, if any. */
function certainSteps(x: number, y: number, listener: Listener): Matrix | undefined {
  let [a, b, c, d] = [1, 0, 0, 1];
  while (y + c !== 0 && y + d !== 0) {
    const quotient = Math.floor((x + a) / (y + c));
    if (quotient !== Math.floor((x + b) / (y + d))) break;
    listener.onQuotient?.(quotient & 3);
    [a, b, c, d, x, y] = [c, d, a - quotient * c, b - quotient * d, y, x - quotient * y];
  }
  return b === 0 ? undefined : [toBigInt(a), toBigInt(b), toBigInt(c), toBigInt(d)];
}

export function noInverse(): Error {
  return invalidInput('A base with a negative exponent has no inverse.');
}
