import { bitLength, twoToThe } from '../core/integers.js';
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
  select: 0.012,
  scan: 0.012,
  move: 0.002,
  load: 0.1,
  read: 0.1,
  invert: 25,
};

/** A prime. With it and the padding, a residue grows by less than a word of 64 bits. */
const COFACTOR = 0x1c3a_5f09_b6d4_80f7n;

/**
 * One lane, on the engine's own integers, for any modulus from 1 up.
 *
 * For secrets, `select` and `scan` read every entry, and a residue is held in a `Disguise`. The lanes
 * still leak what the engine does within an operation on numbers of one length.
 */
export class BigIntArithmetic implements Arithmetic {
  readonly name = 'bigint';
  readonly width = 1;
  readonly costs = COSTS;
  /** A scan is quick only within the cache. The larger tables take 12 MiB at 3072 bits. */
  readonly mostEntries = { scanned: 1 << 10, gathered: 1 << 15 };
  readonly modulus: bigint;
  readonly modulusBits: number;

  constructor(modulus: bigint) {
    this.modulus = modulus;
    this.modulusBits = bitLength(modulus);
  }

  open(secret: boolean): Lanes {
    const { modulus } = this;
    return new BigIntLanes(modulus, secret ? disguiseFor(modulus) : undisguised(modulus));
  }
}

/**
 * A multiplication is quicker on short operands, and on operands that it has just had, since the
 * processor then predicts its branches. A secret 0 or 1, whose powers are all 1, would show by both.
 * So residues are reduced only by a multiple of the modulus m, under which 1 has many forms, and are
 * then padded to one length. All three numbers are multiples of m.
 */
interface Disguise {
  /** What a product is reduced by. */
  readonly divisor: bigint;
  /** Added to a product's remainder. */
  readonly padding: bigint;
  /** Added to a value that is loaded. It is no multiple of the divisor, so 1 changes as it is used. */
  readonly offset: bigint;
  /** The highest bit, which is the same for every residue. */
  readonly topBit: bigint;
}

function disguiseFor(modulus: bigint): Disguise {
  const divisor = COFACTOR * modulus;
  const topBit = twoToThe(bitLength(divisor) + 1);
  const padding = (topBit / divisor + 1n) * divisor;
  return { divisor, padding, offset: padding + (COFACTOR / 19n) * modulus, topBit };
}

function undisguised(modulus: bigint): Disguise {
  return { divisor: modulus, padding: 0n, offset: 0n, topBit: 0n };
}

/** Registers and tables are positions in one array. */
class BigIntLanes implements Lanes {
  spent = 0;
  private readonly cells: bigint[] = [];
  private readonly modulus: bigint;
  private readonly disguise: Disguise;
  private readonly one: bigint;
  /** To pass over an entry, and to take it. With the top bit, neither gives a short number. */
  private readonly masks: readonly bigint[];

  constructor(modulus: bigint, disguise: Disguise) {
    this.modulus = modulus;
    this.disguise = disguise;
    this.one = (1n % modulus) + disguise.offset;
    this.masks = [disguise.topBit, 2n * disguise.topBit - 1n];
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
    this.cells[target] = values.length > 0 ? values[0] + this.disguise.offset : this.one;
    this.spent += COSTS.load;
  }

  read(source: Register): bigint[] {
    this.spent += COSTS.read;
    return [this.cells[source] % this.modulus];
  }

  setOne(target: Register): void {
    this.cells[target] = this.one;
  }

  copy(target: Register, source: Register): void {
    this.cells[target] = this.cells[source];
  }

  multiply(target: Register, left: Register, right: Register): void {
    const { divisor, padding } = this.disguise;
    this.cells[target] = ((this.cells[left] * this.cells[right]) % divisor) + padding;
    this.spent++;
  }

  square(target: Register, times: number): void {
    for (let i = 0; i < times; i++) this.multiply(target, target, target);
  }

  select(target: Register, bank: Bank, count: number, digits: Indexes): void {
    this.scan(target, bank[0] as number as Table, 0, count, digits);
  }

  scan(target: Register, table: Table, first: number, count: number, digits: Indexes): void {
    const { cells, masks } = this;
    let [chosen] = masks;
    for (let entry = 0; entry < count; entry++) {
      const isWanted = ((entry ^ digits[0]) - 1) >>> 31;
      chosen |= cells[table + first + entry] & masks[isWanted];
    }
    cells[target] = chosen;
    this.spent += count * COSTS.scan;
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
