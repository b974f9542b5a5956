import type { Product } from './job.js';
import type { Report, Steps } from './steps.js';

/**
 * One call's work on residues. Protocols and checks are given one, and do none of their own.
 * It takes the same steps for every value of an operand that is marked secret.
 */
export interface Calculator {
  readonly modulus: bigint;
  /** Each product's result. Throws if a base with a negative exponent has no inverse. */
  compute(products: readonly Product[], report?: Report): Steps<bigint[]>;
  /** The product of each row of reduced values, all of which it treats as secret. */
  multiply(rows: readonly (readonly bigint[])[]): Steps<bigint[]>;
  /** The milliseconds that `compute` would take now, on this device. It reads no secret value. */
  estimate(products: readonly Product[]): Steps<number>;
}
