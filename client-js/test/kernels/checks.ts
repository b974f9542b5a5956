// Every operation of a module against BigInt. These run alike in Node and in a page, so a check
// throws at the first wrong result, and otherwise returns how many it compared.

import {
  asModulus,
  edgeLengths,
  longestModulus,
  moduliOf,
  ones,
  type RandomBits,
  residuesOf,
  seededBits,
} from './operands.js';
import { decode, RawKernel, type Step, shapeOf } from './raw-kernel.js';

class Trial {
  compared = 0;
  readonly random: RandomBits = seededBits(20_170_111n);
  readonly shape;

  constructor(readonly module: WebAssembly.Module) {
    this.shape = shapeOf(module);
  }

  randomKernel(bits: number) {
    return new RawKernel(this.module, this.shape, asModulus(this.random(bits), bits));
  }

  *edgeKernels() {
    for (const bits of edgeLengths(this.shape)) {
      for (const modulus of moduliOf(this.shape, bits, this.random)) {
        yield new RawKernel(this.module, this.shape, modulus);
      }
    }
  }

  /** Values that use every bit of every limb, for the steps that only move them. */
  values({ limbs }: RawKernel, count: number) {
    return Array.from({ length: count }, () => this.random(limbs * this.shape.limbBits));
  }

  expect({ modulus }: RawKernel, holds: boolean, what: string) {
    if (!holds) throw new Error(`Wrong ${what} modulo 0x${modulus.toString(16)}.`);
    this.compared++;
  }

  expectSame(kernel: RawKernel, actual: bigint[], expected: bigint[], what: string) {
    this.expect(kernel, actual.join() === expected.join(), what);
  }

  /** A register must hold each product over R, below 3m, or below 2m if a factor is 1. */
  expectProducts(kernel: RawKernel, register: number, left: bigint[], right: bigint[]) {
    const { modulus, radix } = kernel;
    for (const [lane, result] of kernel.lanesOf(register).entries()) {
      const bound = (left[lane] === 1n || right[lane] === 1n ? 2n : 3n) * modulus;
      const congruent = (result * radix - left[lane] * right[lane]) % modulus === 0n;
      this.expect(kernel, congruent && result < bound, 'product');
    }
  }
}

/** Both lanes' indices: the ends of a table, the same entry twice, and each order. */
function indicesInto(count: number) {
  const [middle, last] = [count >> 1, count - 1];
  return [0, middle, last].flatMap((first) => [0, middle, last].map((second) => [first, second]));
}

const MOVED_LENGTHS = [2, 800, 3072];
const TABLE_SIZES = [1, 2, 7, 64];

