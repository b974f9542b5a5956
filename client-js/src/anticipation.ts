// Computes a draft's late terms in the page, from its guesses, while the voter chooses.
//
// Like a spreadsheet, it has a cell for each `later` handle, each late operand, each power and each
// result. A new value for a handle empties all cells that depend on it, and empty cells are filled in
// the background. If all guesses were final, the completion only reads the results.
//
// The only values ever compared are a handle's old and new one. So the work shows which handles were
// guessed and changed, and nothing else about the values. No result is shown before the completion.

import type { Calculator } from './core/calculator.js';
import { bitLength } from './core/integers.js';
import { type Base, identityOf, type Operand, type Term } from './core/job.js';
import { type Report, type Steps, stepsWhile } from './core/steps.js';
import type { Call } from './executors/call.js';
import { runInSlices } from './executors/slices.js';
import type { Flat } from './formulas/flatten.js';
import {
  type LaterValues,
  type Operands,
  type Recipe,
  withLateValues,
} from './formulas/operands.js';
import { ONE } from './formulas/terms.js';
import type { LocalEngine } from './local/engine.js';

/** A cell has a value only while all of its inputs have the values that it was computed from. */
interface Cell {
  value: bigint | undefined;
  readonly inputs: readonly Cell[];
  readonly dependents: Cell[];
}

type RecipeCell = Cell & Pick<Recipe, 'compute'>;
type PowerCell = Cell & { readonly term: Term };

export class Anticipation {
  private readonly engine: LocalEngine;
  /** The cells of the handles and of the operands. */
  private readonly operands = new Map<Operand, Cell>();
  /** The cells that are computed, by kind. Each comes after its inputs. */
  private readonly recipes: RecipeCell[] = [];
  private readonly mergedBases: Cell[] = [];
  private readonly powers: PowerCell[] = [];
  private readonly results: Cell[] = [];

  private background: Promise<void> | undefined;
  private mayHaveWork = false;
  /** The calculator of the background's present batch, and the cells that it is filling. */
  private calculator: ReturnType<LocalEngine['open']> | undefined;
  private filling: readonly Cell[] = [];

  /** Takes each formula's early result, and its late terms. */
  static *of(
    early: readonly bigint[],
    late: Flat,
    operands: Operands,
    engine: LocalEngine,
  ): Steps<Anticipation> {
    const anticipation = new Anticipation(engine);
    yield* anticipation.addOperands(operands);
    yield* anticipation.addResults(early, late, operands.factors);
    return anticipation;
  }

  private constructor(engine: LocalEngine) {
    this.engine = engine;
  }

  /** Resolves when nothing is left to compute from the guesses so far. */
  guess(values: LaterValues): Promise<void> {
    this.enter(values);
    if (!this.filling.every(isDue)) this.dropBatch();
    this.mayHaveWork = true;
    this.background ??= this.workInBackground();
    return this.background;
  }

  /** Takes the final value of every handle, and computes what is still missing in one batch. */
  async finish(values: LaterValues, call: Call): Promise<bigint[]> {
    this.mayHaveWork = false;
    this.dropBatch();
    this.enter(values);
    // With nothing missing, the voter need not even wait for a time slice.
    if (this.results.some(({ value }) => value === undefined)) {
      await call.run('checkingMs', this.fillBatch(call.calculator, Infinity, call.progressTo(1)));
    }
    return valuesOf(this.results);
  }

  private *addOperands({ awaited, recipes }: Operands): Steps<void> {
    for (const handle of awaited.keys()) this.operands.set(handle, cellOf([], {}));
    for (const [operand, { sources, compute }] of recipes) {
      const inputs = sources.map((source) => this.cellFor(source));
      const cell = cellOf(inputs, { compute });
      this.recipes.push(cell);
      this.operands.set(operand, cell);
      yield;
    }
  }

  /** Each result is a product: of its early part, its late powers and its late factors. */
  private *addResults(
    early: readonly bigint[],
    late: Flat,
    factors: ReadonlyMap<Base, readonly Base[]>,
  ): Steps<void> {
    const stored = new Map<Operand | bigint, Map<Operand | bigint, PowerCell>>();
    const find = ({ base, exponent }: Term) =>
      stored.get(identityOf(exponent))?.get(identityOf(base));

    const powerOf = (term: Term): Cell => {
      const known = find(term);
      if (known) return known;
      const cell = cellOf([this.cellFor(term.base), this.cellFor(term.exponent)], { term });
      const ofExponent = stored.get(identityOf(term.exponent)) ?? new Map();
      stored.set(identityOf(term.exponent), ofExponent.set(identityOf(term.base), cell));
      this.powers.push(cell);
      return cell;
    };

    /** (x·y)^k needs no power of its own where the tree has x^k and y^k anyway. */
    const powersOf = (term: Term): Cell[] => {
      const own = factors.get(term.base)?.map((base) => ({ ...term, base }));
      return (own?.every(find) ? own : [term]).map(powerOf);
    };

    for (const [product, bases] of factors) {
      const inputs = bases.map((base) => this.cellFor(base));
      this.mergedBases.push(cellOf(inputs, {}));
      this.operands.set(product, this.mergedBases[this.mergedBases.length - 1]);
      yield;
    }
    for (const term of late.powers.flat()) {
      if (!factors.has(term.base)) powerOf(term);
      yield;
    }
    for (const [place, value] of early.entries()) {
      const inputs = [
        ...late.powers[place].flatMap(powersOf),
        ...late.bare[place].map((term) =>
          term.exponent === ONE ? this.cellFor(term.base) : powerOf(term),
        ),
      ];
      this.results.push(inputs.length > 0 ? cellOf([fixed(value), ...inputs], {}) : fixed(value));
      yield;
    }
  }

