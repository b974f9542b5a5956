// Products of powers, in passes that fill the lanes: two products side by side, or one in halves.

import type { Arithmetic, Register } from '../arithmetic/contract.js';
import { type Exponent, visibleExponent } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import { Columns } from './columns.js';
import { cheapestMethod, type Knowledge, type Method, type Row } from './methods.js';
import { ONE, type Workspace } from './workspace.js';

/** An entry of the workspace's values, raised to an exponent's magnitude. */
export interface Power {
  readonly entry: number;
  readonly exponent: Exponent;
}

/** Rows of about one length, which share a method. A row has a power for each lane. */
interface Run {
  readonly rows: readonly (readonly Power[])[];
  readonly method: Method;
}

export interface Pass {
  /** The indexes of the products that it computes. */
  readonly products: readonly number[];
  /** Whether its lanes hold the halves of one product. */
  readonly isHalved: boolean;
  /** If not 0, they share one power: the first has so many low bits, and the second the rest. */
  readonly lowBits: number;
  readonly runs: readonly Run[];
  readonly bits: number;
  readonly cost: number;
}

/** How many terms or products are planned between two pauses. */
export const ITEMS_PER_STEP = 256;
const NOTHING: Power = { entry: ONE, exponent: visibleExponent(0n) };
/** Longer exponents are walked in segments, so that the columns' memory has a bound. */
const SEGMENT_BITS = 160 * 32;
/** About how many bits of an exponent one multiplication covers. */
const BITS_PER_FACTOR = 5;

/** Plans from the bounds and the visible exponents alone. */
export class ProductPlanner {
  private readonly arithmetic: Arithmetic;
  private readonly methods = new Map<string, Method>();
  private readonly costsPerBit = new Map<readonly Power[], number>();
  private items = 0;

  constructor(arithmetic: Arithmetic) {
    this.arithmetic = arithmetic;
  }

  *passesFor(products: readonly (readonly Power[])[]): Steps<Pass[]> {
    const queue = [];
    for (const unsorted of products) {
      const powers = longestFirst(unsorted);
      const factors = totalBits(powers) / BITS_PER_FACTOR;
      const work = factors + (powers[0]?.exponent.bits ?? 0);
      queue.push({ index: queue.length, powers, factors, work });
      if (this.isDue()) yield;
    }
    queue.sort((left, right) => left.work - right.work);

    const passes: Pass[] = [];
    for (let first = queue.pop(); first; first = queue.pop()) {
      const { index, powers, factors } = first;
      const next = queue[queue.length - 1];
      if (this.arithmetic.width === 1) {
        passes.push(yield* this.pass([index], [powers]));
      } else if (next && (powers.length < 2 || next.work >= factors)) {
        // Taking the next one along saves half its work. Halving would save half of these factors.
        passes.push(yield* this.pass([index, next.index], [powers, next.powers]));
        queue.pop();
      } else if (powers.length === 1 && isWorthSharing(powers[0].exponent)) {
        const lowBits = 32 * Math.ceil(powers[0].exponent.bits / 64);
        passes.push(yield* this.pass([index], [powers, powers], lowBits));
      } else {
        const halves = [0, 1].map((lane) => powers.filter((_, at) => at % 2 === lane));
        passes.push(yield* this.pass([index], halves));
      }
    }
    return passes;
  }

  /** The cost of a product for each bit of its exponents, if all lanes are kept busy. */
  *costPerBit(powers: readonly Power[]): Steps<number> {
    const costPerBit =
      this.costsPerBit.get(powers) ??
      (yield* this.pass([], [longestFirst(powers)])).cost /
        this.arithmetic.width /
        totalBits(powers);
    this.costsPerBit.set(powers, costPerBit);
    return costPerBit;
  }

  private isDue(): boolean {
    return ++this.items % ITEMS_PER_STEP === 0;
  }

