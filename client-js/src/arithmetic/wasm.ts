import { bitLength } from '../core/integers.js';
import type {
  Arithmetic,
  ArithmeticName,
  Bank,
  Costs,
  Indexes,
  Lanes,
  Register,
  Saved,
  Table,
} from './contract.js';
import type { Block, Kernel } from './kernel.js';
import { KnownAnswers } from './known-answers.js';
import { MontgomeryForm } from './montgomery.js';

// The operations of kernel.h, and the size of its steps.
const MULTIPLY = 0;
const SQUARE = 1;
const COPY = 2;
const SELECT = 3;
const SCAN = 4;
const GATHER = 5;
const SCATTER = 6;
const STEP_BYTES = 52;

const QUEUED_STEPS = 128;
const ALIGNMENT = 64;
const NO_INDEXES = [0, 0];

/** Two lanes in Montgomery's form, on a kernel. */
export class WasmArithmetic implements Arithmetic {
  readonly name: ArithmeticName;
  readonly modulus: bigint;
  readonly modulusBits: number;
  readonly width = 2;
  readonly costs: Costs;
  /** A scan is quick only within the cache, and a kept comb is copied in for each computation. */
  readonly mostEntries = { scanned: 1 << 10, gathered: 1 << 13 };
  private readonly kernel: Kernel;
  private readonly form: MontgomeryForm;
  private readonly known: KnownAnswers;

  /** Requires the limbs that `limbsFor` gives, and the kernel's costs at 3072 bits. */
  constructor(name: ArithmeticName, kernel: Kernel, costs: Costs, modulus: bigint, limbs: number) {
    this.name = name;
    this.kernel = kernel;
    this.modulus = modulus;
    this.modulusBits = bitLength(modulus);
    this.form = new MontgomeryForm(modulus, limbs, kernel.shape.limbBits);
    this.known = new KnownAnswers(modulus);
    // A multiplication grows with the square of the length, and these only with the length.
    const scale = 3072 / Math.max(this.modulusBits, 512);
    this.costs = {
      usualMs: costs.usualMs,
      square: costs.square,
      select: costs.select * scale,
      scan: costs.scan * scale,
      move: costs.move * scale,
      load: 1 + (costs.load - 1) * scale,
      read: 1 + (costs.read - 1) * scale,
      invert: costs.invert * Math.sqrt(scale),
    };
  }

  open(): Lanes {
    return new WasmLanes(this.kernel, this.form, this.known, this.costs);
  }
}

/**
 * Registers and tables are addresses. Everything that a computation writes, its queue of steps and
 * the kernel's scratch space too, lies in blocks that these lanes have borrowed.
 */
class WasmLanes implements Lanes {
  spent = 0;
  private readonly kernel: Kernel;
  private readonly form: MontgomeryForm;
  private readonly known: KnownAnswers;
  private readonly costs: Costs;
  private readonly blocks: Block[] = [];
  private readonly context: number;
  private readonly queue: number;
  private queued = 0;
  private readonly plainOne: Register;
  private readonly one: Register;
  private readonly radixSquared: Register;
  private readonly leaving: Register;

