import { formulasOf, type Job } from '../core/job.js';
import type { Call } from './call.js';
import type { Executor } from './executor.js';

export function computeHere({ products }: Job, call: Call): Promise<bigint[]> {
  return call.run('checkingMs', call.calculator.compute(products, call.progressTo(1)));
}

/** It sends nothing, so it has nothing to refuse, to check or to prepare. */
export const here: Executor = {
  admit() {},
  run: (job, _wishes, call) => computeHere(job, call),
  draft: async ({ early }, _wishes, call) => ({
    results: await computeHere(formulasOf(early), call),
  }),
  async prepare() {},
};