  private cellFor(operand: Operand): Cell {
    return operand.late ? (this.operands.get(operand) as Cell) : fixed(operand.value);
  }

  private enter(values: LaterValues): void {
    for (const [handle, value] of values) {
      const cell = this.cellFor(handle);
      if (cell.value === value) continue;
      empty(cell);
      cell.value = value;
    }
  }

  /** Each batch has a calculator of its own, so no secret stays in the kernel between two. */
  private async workInBackground(): Promise<void> {
    while (this.mayHaveWork) {
      this.mayHaveWork = false;
      const calculator = this.engine.open();
      this.calculator = calculator;
      // The kernel computes two powers side by side, so a batch is worth two of full length.
      const batch = this.fillBatch(calculator, 2 * bitLength(calculator.modulus));
      // If the batch fails, its cells stay empty. The completion then meets the error and reports it.
      await runInSlices(stepsWhile(() => this.calculator === calculator, batch)).catch(() => {});
      this.dropBatch();
    }
    this.background = undefined;
  }

  private dropBatch(): void {
    this.calculator?.close();
    this.calculator = undefined;
    this.filling = [];
  }

  /** Fills the cells whose inputs are there, but of the powers only so many bits of exponents. */
  private *fillBatch(calculator: Calculator, mostBits: number, report?: Report): Steps<void> {
    const multiply = (cells: readonly Cell[]) =>
      calculator.multiply(cells.map(({ inputs }) => valuesOf(inputs)));

    for (const cell of this.recipes) {
      if (!isDue(cell)) continue;
      cell.value = cell.compute(valuesOf(cell.inputs));
      yield;
    }
    yield* this.fill(this.mergedBases.filter(isDue), multiply);
    const due = this.powers.filter(isDue);
    const batch = firstPowers(due, mostBits);
    yield* this.fill(batch, () => this.raise(batch, calculator, report));
    if (batch.length < due.length) this.mayHaveWork = true;
    else yield* this.fill(this.results.filter(isDue), multiply);
  }

  private *fill(
    cells: readonly Cell[],
    compute: (cells: readonly Cell[]) => Steps<bigint[]>,
  ): Steps<void> {
    if (cells.length === 0) return;
    this.filling = cells;
    const values = yield* compute(cells);
    for (const [index, cell] of cells.entries()) cell.value = values[index];
    this.filling = [];
  }

  private *raise(cells: PowerCell[], calculator: Calculator, report?: Report): Steps<bigint[]> {
    const terms = cells.map(({ term }) => [term]);
    const products = yield* withLateValues(terms, (operand) => this.cellFor(operand).value);
    return yield* calculator.compute(products, report);
  }
}

function cellOf<More>(inputs: readonly Cell[], more: More): Cell & More {
  const cell = { ...more, value: undefined, inputs, dependents: [] };
  for (const input of inputs) input.dependents.push(cell);
  return cell;
}

function fixed(value: bigint): Cell {
  return { value, inputs: [], dependents: [] };
}

function isDue({ value, inputs }: Cell): boolean {
  return value === undefined && inputs.every((input) => input.value !== undefined);
}

/** Requires cells that are filled. */
function valuesOf(cells: readonly Cell[]): bigint[] {
  return cells.map(({ value }) => value as bigint);
}

/** Empties a cell and all that depend on it. Those that depend on an empty one are empty already. */
function empty(first: Cell): void {
  const pending = [first];
  for (let cell = pending.pop(); cell; cell = pending.pop()) {
    if (cell.value === undefined) continue;
    cell.value = undefined;
    for (const dependent of cell.dependents) pending.push(dependent);
  }
}

/** The first two, and as many more as keep their exponents' bounds within the total. */
function firstPowers(cells: PowerCell[], mostBits: number): PowerCell[] {
  let bits = 0;
  const end = cells.findIndex(({ term }, index) => {
    bits += term.exponent.bits;
    return index >= 2 && bits > mostBits;
  });
  return end < 0 ? cells : cells.slice(0, end);
}
