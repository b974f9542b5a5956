// The library starts each kernel once, and retires it for good. So a test that gives it other
// kernels loads a copy of its own.

import { buildSync } from 'esbuild';
import { PLAIN_KERNEL } from '../../src/arithmetic/modules.js';
import type * as entry from '../../src/index.js';
import type { LocalEngine } from '../../src/local/engine.js';
import { decode, OPERATIONS } from '../kernels/raw-kernel.js';

export type Library = typeof entry & { LocalEngine: typeof LocalEngine };

const contents = "export * from './index.js'; export * from './local/engine.js';";
const { text } = buildSync({
  stdin: { contents, resolveDir: `${import.meta.dirname}/../../src` },
  bundle: true,
  globalName: 'library',
  write: false,
}).outputFiles[0];

/** A copy of the library that sees this in place of the global `WebAssembly`. */
export const libraryWith = new Function('WebAssembly', `${text}; return library;`) as (
  webAssembly: unknown,
) => Library;

export type Operation = keyof typeof OPERATIONS;
export const operations = Object.keys(OPERATIONS) as Operation[];

/** A step that a kernel has just run. */
export interface RunStep {
  /** 0 for the kernel that was started first. */
  readonly kernel: number;
  readonly operation: Operation;
  /** Flips the lowest bit of what the step wrote for this lane. */
  spoil(lane: number): void;
}

const STEP_WORDS = 13;
const plain = new WebAssembly.Module(decode(PLAIN_KERNEL));

/**
 * A copy whose kernels call `afterStep`, which may throw, as a trap does. It gets the plain module
 * for both builds, so that it has two kernels in any version of Node.
 */
export function libraryWatchedBy(afterStep: (step: RunStep) => void): Library {
  let started = 0;
  function Module() {
    return { kernel: started++ };
  }
  function Instance({ kernel }: { kernel: number }) {
    const exports = new WebAssembly.Instance(plain).exports as Record<string, CallableFunction> & {
      memory: WebAssembly.Memory;
    };
    const entryWords = new Map<number, number>();
    function twinexp_prepare(context: number, modulus: number, limbs: number, inverse: bigint) {
      entryWords.set(context, 16 * Math.ceil(limbs / 8));
      exports.twinexp_prepare(context, modulus, limbs, inverse);
    }
    function twinexp_run(context: number, steps: number, count: number) {
      const words = new Int32Array(exports.memory.buffer);
      for (let at = steps / 4; at < steps / 4 + count * STEP_WORDS; at += STEP_WORDS) {
        exports.twinexp_run(context, 4 * at, 1);
        const [operation, target] = [operations[words[at]], words[at + 2] / 4];
        const spoil = (lane: number) => {
          const index = words[at + 5 + lane];
          if (operation !== 'scatter') words[target + 2 * lane] ^= 1;
          else if (index >= 0) words[target + index * entryWords.get(context)!] ^= 1;
        };
        afterStep({ kernel, operation, spoil });
      }
    }
    return { exports: { ...exports, twinexp_prepare, twinexp_run } };
  }
  return libraryWith({ Module, Instance });
}
