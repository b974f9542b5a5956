// A hardened browser may interpret WebAssembly. A kernel is then many times as slow as BigInt, and
// only a clock can tell.

import type { Arithmetic } from './contract.js';

/** A compiled kernel multiplies so many residues of 3072 bits in under a millisecond. */
const RESIDUES = 32;
/** One good lap is enough, so that neither a pause nor code that is still cold decides. */
const LEAST_LAPS = 4;
const PATIENCE_MS = 40;
/** A kernel that has just started is not at its best, and only a kernel is constant-time. */
const HANDICAP = 2;
/** Some browsers' clocks tick once a millisecond. */
const TICK_MS = 1;

/** Timed on public numbers. A clock that sees no difference favours the kernel. */
export function keepsUpWith(kernel: Arithmetic, integers: Arithmetic): boolean {
  const limitMs = HANDICAP * Math.min(lapMs(integers), lapMs(integers)) + TICK_MS;
  for (let [laps, totalMs] = [0, 0]; laps < LEAST_LAPS || totalMs < PATIENCE_MS; laps++) {
    const ms = lapMs(kernel);
    if (ms <= limitMs) return true;
    totalMs += ms;
  }
  return false;
}

function lapMs(arithmetic: Arithmetic): number {
  const lanes = arithmetic.open(true);
  try {
    const [product] = lanes.newBank(1);
    lanes.load(product, [arithmetic.modulus / 19n]);
    const start = performance.now();
    for (let done = 0; done < RESIDUES; done += arithmetic.width) {
      lanes.multiply(product, product, product);
    }
    lanes.flush();
    return performance.now() - start;
  } finally {
    lanes.close();
  }
}