  private *pass(products: number[], lanes: (readonly Power[])[], lowBits = 0): Steps<Pass> {
    const { costs } = this.arithmetic;
    const height = Math.max(...lanes.map((powers) => powers.length));
    const rows: Power[][] = [];
    for (let at = 0; at < height; at++) {
      rows.push(lanes.map((powers) => powers[at] ?? NOTHING));
      if (this.isDue()) yield;
    }

    const runs: Run[] = [];
    for (let start = 0, end = 0; start < height; start = end) {
      const longest = boundOf(rows[start]);
      let total = 0;
      while (end < height && 2 * boundOf(rows[end]) > longest) total += boundOf(rows[end++]);
      runs.push(this.run(rows.slice(start, end), lowBits || Math.ceil(total / (end - start))));
    }
    const bits = height > 0 ? boundOf(rows[0]) : 1;
    const isHalved = products.length === 1 && lanes[1]?.length > 0;
    const factors = runs.reduce((sum, { method }) => sum + method.cost, isHalved ? 1 : 0);
    const cost = (bits - 1) * costs.square + Math.max(factors - 1, 0) + costs.read;
    return { products, isHalved, lowBits, runs, bits, cost };
  }

  private run(rows: Power[][], bits: number): Run {
    const known = knowledgeOf(rows);
    const key = `${rows.length} ${bits} ${known}`;
    const method =
      this.methods.get(key) ?? cheapestMethod(this.arithmetic.costs, rows.length, bits, known);
    this.methods.set(key, method);
    return { rows, method };
  }
}

/** Leaves the pass's products in the first lanes of `result`. Leaks what its methods do. */
export function* computePass(space: Workspace, pass: Pass, result: Register): Steps<void> {
  const columns = new Columns(space);
  for (let segment = Math.ceil(pass.bits / SEGMENT_BITS) - 1; segment >= 0; segment--) {
    for (const run of pass.runs) {
      const rows: Row[] = [];
      for (const powers of run.rows) {
        const row = segmentOf(space, powers, segment, pass.lowBits);
        if (row.bits > 0) rows.push(row);
        if (rows.length % 32 === 31) yield;
      }
      if (rows.length > 0) yield* run.method.include(space, columns, rows);
    }
    yield* columns.collapse(result);
    if (segment > 0) columns.include(result, SEGMENT_BITS);
  }
  if (pass.isHalved) {
    const other = space.take();
    space.exchangeLanes(other, result);
    yield* space.square(other, pass.lowBits);
    space.lanes.multiply(result, result, other);
    space.giveBack(other);
  }
}

function segmentOf(
  space: Workspace,
  powers: readonly Power[],
  segment: number,
  lowBits: number,
): Row {
  const low = segment * SEGMENT_BITS;
  const span = lowBits || SEGMENT_BITS;
  const exponents = powers.map(({ exponent }, lane) => {
    const { magnitude } = space.digitsOf(exponent);
    const start = low + lane * lowBits;
    const isWhole = start === 0 && exponent.bits <= span;
    return isWhole ? magnitude : magnitude.subarray(start / 32, (start + span) / 32);
  });
  const bases = powers.map(({ entry }) => entry);
  return { bases, exponents, bits: Math.min(boundOf(powers) - low, span) };
}

/** Two lanes halve a lone power's factors, though not its squarings. Sliding windows do as well. */
function isWorthSharing({ bits, secret }: Exponent): boolean {
  return secret && bits > 128 && bits <= SEGMENT_BITS;
}

function knowledgeOf(rows: readonly Power[][]): Knowledge {
  if (rows.some((row) => row.some(({ exponent }) => exponent.secret))) return 'secret';
  const isCommon = (row: Power[]) =>
    row.every((power) => power === NOTHING || power.exponent.value === row[0].exponent.value);
  return rows.every(isCommon) ? 'common' : 'visible';
}

export function longestFirst(powers: readonly Power[]): readonly Power[] {
  if (powers.length < 2) return powers;
  return [...powers].sort((left, right) => right.exponent.bits - left.exponent.bits);
}

function boundOf(row: readonly Power[]): number {
  return Math.max(row[0].exponent.bits, row[row.length - 1].exponent.bits);
}

function totalBits(powers: readonly Power[]): number {
  return powers.reduce((sum, { exponent }) => sum + exponent.bits, 0);
}
