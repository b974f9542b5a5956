// The one place that picks an arithmetic.

import { invalidConfig } from '../core/errors.js';
import { twoToThe } from '../core/integers.js';
import { BigIntArithmetic } from './bigint.js';
import { type Arithmetic, type ArithmeticName, type Costs, KernelFailure } from './contract.js';
import { Kernel } from './kernel.js';
import { FUSED_KERNEL, PLAIN_KERNEL } from './modules.js';
import { limbsFor } from './montgomery.js';
import { keepsUpWith } from './race.js';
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
      usualMs: 0.005,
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
      usualMs: 0.01,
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

/** A build is started when it is first needed, and then serves the whole page until it fails. */
interface Started {
  /** Where the build cannot run at all, there is none. */
  readonly kernel?: Kernel;
  /** Whether it is about as quick as BigInt or quicker. Only 'auto' asks. */
  isQuick?: boolean;
}

const started = new Map<Build, Started>();

/** A kernel is tested and timed under this modulus, since a page's own may be too short to tell. */
const TRIAL_BITS = 3072;

export function requireChoice(choice: unknown = 'auto'): ArithmeticChoice {
  if (choice === 'auto' || choice === 'wasm' || choice === 'bigint') return choice;
  throw invalidConfig("arithmetic must be 'auto', 'wasm' or 'bigint'.");
}

/** The first kernel that is fit here and serves the modulus, or else plain integers. */
export function chooseArithmetic(modulus: bigint, choice: ArithmeticChoice): Arithmetic {
  for (const build of choice === 'bigint' ? [] : BUILDS) {
    const kernel = kernelOf(build, choice);
    const limbs = kernel && limbsFor(kernel.shape, modulus);
    if (limbs) return new WasmArithmetic(build.name, kernel, build.costs, modulus, limbs);
  }
  if (choice !== 'wasm') return new BigIntArithmetic(modulus);
  throw invalidConfig(
    `arithmetic: 'wasm' cannot run here: ${whyNoKernel()}. 'auto' would do without it.`,
  );
}

function kernelOf(build: Build, choice: ArithmeticChoice): Kernel | undefined {
  const state = started.get(build) ?? start(build);
  started.set(build, state);
  const { kernel } = state;
  if (!kernel || kernel.failure) return undefined;
  if (choice === 'wasm') return kernel;
  state.isQuick ??= passes(build, kernel, (arithmetic) =>
    keepsUpWith(arithmetic, new BigIntArithmetic(arithmetic.modulus)),
  );
  return state.isQuick ? kernel : undefined;
}

/**
 * Relaxed SIMD may round a multiply-add twice, as on x86 without FMA3, which loses the low half of
 * each product. Such a kernel fails here, before it has cost any work.
 */
function start(build: Build): Started {
  let kernel: Kernel;
  try {
    kernel = new Kernel(build.hex);
  } catch {
    return {};
  }
  passes(build, kernel, (arithmetic) => {
    const lanes = arithmetic.open(false);
    try {
      lanes.confirm();
      return true;
    } finally {
      lanes.close();
    }
  });
  return { kernel };
}

function passes({ name, costs }: Build, kernel: Kernel, trial: (on: Arithmetic) => boolean) {
  const modulus = twoToThe(TRIAL_BITS) - 1n;
  const limbs = limbsFor(kernel.shape, modulus) as number;
  try {
    return trial(new WasmArithmetic(name, kernel, costs, modulus, limbs));
  } catch (error) {
    if (error instanceof KernelFailure) return false;
    throw error;
  }
}

function whyNoKernel(): string {
  const kernels = [...started.values()].flatMap(({ kernel }) => kernel ?? []);
  if (kernels.some(({ failure }) => !failure)) {
    return 'the modulus is even, 1, or too long for the kernels';
  }
  return (
    kernels.pop()?.failure?.message ??
    "WebAssembly with SIMD is missing, or a Content Security Policy lacks 'wasm-unsafe-eval'"
  );
}