  constructor(kernel: Kernel, form: MontgomeryForm, known: KnownAnswers, costs: Costs) {
    this.kernel = kernel;
    this.form = form;
    this.known = known;
    this.costs = costs;
    try {
      const bank = this.newBank(5);
      [, this.plainOne, this.one, this.radixSquared, this.leaving] = bank;
      this.queue = this.allocate(QUEUED_STEPS * STEP_BYTES);
      this.context = this.allocate(kernel.use((wasm) => wasm.twinexp_context_bytes(form.limbs)));
      kernel.words.set(form.constants, bank[0] / 4);
      kernel.use((wasm) => wasm.twinexp_prepare(this.context, bank[0], form.limbs, form.inverse));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  newBank(size: number): Bank {
    const bytes = 2 * this.form.entryBytes;
    const bank = [this.allocate(size * bytes) as Register];
    while (bank.length < size) bank.push((bank[0] + bank.length * bytes) as Register);
    return bank;
  }

  newTable(size: number): Table {
    return this.allocate(size * this.form.entryBytes) as Table;
  }

  load(target: Register, values: readonly bigint[]): void {
    this.flush();
    this.form.write(values[0] ?? 1n, this.kernel.words, target / 4);
    this.form.write(values[1] ?? 1n, this.kernel.words, target / 4 + 2);
    this.enqueue(this.costs.load, MULTIPLY, 0, target, target, this.radixSquared);
  }

  read(source: Register, count: number): bigint[] {
    this.enqueue(this.costs.read, MULTIPLY, 0, this.leaving, source, this.plainOne);
    this.flush();
    const valueIn = (lane: number) =>
      this.form.read(this.kernel.words, this.leaving / 4 + 2 * lane);
    return count === 1 ? [valueIn(0)] : [valueIn(0), valueIn(1)];
  }

  setOne(target: Register): void {
    this.copy(target, this.one);
  }

  copy(target: Register, source: Register): void {
    this.enqueue(this.costs.move, COPY, 0, target, source, 0);
  }

  multiply(target: Register, left: Register, right: Register): void {
    this.enqueue(1, MULTIPLY, 0, target, left, right);
  }

  square(target: Register, times: number): void {
    this.enqueue(times * this.costs.square, SQUARE, times, target, 0, 0);
  }

  select(target: Register, bank: Bank, count: number, digits: Indexes): void {
    this.enqueue(count * this.costs.select, SELECT, count, target, bank[0], 0, digits);
  }

  scan(target: Register, table: Table, first: number, count: number, digits: Indexes): void {
    const start = table + first * this.form.entryBytes;
    this.enqueue(count * this.costs.scan, SCAN, count, target, start, 0, digits);
  }

  gatherVarTime(target: Register, table: Table, indexes: Indexes): void {
    this.enqueue(this.costs.move, GATHER, 0, target, table, 0, indexes);
  }

  scatterVarTime(table: Table, indexes: Indexes, source: Register): void {
    this.enqueue(this.costs.move, SCATTER, 0, table, source, 0, indexes);
  }

  save(table: Table, first: number, count: number): Saved {
    this.flush();
    this.spent += count * this.costs.move;
    const { entryBytes } = this.form;
    const start = (table + first * entryBytes) / 4;
    return this.kernel.words.slice(start, start + (count * entryBytes) / 4) as unknown as Saved;
  }

  restore(table: Table, first: number, saved: Saved): void {
    this.flush();
    const { entryBytes } = this.form;
    this.spent += ((4 * saved.length) / entryBytes) * this.costs.move;
    this.kernel.words.set(saved as ArrayLike<number>, (table + first * entryBytes) / 4);
  }

  flush(): void {
    const { context, queue, queued } = this;
    if (queued > 0) this.kernel.use((wasm) => wasm.twinexp_run(context, queue, queued));
    this.queued = 0;
  }

  confirm(): void {
    if (!this.known.areGivenBy(this)) throw this.kernel.retire('the kernel gave a wrong answer');
  }

  close(): void {
    this.queued = 0;
    this.kernel.takeBack(this.blocks.splice(0));
  }

  private enqueue(
    cost: number,
    operation: number,
    count: number,
    target: number,
    left: number,
    right: number,
    indexes: Indexes = NO_INDEXES,
  ): void {
    const { words } = this.kernel;
    const at = (this.queue + this.queued * STEP_BYTES) >>> 2;
    words[at] = operation;
    words[at + 1] = count;
    words[at + 2] = target;
    words[at + 3] = left;
    words[at + 4] = right;
    words[at + 5] = indexes[0];
    words[at + 6] = indexes[1];
    this.spent += cost;
    if (++this.queued === QUEUED_STEPS) this.flush();
  }

  private allocate(size: number): number {
    const bytes = ALIGNMENT * Math.ceil(size / ALIGNMENT);
    let block = this.blocks[this.blocks.length - 1];
    if (!block || block.used + bytes > block.bytes) {
      block = this.kernel.lend(bytes);
      this.blocks.push(block);
    }
    block.used += bytes;
    return block.address + block.used - bytes;
  }
}
