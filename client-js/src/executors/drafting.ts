// Where a draft's two jobs run.

import { formulasOf, type Product } from '../core/job.js';
import { isCheap, maskLate, type Phases } from '../protocols/ahead.js';
import { exposedBases } from '../protocols/masks.js';
import type { Call } from './call.js';
import type { Ahead, Executor, Wishes } from './executor.js';
import { here } from './here.js';

/** A device that would take longer over the late terms leaves them to its servers, guesses or not. */
const MOST_ANTICIPATED_MS = 3000;

export interface Completion {
  /** The results of the early terms, with their corrections if there are masks. */
  readonly early: bigint[];
  /** Whether the completion stays in the page, with no masks, and uses the page's guesses. */
  readonly isAnticipated: boolean;
  /** Takes the late terms with their real values. Its results multiply with the early ones. */
  complete(late: Product[], call: Call): Promise<bigint[]>;
}

/** Computes the early terms, and settles where the late ones will be computed. */
export type PlanCompletion = (
  phases: Phases,
  wishes: Wishes & { readonly anticipate: boolean },
  call: Call,
) => Promise<Completion>;

export function draftingOn(executor: Executor): PlanCompletion {
  return async (phases, { anticipate, ...wishes }, call) => {
    const isAnticipated =
      anticipate &&
      (executor === here ||
        (await call.run('blindingMs', call.calculator.estimate(phases.late))) <=
          MOST_ANTICIPATED_MS);
    const isWorthSending = !isAnticipated && !isCheap(phases.late, call.calculator.modulus);
    const { results, masks, forecast }: Ahead = isWorthSending
      ? await executor.draft(phases, wishes, call)
      : { results: await executor.run(formulasOf(phases.early), wishes, call) };
    const isHidden = masks !== undefined || exposedBases(phases.late).length === 0;
    const { hasLostTrust } = call.faults;

    async function complete(late: Product[], completion: Call): Promise<bigint[]> {
      // For the rules on liars, a draft and its completion are one call.
      completion.faults.hasLostTrust = hasLostTrust;
      if (forecast) completion.statistics.forecast = forecast;
      const products = masks
        ? await completion.run('blindingMs', maskLate(late, masks, completion.calculator))
        : late;
      const chosen = isWorthSending && isHidden ? executor : here;
      return chosen.run(formulasOf(products), { ...wishes, forecast }, completion);
    }
    return { early: results, isAnticipated, complete };
  };
}
