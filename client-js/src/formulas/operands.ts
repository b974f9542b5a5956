import type { Calculator } from '../core/calculator.js';
import { invalidInput } from '../core/errors.js';
import { abs, bitLength, mod, twoToThe } from '../core/integers.js';
import {
  type Base,
  type Exponent,
  type Operand,
  type Product,
  replaceEach,
  visibleExponent,
} from '../core/job.js';
import { secureRandom } from '../core/random.js';
import { addSecrets, multiplySecrets, reduceSecret } from '../core/secret-integers.js';
import { mapSteps, type Steps } from '../core/steps.js';
import type { Group } from '../core/types.js';
import type { NumberNode } from './formula.js';
import { drawNonce } from './nonces.js';

/** What a call's numbers are read against. */
export interface Setting {
  readonly group: Group;
  /** The bound of a secret exponent that states none. */
  readonly defaultBits: number;
  /** Only for a prime may exponents be reduced modulo p-1. Absent where that is known. */
  readonly isPrime?: (() => Steps<boolean>) | undefined;
  /** Names the formula at a place, for an error. */
  pathOf(place: number): string;
}

/** How an operand's value follows from those of handles or of earlier operands. */
export interface Recipe {
  readonly sources: readonly Operand[];
  compute(values: readonly bigint[]): bigint;
}

/** A `later` handle: a place where it stands, and the tests that its value must pass. */
export interface Awaited {
  readonly place: number;
  readonly tests: ((value: bigint) => void)[];
}

/** The values that a caller gives for `later` handles. */
export type LaterValues = ReadonlyMap<NumberNode, bigint>;

export type Operation = keyof typeof OPERATIONS;

/** For each way to combine exponents: the bound of the result, and its exact value. */
const OPERATIONS = {
  negative: ([y]: readonly Exponent[]) => ({
    bits: y.bits,
    compute: ([value]: readonly bigint[]) => -value,
  }),
  product: ([y, z]: readonly Exponent[]) => ({
    bits: y.bits + z.bits,
    compute: ([left, right]: readonly bigint[]) => multiplySecrets(left, y.bits, right, z.bits),
  }),
  sum(summands: readonly Exponent[]) {
    const largest = summands.reduce((most, { bits }) => Math.max(most, bits), 0);
    return {
      bits: largest + Math.ceil(Math.log2(summands.length)),
      compute: (values: readonly bigint[]) => addSecrets(values, largest),
    };
  },
};

/**
 * The operands of one call: one for each handle, and one for each way in which they are combined.
 * It draws the call's nonces. Of the operands that wait for a `later` handle, it keeps the recipes.
 */
export class Operands {
  readonly setting: Setting;
  readonly awaited = new Map<NumberNode, Awaited>();
  /** Each comes after its sources. */
  readonly recipes = new Map<Operand, Recipe>();
  /** The late bases that are products of others. They are residues, so a calculator makes them. */
  readonly factors = new Map<Base, readonly Base[]>();
  /** Each handle as this call reads it: a nonce with its value and bound, and any other as it is. */
  readonly handles = new Map<NumberNode, NumberNode>();
  readonly exponents = new Map<NumberNode, Exponent>();
  private readonly bases = new Map<NumberNode, Base>();
  private readonly leaves = new Map<number, NumberNode>();
  /** By the operation's name and the serial numbers of its sources. */
  private readonly combined = new Map<string, Operand>();
  private readonly serials = new Map<Operand, number>();
  private readonly random = secureRandom();
  private readonly modulusBits: number;

  constructor(setting: Setting) {
    this.setting = setting;
    this.modulusBits = bitLength(setting.group.p);
  }

  baseOf(node: NumberNode, place: number): Base {
    const known = this.bases.get(node);
    if (known) return known;
    const { group, pathOf } = this.setting;
    const number = this.read(node, place);
    this.require(number, (value) => {
      if (value % group.p !== 0n) return;
      throw invalidInput(`A base or factor of ${pathOf(place)} is 0 modulo p.`);
    });
    const base = this.make({ sources: [number], compute: ([value]) => mod(value, group.p) }, {});
    this.bases.set(node, base);
    return base;
  }

  *exponentOf(node: NumberNode, place: number): Steps<Exponent> {
    const known = this.exponents.get(node);
    if (known) return known;
    const { defaultBits, pathOf } = this.setting;
    const number = this.read(node, place);
    const bits = number.secret ? (number.bits ?? defaultBits) : bitLength(number.value);
    this.require(number, (value) => {
      if (abs(value) < twoToThe(bits)) return;
      throw invalidInput(
        `An exponent of ${pathOf(place)} is longer than its bound of ${bits} bits.`,
      );
    });
    const exponent = yield* this.makeExponent([number], bits, ([value]) => value);
    this.exponents.set(node, exponent);
    return exponent;
  }

