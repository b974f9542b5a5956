// The one place that picks an arithmetic.

import { invalidConfig } from '../core/errors.js';
import { twoToThe } from '../core/integers.js';
import { BigIntArithmetic } from './bigint.js';
import type { Arithmetic, ArithmeticName, Costs } from './contract.js';
import { Kernel } from './kernel.js';
import { FUSED_KERNEL, PLAIN_KERNEL } from './modules.js';
import { limbsFor } from './montgomery.js';
import { WasmArithmetic } from './wasm.js';

export type ArithmeticChoice = 'auto' | 'wasm' | 'bigint';

interface Build {
  readonly name: ArithmeticName;
  readonly hex: string;
  /** At 3072 bits, from `npm run bench -- costs`. */
  readonly costs: Costs;
}

/** The fastest first. */
const BUILDS: readonly Build[] = [
  {
    name: 'wasm-fma',
    hex: FUSED_KERNEL,
    costs: {
      square: 0.8,
      select: 0.006,
      scan: 0.005,
      move: 0.02,
      load: 2.7,
      read: 3.3,
      invert: 60,
    },
  },
  {
    name: 'wasm',
    hex: PLAIN_KERNEL,
    costs: {
      square: 0.77,
      select: 0.004,
      scan: 0.0035,
      move: 0.01,
      load: 2,
      read: 2.2,
      invert: 27,
    },
  },
];

/** Each build is tried once, when it is first needed. One that failed has no kernel. */
const started = new Map<Build, Kernel | undefined>();

export function requireChoice(choice: unknown = 'auto'): ArithmeticChoice {
  if (choice === 'auto' || choice === 'wasm' || choice === 'bigint') return choice;
  throw invalidConfig("arithmetic must be 'auto', 'wasm' or 'bigint'.");
}

/** The first kernel that runs here and serves the modulus, or else plain integers. */
export function chooseArithmetic(modulus: bigint, choice: ArithmeticChoice): Arithmetic {
  for (const build of choice === 'bigint' ? [] : BUILDS) {
    if (!started.has(build)) started.set(build, start(build));
    const kernel = started.get(build);
    const arithmetic = kernel && arithmeticOn(build, kernel, modulus);
    if (arithmetic) return arithmetic;
  }
  if (choice !== 'wasm') return new BigIntArithmetic(modulus);
  const cause = [...started.values()].some((kernel) => kernel)
    ? 'the modulus is even, 1, or too long for the kernels'
    : "WebAssembly with SIMD is missing, or a Content Security Policy lacks 'wasm-unsafe-eval'";
  throw invalidConfig(`arithmetic: 'wasm' cannot run here: ${cause}. 'auto' would do without it.`);
}

function arithmeticOn({ name, costs }: Build, kernel: Kernel, modulus: bigint) {
  const limbs = limbsFor(kernel.shape, modulus);
  return limbs === undefined ? undefined : new WasmArithmetic(name, kernel, costs, modulus, limbs);
}

function start(build: Build): Kernel | undefined {
  try {
    const kernel = new Kernel(build.hex);
    const arithmetic = arithmeticOn(build, kernel, twoToThe(521) - 1n);
    return arithmetic && givesKnownAnswers(arithmetic) ? kernel : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Runs every operation once, on x and y with full limbs, and expects x·y³ and y·x³. Relaxed SIMD
 * may round a multiply-add twice, as on x86 without FMA3, which loses the low half of each product.
 * An engine must make that choice once and for all, so one test is enough.
 */
function givesKnownAnswers(arithmetic: Arithmetic): boolean {
  const { modulus } = arithmetic;
  const [x, y] = [modulus / 19n, modulus - modulus / 29n];
  const lanes = arithmetic.open(false);
  try {
    const bank = lanes.newBank(3);
    const [straight, crossed, result] = bank;
    const table = lanes.newTable(2);
    lanes.load(straight, [x, y]);
    lanes.scatterVarTime(table, [0, 1], straight);
    lanes.scan(crossed, table, 0, 2, [1, 0]);
    lanes.select(result, bank, 2, [1, 1]);
    lanes.square(result, 1);
    lanes.multiply(result, result, crossed);
    lanes.gatherVarTime(crossed, table, [0, 1]);
    lanes.copy(straight, crossed);
    lanes.multiply(result, result, straight);
    const [first, second] = lanes.read(result, 2);
    return first === (x * y * y * y) % modulus && second === (y * x * x * x) % modulus;
  } finally {
    lanes.close();
  }
}