const CHECKS = {
  'multiplies extreme values at the edges of limbs and tiles'(trial: Trial) {
    for (const kernel of trial.edgeKernels()) {
      const residues = residuesOf(trial.shape, kernel.modulus, trial.random);
      const target = kernel.register();
      for (const [i, x] of residues.entries()) {
        const [a, b] = [
          [x, residues[0]],
          [x, residues[(i + 1) % residues.length]],
        ];
        const [left, right] = [kernel.register(a), kernel.register(b)];
        kernel.run({ operation: 'multiply', target, left, right });
        trial.expectProducts(kernel, target, a, b);
      }
    }
  },

  'squares extreme values at the edges of limbs and tiles'(trial: Trial) {
    for (const kernel of trial.edgeKernels()) {
      const residues = residuesOf(trial.shape, kernel.modulus, trial.random);
      for (const [i, x] of residues.entries()) {
        const values = [x, residues[residues.length - 1 - i]];
        const target = kernel.register(values);
        kernel.run({ operation: 'square', target, count: 1 });
        trial.expectProducts(kernel, target, values, values);
      }
    }
  },

  'multiplies its own results in place, at every number of tiles'(trial: Trial) {
    const { tile, limbBits } = trial.shape;
    for (let bits = longestModulus(trial.shape); bits > 0; bits -= tile * limbBits) {
      const kernel = trial.randomKernel(bits);
      const [x, y] = [0, 1].map(() => kernel.register([trial.random(bits), ones(bits)]));
      for (const [target, left, right] of [
        [x, x, y],
        [y, x, y],
        [x, x, x],
      ]) {
        const [a, b] = [kernel.lanesOf(left), kernel.lanesOf(right)];
        kernel.run({ operation: 'multiply', target, left, right });
        trial.expectProducts(kernel, target, a, b);
      }
    }
  },

  'runs queued steps in order, and squares as often as it is told'(trial: Trial) {
    const kernel = trial.randomKernel(3072);
    const { modulus, radix } = kernel;
    const plain = [trial.random(3072), trial.random(3072)];
    const base = kernel.register(plain.map((x) => (x * radix) % modulus));
    const [target, one] = [kernel.register(), kernel.register([1n, 1n])];
    for (const count of [0, 1, 2, 100]) {
      kernel.run(
        { operation: 'copy', target, left: base },
        { operation: 'square', target, count },
        { operation: 'multiply', target, left: target, right: base },
        { operation: 'multiply', target, left: target, right: one },
      );
      const expected = plain.map((x) => {
        let squared = x;
        for (let i = 0; i < count; i++) squared = (squared * squared) % modulus;
        return (squared * x) % modulus;
      });
      const actual = kernel.lanesOf(target).map((x) => x % modulus);
      trial.expectSame(kernel, actual, expected, `power after ${count} squarings`);
    }
  },

  'selects, scans and gathers the choice of each lane'(trial: Trial) {
    for (const bits of MOVED_LENGTHS) {
      for (const count of TABLE_SIZES) {
        const kernel = trial.randomKernel(bits);
        const [first, second] = [trial.values(kernel, count), trial.values(kernel, count)];
        const [registers] = first.map((value, i) => kernel.register([value, second[i]]));
        const table = kernel.table(first);
        for (const index of indicesInto(count)) {
          for (const [operation, left, choices] of [
            ['select', registers, second],
            ['scan', table, first],
            ['gather', table, first],
          ] as const) {
            const target = kernel.register(trial.values(kernel, 2));
            kernel.run({ operation, target, left, count, index });
            const expected = [first[index[0]], choices[index[1]]];
            trial.expectSame(kernel, kernel.lanesOf(target), expected, `${operation} of ${index}`);
          }
        }
      }
    }
  },

  'scatters each lane whose index is not negative'(trial: Trial) {
    for (const bits of MOVED_LENGTHS) {
      const kernel = trial.randomKernel(bits);
      const entries = trial.values(kernel, 3);
      const target = kernel.table(entries);
      for (const index of [
        [2, 0],
        [-1, 1],
        [0, -1],
        [-1, -1],
      ]) {
        const values = trial.values(kernel, 2);
        kernel.run({ operation: 'scatter', target, left: kernel.register(values), index });
        for (const [lane, i] of index.entries()) if (i >= 0) entries[i] = values[lane];
        trial.expectSame(kernel, kernel.entriesOf(target, 3), entries, `scatter to ${index}`);
      }
    }
  },

  'writes only to its target, its context and its stack'(trial: Trial) {
    for (const bits of [2, longestModulus(trial.shape)]) {
      const kernel = trial.randomKernel(bits);
      const [left, target, right] = [0, 1, 2].map(() => kernel.register([ones(bits), 1n]));
      const before = kernel.memoryOutside(target);
      const operations = ['copy', 'square', 'multiply', 'select', 'scan', 'gather', 'scatter'];
      for (const operation of operations as Step['operation'][]) {
        const index = operation === 'scatter' ? [1, 0] : [0, 0];
        kernel.run({ operation, target, left, right, count: 1, index });
        const untouched = kernel.memoryOutside(target).every((byte, i) => byte === before[i]);
        trial.expect(kernel, untouched, `memory after ${operation}`);
      }
    }
  },
};

export const checkNames = Object.keys(CHECKS) as (keyof typeof CHECKS)[];

export function runCheck(name: keyof typeof CHECKS, hex: string) {
  const trial = new Trial(new WebAssembly.Module(decode(hex)));
  CHECKS[name](trial);
  return trial.compared;
}
