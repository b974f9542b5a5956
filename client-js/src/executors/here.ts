import type { Product } from '../core/job.js';
import type { Call } from './call.js';
import type { Executor } from './executor.js';

export function computeHere(products: readonly Product[], call: Call): Promise<bigint[]> {
  return call.run('checkingMs', call.calculator.compute(products, call.progressTo(1)));
}

/** It sends nothing, so it has nothing to refuse, to check or to prepare. */
export const here: Executor = {
  admit() {},
  run: ({ products }, _request, call) => computeHere(products, call),
  draft: async ({ early }, { anticipate }, call) => ({
    early: await computeHere(early, call),
    isAnticipated: anticipate,
    complete: computeHere,
  }),
  async prepare() {},
};
