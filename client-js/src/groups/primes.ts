import type { ArithmeticChoice } from '../arithmetic/choice.js';
import { gcdVarTime } from '../arithmetic/euclid.js';
import { bitLength, mod, toBigInt, twoToThe } from '../core/integers.js';
import { visibleBase, visibleExponent } from '../core/job.js';
import { runAtOnce, type Steps } from '../core/steps.js';
import { LocalEngine } from '../local/engine.js';
import { jacobiVarTime } from './jacobi.js';

const SMALL_PRIMES = [2n, 3n, 5n, 7n, 11n, 13n, 17n, 19n, 23n, 29n, 31n, 37n, 41n, 43n, 47n];
/** Only a square has no Lucas parameter, and in practice all others have one far below this. */
const MAX_LUCAS_PARAMETER = 10_000n;
/** The bits of an exponent that make one step of about a millisecond, at 3072 bits. */
const STEP_BITS = 96;

/**
 * The Baillie-PSW test. No composite is known to pass it, and unlike Miller-Rabin with fixed
 * bases it has not been fooled by crafted numbers. Cost: about three powers.
 */
export function* isPrime(n: bigint, choice?: ArithmeticChoice): Steps<boolean> {
  if (n < 2n) return false;
  const factor = SMALL_PRIMES.find((prime) => n % prime === 0n);
  if (factor !== undefined) return n === factor;
  return (yield* passesMillerRabin(n, choice)) && (yield* passesLucas(n));
}

/**
 * Whether n is prime, given a prime q above its root that divides n-1. One power almost always
 * decides it, by Pocklington's criterion.
 */
export function* isPrimeAbove(q: bigint, n: bigint, choice?: ArithmeticChoice): Steps<boolean> {
  if (n % 2n === 1n) {
    const witness = yield* powerVarTime(2n, (n - 1n) / q, n, choice);
    if (gcdVarTime(n, witness - 1n) === 1n)
      return (yield* powerVarTime(witness, q, n, choice)) === 1n;
  }
  return yield* isPrime(n, choice);
}

/**
 * One power of a public, reduced base. Requires exponent ≥ 0. It holds no memory of the arithmetic
 * between two steps, so it needs no owner and may be abandoned.
 */
export function* powerVarTime(
  value: bigint,
  exponent: bigint,
  modulus: bigint,
  choice?: ArithmeticChoice,
): Steps<bigint> {
  // The numbers under test are not the modulus that a demand for WebAssembly is about.
  const calculator = new LocalEngine(modulus, choice === 'wasm' ? 'auto' : choice).open();
  const scale = Math.min(3072 / bitLength(modulus), 2);
  const stepBits = Math.ceil(STEP_BITS * scale * scale);
  const [base, radix] = [visibleBase(value), visibleExponent(twoToThe(stepBits))];
  let power = 1n;
  for (let step = Math.ceil(bitLength(exponent) / stepBits) - 1; step >= 0; step--) {
    const digit = (exponent >> toBigInt(step * stepBits)) & (radix.value - 1n);
    const terms = [{ base, exponent: visibleExponent(digit) }];
    if (power !== 1n) terms.push({ base: visibleBase(power), exponent: radix });
    [power] = runAtOnce(calculator.compute([terms]));
    yield;
  }
  return power;
}

/** The strong test to base 2. */
function* passesMillerRabin(n: bigint, choice?: ArithmeticChoice): Steps<boolean> {
  const [odd, twos] = splitTwos(n - 1n);
  let power = yield* powerVarTime(2n, odd, n, choice);
  if (power === 1n) return true;
  for (let i = 0; i < twos; i++) {
    if (power === n - 1n) return true;
    power = (power * power) % n;
    yield;
  }
  return false;
}

/**
 * Grantham's extra strong Lucas test, with Q = 1 and the least P for which (P²-4 | n) = -1.
 * It subtracts at every step, which the kernels cannot, so it runs on plain integers.
 */
function* passesLucas(n: bigint): Steps<boolean> {
  let p = 3n;
  for (; ; p++) {
    const symbol = jacobiVarTime(p * p - 4n, n);
    if (symbol === -1) break;
    if (symbol === 0 || p > MAX_LUCAS_PARAMETER) return n === p + 2n;
  }

  const [odd, twos] = splitTwos(n + 1n);
  let [v, next] = [2n, p]; // V(k) and V(k+1), as k takes on the leading bits of `odd`
  for (const bit of odd.toString(2)) {
    const between = mod(v * next - p, n);
    [v, next] = bit === '1' ? [between, mod(next * next - 2n, n)] : [mod(v * v - 2n, n), between];
    yield;
  }
  const uIsZero = (2n * next - p * v) % n === 0n;
  if (uIsZero && (v === 2n || v === n - 2n)) return true;
  for (let i = 0; i < twos - 1; i++) {
    if (v === 0n) return true;
    v = mod(v * v - 2n, n);
    yield;
  }
  return false;
}

/** Writes a positive value as odd · 2^twos. */
function splitTwos(value: bigint): [odd: bigint, twos: number] {
  let [odd, twos] = [value, 0];
  while ((odd & 1n) === 0n) [odd, twos] = [odd >> 1n, twos + 1];
  return [odd, twos];
}
