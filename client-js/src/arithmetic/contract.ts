// The one contract for arithmetic on residues. It mirrors the server's `Lanes`.

declare const kind: unique symbol;

/** One residue for each lane. Like a table, it has a meaning only to the lanes that made it. */
export type Register = number & { readonly [kind]: 'register' };
/** Registers that were made together, so that `select` can read them all. */
export type Bank = readonly Register[];
/** Single residues, any of which can go to any lane. */
export type Table = number & { readonly [kind]: 'table' };
/** A copy of some entries that outlives its lanes. Nothing wipes it, so it must be public. */
export type Saved = ArrayLike<unknown> & { readonly [kind]: 'saved' };
/** One number for each lane. The array may be reused as soon as the call returns. */
export type Indexes = readonly number[];

/** The index that makes `scatterVarTime` skip a lane. */
export const NOWHERE = -1;

export type ArithmeticName = 'wasm-fma' | 'wasm' | 'bigint';

/** Measured ratios to the time of one `multiply`. They are fixed, so no plan follows a clock. */
export interface Costs {
  /** That time itself, on a laptop at 3072 bits. It stands in where the clock cannot measure it. */
  readonly usualMs: number;
  readonly square: number;
  /** For each register that `select` reads, and for each entry that `scan` reads. */
  readonly select: number;
  readonly scan: number;
  /** To copy, gather or scatter one register, or to restore one entry. */
  readonly move: number;
  readonly load: number;
  readonly read: number;
  /** One inversion by Euclid's algorithm. */
  readonly invert: number;
}

/**
 * A kernel has given a wrong answer, or has thrown. It is retired for the whole page: from then on
 * all lanes on it throw this, and `chooseArithmetic` gives the next arithmetic.
 */
export class KernelFailure extends Error {}

/** Arithmetic under one modulus. It holds nothing that must be freed. */
export interface Arithmetic {
  readonly name: ArithmeticName;
  readonly modulus: bigint;
  readonly modulusBits: number;
  /** How many residues are multiplied side by side. */
  readonly width: 1 | 2;
  readonly costs: Costs;
  /** The most entries that the tables of one base should have, by how they are read. */
  readonly mostEntries: { readonly scanned: number; readonly gathered: number };
  /** `secret` says whether any operand will be. The caller must close what it opens. */
  open(secret: boolean): Lanes;
}

/**
 * The registers and tables of one computation, each of which must be written before it is read.
 * Operations may be queued until `read`, `save` or `flush`.
 *
 * On a kernel, no branch or address depends on a residue, and only the methods named `VarTime` let
 * one depend on an index. `BigIntArithmetic` states how far it falls short of that.
 */
export interface Lanes {
  /** The cost of all operations so far, in the unit of `Costs`. */
  readonly spent: number;

  newBank(size: number): Bank;
  newTable(size: number): Table;

  /** Puts reduced values in the first lanes, and 1 in the others. */
  load(target: Register, values: readonly bigint[]): void;
  /** The reduced values of the first `count` lanes. */
  read(source: Register, count: number): bigint[];

  setOne(target: Register): void;
  copy(target: Register, source: Register): void;
  /** The target may be one of the factors. */
  multiply(target: Register, left: Register, right: Register): void;
  square(target: Register, times: number): void;

  /** Gives lane j its own lane of `bank[digits[j]]`, reading the first `count` registers. */
  select(target: Register, bank: Bank, count: number, digits: Indexes): void;
  /** Gives lane j entry `first + digits[j]`, reading all `count` entries from `first` on. */
  scan(target: Register, table: Table, first: number, count: number, digits: Indexes): void;
  /** Gives lane j entry `indexes[j]`. */
  gatherVarTime(target: Register, table: Table, indexes: Indexes): void;
  /** Stores lane j as entry `indexes[j]`, unless that is `NOWHERE`. */
  scatterVarTime(table: Table, indexes: Indexes, source: Register): void;

  save(table: Table, first: number, count: number): Saved;
  /** Requires entries from lanes that the same arithmetic opened with the same `secret`. */
  restore(table: Table, first: number, saved: Saved): void;

  flush(): void;
  /**
   * Throws a `KernelFailure` unless the arithmetic gives known answers now. An engine compiles a
   * kernel again once it is hot, and may then compile it wrongly. So nothing that was read or saved
   * here may be used or kept until this has returned afterwards.
   */
  confirm(): void;
  /** Drops what is queued, and wipes and frees all that was made here. It may be called again. */
  close(): void;
}
