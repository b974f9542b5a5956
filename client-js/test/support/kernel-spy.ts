// Watches the WebAssembly kernels from outside. The library makes its instance once, so this must be
// imported before its first engine is made: setup.ts does that.

const OPERATIONS = ['multiply', 'square', 'copy', 'select', 'scan', 'gather', 'scatter'];
const STEP_WORDS = 13;

export interface Trace {
  /** Each step with its count and all that reaches an address, and each return to JavaScript. */
  readonly steps: string[];
  /** The same without the indexes of gathers and scatters, which follow a visible weight. */
  readonly unindexed: string[];
  /** Multiplications and squarings, each of which serves two lanes. */
  multiplications: number;
}

type Exports = Record<'__heap_base' | '__stack_low' | '__stack_high', WebAssembly.Global> & {
  memory: WebAssembly.Memory;
  twinexp_run(context: number, steps: number, count: number): void;
};

const instances: Exports[] = [];
const listening = new Set<Trace>();

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, parameters) {
    const instance = Reflect.construct(Instance, parameters);
    const exports: Exports = instance.exports;
    if (!exports.twinexp_run) return instance;
    instances.push(exports);
    const twinexp_run = (context: number, steps: number, count: number) => {
      for (const trace of listening) {
        record(trace, new Int32Array(exports.memory.buffer, steps, count * STEP_WORDS));
      }
      exports.twinexp_run(context, steps, count);
    };
    return { exports: { ...exports, twinexp_run } };
  },
});

function record(trace: Trace, words: Int32Array) {
  for (let at = 0; at < words.length; at += STEP_WORDS) {
    const [code, count, target, left, right, ...indexes] = words.subarray(at, at + 7);
    const name = OPERATIONS[code];
    const step = `${name} ${count} ${target} ${left} ${right}`;
    trace.unindexed.push(step);
    trace.steps.push(name === 'gather' || name === 'scatter' ? `${step} at ${indexes}` : step);
    trace.multiplications += name === 'multiply' ? 1 : name === 'square' ? count : 0;
  }
  trace.steps.push('return');
}

/** What the kernels are given while the action runs. Addresses repeat if no other call is open. */
export async function traceOf(action: () => unknown): Promise<Trace> {
  const trace: Trace = { steps: [], unindexed: [], multiplications: 0 };
  listening.add(trace);
  try {
    await action();
  } finally {
    listening.delete(trace);
  }
  return trace;
}

/** The memory of every instance so far, the newest last. */
export const memories = () => instances.map(({ memory }) => memory);

const BLANK = Buffer.alloc(4096);

/** How many blocks of the stacks and the heaps are not all zero. With no call open, none may be. */
export function leftovers(): number {
  let count = 0;
  for (const { memory, __stack_low, __stack_high, __heap_base } of instances) {
    const bytes = Buffer.from(memory.buffer);
    const stack = bytes.subarray(__stack_low.value, __stack_high.value);
    for (const region of [stack, bytes.subarray(__heap_base.value)]) {
      for (let at = 0; at < region.length; at += BLANK.length) {
        const block = region.subarray(at, at + BLANK.length);
        if (BLANK.compare(block, 0, block.length, 0, block.length) !== 0) count++;
      }
    }
  }
  return count;
}
