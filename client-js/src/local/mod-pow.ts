import { BigIntArithmetic } from '../arithmetic/bigint.js';
import { inverseVarTime, noInverse } from '../arithmetic/euclid.js';
import { invalidInput, requireBigInt } from '../core/errors.js';
import { mod } from '../core/integers.js';
import { visibleExponent } from '../core/job.js';
import { runAtOnce } from '../core/steps.js';
import { computePass, ProductPlanner } from './product.js';
import { FIRST_ENTRY, Workspace } from './workspace.js';

/**
 * One power, at once, for any modulus from 1 up. Its results are those of Java's `modPow`.
 * Its time shows both operands: for a secret, use `createLocal` and pass `secret`.
 */
export function modPow(base: bigint, exponent: bigint, modulus: bigint): bigint {
  requireBigInt(base, 'base');
  requireBigInt(exponent, 'exponent');
  if (requireBigInt(modulus, 'modulus') < 1n) throw invalidInput('modulus must be positive.');
  if (exponent === 0n) return 1n % modulus;
  const signed = exponent < 0n ? inverseVarTime(mod(base, modulus), modulus) : mod(base, modulus);
  if (signed === undefined) throw noInverse();

  const arithmetic = new BigIntArithmetic(modulus);
  const space = new Workspace(arithmetic, arithmetic.open(false), FIRST_ENTRY + 1);
  const register = space.take();
  space.lanes.load(register, [signed]);
  space.lanes.scatterVarTime(space.values, [FIRST_ENTRY], register);
  const power = { entry: FIRST_ENTRY, exponent: visibleExponent(exponent) };
  const [pass] = runAtOnce(new ProductPlanner(arithmetic).passesFor([[power]]));
  runAtOnce(computePass(space, pass, register));
  return space.lanes.read(register, 1)[0];
}
