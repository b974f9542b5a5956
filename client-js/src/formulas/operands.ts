import { invalidInput } from '../core/errors.js';
import { abs, bitLength, mod, twoToThe } from '../core/integers.js';
import { type Base, type Exponent, type Operand, visibleExponent } from '../core/job.js';
import { multiplySecrets, reduceSecret } from '../core/secret-integers.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { NumberNode } from './formula.js';

/** What a call's numbers are read against. */
export interface Setting {
  readonly p: bigint;
  /** The bound of a secret exponent that states none. */
  readonly defaultBits: number;
  /** Only for a prime may exponents be reduced modulo p-1. Absent where that is known. */
  readonly isPrime?: (() => Steps<boolean>) | undefined;
}

/** Makes an operand's value from those of handles and of earlier operands. */
type Recipe = (read: (source: Operand) => bigint) => bigint;

/** A `later` handle: where it first stands, and the tests that its value must pass. */
export interface Awaited {
  readonly path: string;
  readonly tests: ((value: bigint) => void)[];
}

/**
 * The operands of one call: one for each handle, for each pair of exponents that is multiplied, and
 * for each that is negated. Of those that wait for a `later` handle, it keeps the recipes.
 */
export class Operands {
  readonly awaited = new Map<NumberNode, Awaited>();
  private readonly recipes = new Map<Operand, Recipe>();
  private readonly bases = new Map<NumberNode, Base>();
  private readonly exponents = new Map<NumberNode, Exponent>();
  private readonly negatives = new Map<Exponent, Exponent>();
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
    const { p } = this.setting;
    this.require(node, path, (value) => {
      if (value % p === 0n) throw invalidInput(`A base or factor of ${path} is 0 modulo p.`);
    });
    const base = this.make([node], (read) => mod(read(node), p), {});
    this.bases.set(node, base);
    return base;
  }

  *exponentOf(node: NumberNode, path: string): Steps<Exponent> {
    const known = this.exponents.get(node);
    if (known) return known;
    const bits = node.secret ? (node.bits ?? this.setting.defaultBits) : bitLength(node.value);
    this.require(node, path, (value) => {
      if (abs(value) < twoToThe(bits)) return;
      throw invalidInput(`An exponent of ${path} is longer than its bound of ${bits} bits.`);
    });
    const exponent = yield* this.makeExponent([node], bits, (read) => read(node));
    this.exponents.set(node, exponent);
    return exponent;
  }

  *productOf(left: Exponent, right: Exponent): Steps<Exponent> {
    const known = this.products.get(left)?.get(right) ?? this.products.get(right)?.get(left);
    if (known) return known;
    const product = yield* this.makeExponent([left, right], left.bits + right.bits, (read) =>
      multiplySecrets(read(left), left.bits, read(right), right.bits),
    );
    this.products.set(left, (this.products.get(left) ?? new Map()).set(right, product));
    return product;
  }

  *negativeOf(exponent: Exponent): Steps<Exponent> {
    const negative =
      this.negatives.get(exponent) ??
      (yield* this.makeExponent([exponent], exponent.bits, (read) => -read(exponent)));
    this.negatives.set(exponent, negative);
    return negative;
  }

  /** Takes a tested value for each awaited handle, and gives the real value of each late operand. */
  *resolve(given: ReadonlyMap<NumberNode, bigint>): Steps<ReadonlyMap<Operand, bigint>> {
    const values = new Map<Operand, bigint>(given);
    const read = (source: Operand) => values.get(source) ?? source.value;
    yield* mapSteps([...this.recipes], ([operand, recipe]) => values.set(operand, recipe(read)));
    return values;
  }

  private require(node: NumberNode, path: string, test: (value: bigint) => void): void {
    if (node.late) {
      const awaited = this.awaited.get(node) ?? { path, tests: [] };
      this.awaited.set(node, awaited);
      awaited.tests.push(test);
    } else {
      test(node.value);
    }
  }

  /** It is secret if any of its sources is, and late if any is. */
  private make<More>(sources: readonly Operand[], recipe: Recipe, more: More): Operand & More {
    const [secret, late] = [sources.some((x) => x.secret), sources.some((x) => x.late)];
    const operand = { ...more, value: recipe(({ value }) => value), secret, late };
    if (late) this.recipes.set(operand, recipe);
    return operand;
  }

  /** It reduces by the bound, not the value. And never modulo q: a base may be outside the subgroup. */
  private *makeExponent(sources: readonly Operand[], bits: number, exact: Recipe): Steps<Exponent> {
    const { p, isPrime } = this.setting;
    const isLong = bits > this.modulusBits && (!isPrime || (yield* isPrime()));
    const recipe: Recipe = isLong ? (read) => reduceSecret(exact(read), bits, p - 1n) : exact;
    const exponent = this.make(sources, recipe, { bits: isLong ? this.modulusBits : bits });
    return exponent.secret ? exponent : visibleExponent(exponent.value);
  }
}
