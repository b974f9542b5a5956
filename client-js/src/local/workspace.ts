import {
  type Arithmetic,
  type Bank,
  type Indexes,
  type Lanes,
  NOWHERE,
  type Register,
  type Table,
} from '../arithmetic/contract.js';
import { type Digits, digitsOf } from '../arithmetic/digits.js';
import type { Exponent } from '../core/job.js';
import type { Steps } from '../core/steps.js';

/** The entry of `values` that holds 1. A lane with nothing to do works on it. */
export const ONE = 0;
/** The entries through which residues change lanes or registers. */
const SPARE = [1, 2];
/** The entries of `values` from here on are the plan's to give out. */
export const FIRST_ENTRY = 3;

/** The multiplications between two pauses at 3072 bits: about half a millisecond on a laptop. */
const STEP_COST = 48;
const MOST_STEP_COST = 512;
const SQUARINGS_AT_ONCE = 16;

/** The lanes of one computation, with the memory that its algorithms share and reuse. */
export class Workspace {
  readonly lanes: Lanes;
  readonly modulus: bigint;
  readonly width: number;
  /** The residues that pass from one stage to the next. Which entry is which is public. */
  readonly values: Table;
  private readonly stepCost: number;
  private pausedAt = 0;
  private readonly recoded = new Map<Exponent, Digits>();
  private readonly idle: Register[] = [];
  private bank: Bank = [];
  private table = { size: 0, handle: 0 as Table };

  constructor(arithmetic: Arithmetic, lanes: Lanes, entries = FIRST_ENTRY) {
    const scale = 3072 / arithmetic.modulusBits;
    this.stepCost = Math.min(STEP_COST * scale * scale, MOST_STEP_COST);
    this.modulus = arithmetic.modulus;
    this.width = arithmetic.width;
    this.lanes = lanes;
    this.values = lanes.newTable(entries);
    const one = this.take();
    lanes.setOne(one);
    lanes.scatterVarTime(this.values, [ONE, NOWHERE], one);
    this.giveBack(one);
  }

  /** Whether the caller should yield now. If so, the work until here has been done. */
  isDue(): boolean {
    if (this.lanes.spent - this.pausedAt < this.stepCost) return false;
    this.lanes.flush();
    this.pausedAt = this.lanes.spent;
    return true;
  }

  /** A register that is the caller's until it gives it back. */
  take(): Register {
    return this.idle.pop() ?? this.lanes.newBank(1)[0];
  }

  giveBack(...registers: Register[]): void {
    this.idle.push(...registers);
  }

  /** At least `size` registers, which are the caller's until this is called again. */
  scratchBank(size: number): Bank {
    if (this.bank.length < size) this.bank = this.lanes.newBank(size);
    return this.bank;
  }

  /** At least `size` entries, which are the caller's until this is called again. */
  scratchTable(size: number): Table {
    if (this.table.size < size) this.table = { size, handle: this.lanes.newTable(size) };
    return this.table.handle;
  }

  /** Converts each exponent once, however many terms it stands in. */
  digitsOf(exponent: Exponent): Digits {
    const digits = this.recoded.get(exponent) ?? digitsOf(exponent);
    this.recoded.set(exponent, digits);
    return digits;
  }

  /** Gives a number to each lane. */
  eachLane(numberOf: (lane: number) => number): number[] {
    return this.width === 1 ? [numberOf(0)] : [numberOf(0), numberOf(1)];
  }

  /** Squares any number of times, with pauses. */
  *square(target: Register, times: number): Steps<void> {
    for (let left = times; left > 0; left -= SQUARINGS_AT_ONCE) {
      this.lanes.square(target, Math.min(left, SQUARINGS_AT_ONCE));
      if (this.isDue()) yield;
    }
  }

  /** What `select` does, without reading the whole bank. Leaks the digits. */
  pickVarTime(target: Register, bank: Bank, digits: Indexes): void {
    const { lanes, values } = this;
    lanes.scatterVarTime(values, SPARE, bank[digits[0]]);
    if (this.width === 2) lanes.scatterVarTime(values, [NOWHERE, SPARE[1]], bank[digits[1]]);
    lanes.gatherVarTime(target, values, SPARE);
  }

  /** Gives each of two lanes the other's residue. */
  exchangeLanes(target: Register, source: Register): void {
    this.lanes.scatterVarTime(this.values, SPARE, source);
    this.lanes.gatherVarTime(target, this.values, [SPARE[1], SPARE[0]]);
  }
}
