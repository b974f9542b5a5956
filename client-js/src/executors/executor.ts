import type { Job, Product } from '../core/job.js';
import type { Check, Secret } from '../core/types.js';
import type { Phases } from '../protocols/ahead.js';
import type { Call } from './call.js';

/** What a caller asks of a job, apart from its numbers. */
export interface ComputeRequest {
  readonly secret: Secret;
  readonly check: Check;
  /** Whether its secret bases are hidden by masks. A list with visible exponents splits them. */
  readonly needsMasks: boolean;
  readonly baseInSubgroup: boolean;
}

export interface DraftRequest extends ComputeRequest {
  /** Whether the page offers its guesses at the vote. */
  readonly anticipate: boolean;
}

/** A draft's early results, and the way that was settled for the rest. */
export interface CompletionPlan {
  /** The results of the early terms, with their corrections if there are masks. */
  readonly early: bigint[];
  /** Whether the completion stays in the page, with no masks, and uses the page's guesses. */
  readonly isAnticipated: boolean;
  /** Takes the late terms with their real values. Its results multiply with the early ones. */
  complete(late: readonly Product[], call: Call): Promise<bigint[]>;
}

/** Runs a client's jobs: here, or with the help of servers. */
export interface Executor {
  /** Refuses by the options and the group. Never by size, or a call would fail once it grew. */
  admit(request: ComputeRequest): void;
  run(job: Job, request: ComputeRequest, call: Call): Promise<bigint[]>;
  /** Computes the early terms, and settles where the late ones will be computed. */
  draft(phases: Phases, request: DraftRequest, call: Call): Promise<CompletionPlan>;
  /** Opens the way to the servers, and tops the store up to so many masks. */
  prepare(masks: number, call: Call): Promise<void>;
}
