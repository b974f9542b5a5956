// Drives a module by kernel.h alone, without the client's code, so that a fault is the kernel's.

export const OPERATIONS = {
  multiply: 0,
  square: 1,
  copy: 2,
  select: 3,
  scan: 4,
  gather: 5,
  scatter: 6,
};

export interface Step {
  operation: keyof typeof OPERATIONS;
  target: number;
  left?: number;
  right?: number;
  count?: number;
  index?: number[];
}

interface Exports {
  memory: WebAssembly.Memory;
  __heap_base: WebAssembly.Global;
  __stack_low: WebAssembly.Global;
  __stack_high: WebAssembly.Global;
  twinexp_kernel_shape: WebAssembly.Global;
  twinexp_context_bytes(limbs: number): number;
  twinexp_prepare(context: number, modulus: number, limbs: number, inverse: bigint): void;
  twinexp_run(context: number, steps: number, count: number): void;
}

const STEP_BYTES = 52;
const MAX_STEPS = 8;
const PAGE_BYTES = 65_536;

const roundUp = (value: number, unit: number) => Math.ceil(value / unit) * unit;

export const decode = (hex: string) =>
  Uint8Array.from(hex.match(/../g)!, (pair) => Number.parseInt(pair, 16));

const instantiate = (module: WebAssembly.Module) =>
  new WebAssembly.Instance(module).exports as unknown as Exports;

export function shapeOf(module: WebAssembly.Module) {
  const { memory, twinexp_kernel_shape } = instantiate(module);
  const [lanes, limbBits, spareBits, tile, maxLimbs] = new Int32Array(
    memory.buffer,
    twinexp_kernel_shape.value,
    5,
  );
  return { lanes, limbBits, spareBits, tile, maxLimbs };
}

export type Shape = ReturnType<typeof shapeOf>;

/** A fresh instance, prepared for one modulus. Registers and tables are addresses. */
export class RawKernel {
  readonly limbs: number;
  /** Montgomery's R. */
  readonly radix: bigint;
  readonly entryBytes: number;
  readonly registerBytes: number;
  readonly #exports: Exports;
  readonly #context: number;
  readonly #steps: number;
  #free: number;

  constructor(
    module: WebAssembly.Module,
    readonly shape: Shape,
    readonly modulus: bigint,
  ) {
    const { lanes, limbBits, spareBits, tile } = shape;
    this.#exports = instantiate(module);
    this.#free = this.#exports.__heap_base.value;
    this.limbs = roundUp((modulus.toString(2).length + spareBits) / limbBits, tile);
    this.radix = 1n << BigInt(this.limbs * limbBits);
    this.entryBytes = 8 * roundUp(this.limbs, 8);
    this.registerBytes = lanes * this.entryBytes;

    const register = this.register(Array(lanes).fill(modulus));
    this.#steps = this.allocate(MAX_STEPS * STEP_BYTES);
    const contextBytes = this.#exports.twinexp_context_bytes(this.limbs);
    this.#context = this.allocate(contextBytes);
    // A caller reuses memory, so a context must not rely on starting as zeros.
    this.bytes(this.#context, contextBytes).fill(0xff);
    // Newton's iteration doubles the correct bits of the inverse, from one to 64.
    let inverse = 1n;
    for (let i = 0; i < 6; i++) inverse = BigInt.asUintN(64, inverse * (2n - modulus * inverse));
    const negated = BigInt.asUintN(limbBits, -inverse);
    this.#exports.twinexp_prepare(this.#context, register, this.limbs, negated);
  }

  allocate(bytes: number) {
    const { memory } = this.#exports;
    const address = roundUp(this.#free, 64);
    this.#free = address + bytes;
    memory.grow(Math.max(0, Math.ceil((this.#free - memory.buffer.byteLength) / PAGE_BYTES)));
    return address;
  }

  /** Allocates a register with one value for each lane. Successive ones are adjacent. */
  register(values: bigint[] = []) {
    const address = this.allocate(this.registerBytes);
    for (const [lane, value] of values.entries()) {
      this.#write(address + 8 * lane, this.shape.lanes, value);
    }
    return address;
  }

  table(values: bigint[]) {
    const address = this.allocate(values.length * this.entryBytes);
    for (const [i, value] of values.entries()) this.#write(address + i * this.entryBytes, 1, value);
    return address;
  }

  lanesOf(register: number) {
    const { lanes } = this.shape;
    return Array.from({ length: lanes }, (_, lane) => this.#read(register + 8 * lane, lanes));
  }

  entriesOf(table: number, count: number) {
    return Array.from({ length: count }, (_, i) => this.#read(table + i * this.entryBytes, 1));
  }

  run(...steps: Step[]) {
    const words = new Int32Array(this.#exports.memory.buffer, this.#steps);
    for (const [i, step] of steps.entries()) {
      const { operation, count = 0, target, left = 0, right = 0, index = [] } = step;
      words.set(
        [OPERATIONS[operation], count, target, left, right, ...index],
        (i * STEP_BYTES) / 4,
      );
    }
    this.#exports.twinexp_run(this.#context, this.#steps, steps.length);
  }

  bytes(address: number, length: number) {
    return new Uint8Array(this.#exports.memory.buffer, address, length);
  }

  /** Copies all memory, but for the stack, the steps, the context and one register. */
  memoryOutside(register: number) {
    const { memory, __stack_low, __stack_high, twinexp_context_bytes } = this.#exports;
    return new Uint8Array(memory.buffer.slice(0))
      .fill(0, __stack_low.value, __stack_high.value)
      .fill(0, this.#steps, this.#context + twinexp_context_bytes(this.limbs))
      .fill(0, register, register + this.registerBytes);
  }

  #write(address: number, stride: number, value: bigint) {
    const { limbBits } = this.shape;
    const words = new BigUint64Array(this.#exports.memory.buffer, address);
    for (let i = 0, rest = value; i < this.limbs; i++, rest >>= BigInt(limbBits)) {
      words[i * stride] = BigInt.asUintN(limbBits, rest);
    }
  }

  #read(address: number, stride: number) {
    const width = BigInt(this.shape.limbBits);
    const words = new BigUint64Array(this.#exports.memory.buffer, address);
    let value = 0n;
    for (let i = this.limbs - 1; i >= 0; i--) {
      if (words[i * stride] >> width !== 0n) throw new Error(`Limb ${i} was not carried.`);
      value = (value << width) | words[i * stride];
    }
    return value;
  }
}
