import { bitLength } from '../core/integers.js';
import type {
  Arithmetic,
  Bank,
  Costs,
  Indexes,
  Lanes,
  Register,
  Saved,
  Table,
} from './contract.js';

const COSTS: Costs = {
  usualMs: 0.013,
  square: 1,
  select: 0,
  scan: 0,
  move: 0.002,
  load: 0.1,
  read: 0.1,
  invert: 25,
};

/**
 * One lane, on the engine's own integers, for any modulus from 1 up.
 *
 * A multiplication takes time in proportion to its operands' lengths, so a secret that happens to
 * be 1 would show. Lanes for secrets add a multiple of the modulus that gives every residue one
 * length. They still leak what the engine does within a multiplication of that length, and the
 * address of each operand: `select` and `scan` can only choose a reference, so they do not scan.
 */
export class BigIntArithmetic implements Arithmetic {
  readonly name = 'bigint';
  readonly width = 1;
  readonly costs = COSTS;
  /** 12 MiB at 3072 bits. */
  readonly mostEntries = { scanned: 1 << 15, gathered: 1 << 15 };
  readonly modulus: bigint;
  readonly modulusBits: number;

  constructor(modulus: bigint) {
    this.modulus = modulus;
    this.modulusBits = bitLength(modulus);
  }

  open(secret: boolean): Lanes {
    return new BigIntLanes(this.modulus, secret ? paddingFor(this.modulus) : 0n);
  }
}

/** Where a new machine word begins between 2m and 3m, none does between 4m and 5m. */
function paddingFor(modulus: bigint): bigint {
  const words = (value: bigint) => Math.ceil(bitLength(value) / 32);
  return (words(2n * modulus) < words(3n * modulus - 1n) ? 4n : 2n) * modulus;
}

/** Registers and tables are positions in one array. */
class BigIntLanes implements Lanes {
  spent = 0;
  private readonly cells: bigint[] = [];
  private readonly modulus: bigint;
  private readonly padding: bigint;
  private readonly one: bigint;

  constructor(modulus: bigint, padding: bigint) {
    this.modulus = modulus;
    this.padding = padding;
    this.one = (1n % modulus) + padding;
  }

  newBank(size: number): Bank {
    return Array.from({ length: size }, () => (this.cells.push(0n) - 1) as Register);
  }

  newTable(size: number): Table {
    const first = this.cells.length;
    for (let entry = 0; entry < size; entry++) this.cells.push(0n);
    return first as Table;
  }

  load(target: Register, values: readonly bigint[]): void {
    this.cells[target] = values.length > 0 ? values[0] + this.padding : this.one;
    this.spent += COSTS.load;
  }

  read(source: Register): bigint[] {
    this.spent += COSTS.read;
    return [this.cells[source] - this.padding];
  }

  setOne(target: Register): void {
    this.cells[target] = this.one;
  }

  copy(target: Register, source: Register): void {
    this.cells[target] = this.cells[source];
  }

  multiply(target: Register, left: Register, right: Register): void {
    this.cells[target] = ((this.cells[left] * this.cells[right]) % this.modulus) + this.padding;
    this.spent++;
  }

  square(target: Register, times: number): void {
    for (let i = 0; i < times; i++) this.multiply(target, target, target);
  }

  select(target: Register, bank: Bank, _count: number, digits: Indexes): void {
    this.cells[target] = this.cells[bank[digits[0]]];
  }

  scan(target: Register, table: Table, first: number, _count: number, digits: Indexes): void {
    this.cells[target] = this.cells[table + first + digits[0]];
  }

  gatherVarTime(target: Register, table: Table, indexes: Indexes): void {
    this.cells[target] = this.cells[table + indexes[0]];
  }

  scatterVarTime(table: Table, indexes: Indexes, source: Register): void {
    if (indexes[0] >= 0) this.cells[table + indexes[0]] = this.cells[source];
  }

  save(table: Table, first: number, count: number): Saved {
    return this.cells.slice(table + first, table + first + count) as unknown as Saved;
  }

  restore(table: Table, first: number, saved: Saved): void {
    for (let i = 0; i < saved.length; i++) this.cells[table + first + i] = saved[i] as bigint;
  }

  flush(): void {}

  /** The engine's integers are what the kernels are tested against. */
  confirm(): void {}

  /** It can only let go of the integers: nothing wipes them. */
  close(): void {
    this.cells.length = 0;
  }
}