  /** Notes a handle that stands alone in the tree. Its value may be any integer. */
  addLeaf(node: NumberNode, place: number): void {
    this.leaves.set(place, this.read(node, place));
  }

  /** The same sources give the same exponent, in any order. */
  *combine(operation: Operation, sources: readonly Exponent[]): Steps<Exponent> {
    const key = this.keyOf(operation, sources);
    if (!this.combined.has(key)) {
      const { bits, compute } = OPERATIONS[operation](sources);
      this.combined.set(key, yield* this.makeExponent(sources, bits, compute));
    }
    return this.combined.get(key) as Exponent;
  }

  /** The same late bases give the same base, in any order. */
  productOfLate(bases: readonly Base[]): Base {
    if (bases.length === 1) return bases[0];
    const key = this.keyOf('bases', bases);
    const product = this.combined.get(key) ?? { value: 1n, secret: true, late: true };
    this.combined.set(key, product);
    this.factors.set(product, bases);
    return product;
  }

  /** Takes a tested value for each awaited handle, and gives the real value of each late operand. */
  *resolve(given: LaterValues, calculator: Calculator): Steps<ReadonlyMap<Operand, bigint>> {
    const values = new Map<Operand, bigint>(given);
    const read = (source: Operand) => values.get(source) ?? source.value;
    yield* mapSteps([...this.recipes], ([operand, { sources, compute }]) =>
      values.set(operand, compute(sources.map(read))),
    );
    if (this.factors.size === 0) return values;
    const products = yield* calculator.multiply(
      Array.from(this.factors.values(), (bases) => bases.map(read)),
    );
    for (const [index, base] of [...this.factors.keys()].entries())
      values.set(base, products[index]);
    return values;
  }

  /** The formulas' results, with the value of each handle that stands alone in its place. */
  withHandles(results: readonly bigint[], given?: LaterValues): bigint[] {
    const all = [...results];
    for (const [place, number] of this.leaves) all[place] = given?.get(number) ?? number.value;
    return all;
  }

  private read(node: NumberNode, place: number): NumberNode {
    const known = this.handles.get(node);
    if (known) return known;
    if (node.late) this.awaited.set(node, { place, tests: [] });
    const number = node.isNonce ? drawNonce(node, this.setting.group, this.random) : node;
    this.handles.set(node, number);
    return number;
  }

  private require(number: NumberNode, test: (value: bigint) => void): void {
    if (number.late) this.awaited.get(number)?.tests.push(test);
    else test(number.value);
  }

  private keyOf(name: string, sources: readonly Operand[]): string {
    const { serials } = this;
    for (const source of sources) if (!serials.has(source)) serials.set(source, serials.size);
    return `${name} ${sources.map((source) => serials.get(source)).sort()}`;
  }

  /** It is secret if any of its sources is, and late if any is. */
  private make<More>(recipe: Recipe, more: More): Operand & More {
    const { sources, compute } = recipe;
    const [secret, late] = [sources.some((x) => x.secret), sources.some((x) => x.late)];
    const operand = { ...more, value: compute(sources.map(({ value }) => value)), secret, late };
    if (late) this.recipes.set(operand, recipe);
    return operand;
  }

  /** It reduces by the bound, not the value. And never modulo q: a base may be outside the subgroup. */
  private *makeExponent(
    sources: readonly Operand[],
    bits: number,
    exact: Recipe['compute'],
  ): Steps<Exponent> {
    const { group, isPrime } = this.setting;
    const isLong = bits > this.modulusBits && (!isPrime || (yield* isPrime()));
    const reduced: Recipe['compute'] = (values) => reduceSecret(exact(values), bits, group.p - 1n);
    const exponent = isLong
      ? this.make({ sources, compute: reduced }, { bits: this.modulusBits })
      : this.make({ sources, compute: exact }, { bits });
    yield;
    return exponent.secret ? exponent : visibleExponent(exponent.value);
  }
}

/** The same products, with the real value in each late operand. */
export function* withLateValues(
  products: readonly Product[],
  realValue: (operand: Operand) => bigint | undefined,
): Steps<Product[]> {
  const real = <Kind extends Operand>(operand: Kind): Kind =>
    operand.late ? { ...operand, value: realValue(operand) as bigint } : operand;
  return yield* replaceEach('exponent', yield* replaceEach('base', products, real), real);
}
