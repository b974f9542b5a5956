import { gcdVarTime } from '../arithmetic/euclid.js';

/**
 * The Jacobi symbol (a | n), for a ≥ 0 and an odd n > 0. It follows the quotients of Euclid's
 * algorithm, and needs them and the remainders only modulo 4 (Schönhage's rules).
 *
 * Cost: one greatest common divisor. Leaks both numbers.
 */
export function jacobiVarTime(a: bigint, n: bigint): number {
  const reduced = a % n;
  // The symbol is ±(y | x) or ±(x | y), where x is the larger of the two remainders.
  let [x, y] = [Number(n & 3n), Number(reduced & 3n)];
  let isOverX = true;
  let flips = 0;
  const onQuotient = (quotient: number) => {
    if (y % 2 === 1) {
      // By reciprocity y goes below, where taking its multiples from x changes nothing.
      if (isOverX && x === 3 && y === 3) flips++;
      isOverX = false;
    } else if (y === 2) {
      // An even y stays above. Taking it from x flips the sign if x ≡ 3, and changes x by 2.
      flips += (quotient + (x >> 1)) >> 1;
    }
    [x, y, isOverX] = [y, (x - quotient * y) & 3, !isOverX];
  };
  return gcdVarTime(n, reduced, { onQuotient }) === 1n ? 1 - 2 * (flips % 2) : 0;
}
