// A running WebAssembly build of server/src/main/c, whose kernel.h has the contract.

import { KernelFailure } from './contract.js';

interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly __heap_base: WebAssembly.Global;
  readonly __stack_low: WebAssembly.Global;
  readonly __stack_high: WebAssembly.Global;
  readonly twinexp_kernel_shape: WebAssembly.Global;
  twinexp_context_bytes(limbs: number): number;
  twinexp_prepare(context: number, modulus: number, limbs: number, inverse: bigint): void;
  twinexp_run(context: number, steps: number, count: number): void;
}

export interface KernelShape {
  readonly limbBits: number;
  readonly spareBits: number;
  readonly tile: number;
  readonly mostLimbs: number;
}

/** Whole pages, of which their owner has touched the first `used` bytes. */
export interface Block {
  readonly address: number;
  readonly bytes: number;
  used: number;
}

const PAGE_BYTES = 1 << 16;
/** 64 MiB. A memory cannot shrink, so one that has grown beyond this is replaced once it is idle. */
const MOST_IDLE_PAGES = 1024;

/**
 * One instance serves the whole page or worker, and lends its memory in blocks. Memory that is not
 * on loan is all zeros.
 */
export class Kernel {
  readonly shape: KernelShape;
  /** The whole memory. Lending may replace it. */
  words!: Int32Array;
  /** Why it was retired. From then on it only takes its memory back. */
  failure: KernelFailure | undefined;
  private exports!: Exports;
  private readonly module: WebAssembly.Module;
  /** For each page, whether it is on loan or the module's own. */
  private taken!: boolean[];
  private loans = 0;

  /** Throws where WebAssembly is missing or forbidden, or lacks the module's instructions. */
  constructor(hex: string) {
    const bytes = new Uint8Array(hex.length / 2).map((_, index) =>
      Number.parseInt(hex.slice(2 * index, 2 * index + 2), 16),
    );
    this.module = new WebAssembly.Module(bytes);
    this.instantiate();
    const shape = this.words.subarray(this.exports.twinexp_kernel_shape.value / 4);
    this.shape = { limbBits: shape[1], spareBits: shape[2], tile: shape[3], mostLimbs: shape[4] };
  }

  /** The only way to the module's functions and to more memory. One that throws is retired. */
  use<T>(action: (exports: Exports) => T): T {
    if (this.failure) throw this.failure;
    try {
      return action(this.exports);
    } catch {
      throw this.retire('the kernel has trapped, or its memory cannot grow');
    }
  }

  retire(cause: string): KernelFailure {
    this.failure ??= new KernelFailure(cause);
    return this.failure;
  }

  /** The first free pages that hold so many bytes. */
  lend(bytes: number): Block {
    const { taken } = this;
    const count = Math.ceil(bytes / PAGE_BYTES);
    let first = 0;
    for (let page = 0; page < Math.min(first + count, taken.length); page++) {
      if (taken[page]) first = page + 1;
    }
    if (first + count > taken.length) {
      this.use(({ memory }) => memory.grow(first + count - taken.length));
      this.words = new Int32Array(this.exports.memory.buffer);
    }
    for (let page = first; page < first + count; page++) taken[page] = true;
    this.loans++;
    return { address: first * PAGE_BYTES, bytes: count * PAGE_BYTES, used: 0 };
  }

  /** Wipes the blocks, and the stack, which keeps traces of the last residues. */
  takeBack(blocks: readonly Block[]): void {
    for (const { address, bytes, used } of blocks) {
      this.words.fill(0, address / 4, (address + used) / 4);
      this.taken.fill(false, address / PAGE_BYTES, (address + bytes) / PAGE_BYTES);
    }
    this.words.fill(0, this.exports.__stack_low.value / 4, this.exports.__stack_high.value / 4);
    this.loans -= blocks.length;
    if (this.loans > 0 || this.taken.length <= MOST_IDLE_PAGES) return;
    try {
      this.instantiate();
    } catch {
      // There is no room for a second memory, so the large one stays.
    }
  }

  private instantiate(): void {
    this.exports = new WebAssembly.Instance(this.module).exports as unknown as Exports;
    const { memory, __heap_base: heap } = this.exports;
    this.words = new Int32Array(memory.buffer);
    const pages = { length: memory.buffer.byteLength / PAGE_BYTES };
    this.taken = Array.from(pages, (_, page) => page * PAGE_BYTES < heap.value);
  }
}
