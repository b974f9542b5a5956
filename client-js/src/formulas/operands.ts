import { invalidInput } from '../core/errors.js';
import { abs, bitLength, mod, twoToThe } from '../core/integers.js';
import { type Base, type Exponent, secretBase, visibleBase } from '../core/job.js';
import { multiplySecrets, reduceSecret } from '../core/secret-integers.js';
import type { Steps } from '../core/steps.js';
import type { NumberNode, SecretNode } from './formula.js';

/** What a call's numbers are read against. */
export interface Setting {
  readonly p: bigint;
  /** The bound of a secret exponent that states none. */
  readonly defaultBits: number;
  /** Only for a prime may exponents be reduced modulo p-1. Absent where that is known. */
  readonly isPrime?: (() => Steps<boolean>) | undefined;
}

/** The operands of one call: one for each handle, and one for each pair of exponents multiplied. */
export class Operands {
  private readonly bases = new Map<NumberNode, Base>();
  private readonly exponents = new Map<SecretNode, Exponent>();
  private readonly products = new Map<Exponent, Map<Exponent, Exponent>>();
  private readonly setting: Setting;
  private readonly modulusBits: number;

  constructor(setting: Setting) {
    this.setting = setting;
    this.modulusBits = bitLength(setting.p);
  }

  /** `path` names the formula in an error. */
  baseOf(node: NumberNode, path: string): Base {
    const known = this.bases.get(node);
    if (known) return known;
    const value = mod(node.value, this.setting.p);
    if (value === 0n) throw invalidInput(`A base or factor of ${path} is 0 modulo p.`);
    const base = node.kind === 'visible' ? visibleBase(value) : secretBase(value);
    this.bases.set(node, base);
    return base;
  }

  *exponentOf(node: SecretNode, path: string): Steps<Exponent> {
    const known = this.exponents.get(node);
    if (known) return known;
    const { value, bits = this.setting.defaultBits } = node;
    if (abs(value) >= twoToThe(bits)) {
      throw invalidInput(`An exponent of ${path} is longer than its bound of ${bits} bits.`);
    }
    const exponent = yield* this.shortened(value, bits);
    this.exponents.set(node, exponent);
    return exponent;
  }

  *productOf(left: Exponent, right: Exponent): Steps<Exponent> {
    const known = this.products.get(left)?.get(right) ?? this.products.get(right)?.get(left);
    if (known) return known;
    const value = multiplySecrets(left.value, left.bits, right.value, right.bits);
    const product = yield* this.shortened(value, left.bits + right.bits);
    this.products.set(left, (this.products.get(left) ?? new Map()).set(right, product));
    return product;
  }

  /** It goes by the bound, not the value. And never modulo q: a base may be outside the subgroup. */
  private *shortened(value: bigint, bits: number): Steps<Exponent> {
    const { p, isPrime } = this.setting;
    if (bits <= this.modulusBits || (isPrime && !(yield* isPrime()))) {
      return { value, bits, secret: true };
    }
    return { value: reduceSecret(value, bits, p - 1n), bits: this.modulusBits, secret: true };
  }
}
