import type { Job } from '../core/job.js';
import type { Check, Secret, Statistics } from '../core/types.js';
import type { LateMasks, Phases } from '../protocols/ahead.js';
import type { Call } from './call.js';

/** How the caller wants a job to be run. */
export interface Wishes {
  readonly check: Check;
  readonly baseInSubgroup: boolean;
  /** A completion goes by its draft's, so that the voter does not wait for the cost model. */
  readonly forecast?: Statistics['forecast'];
}

/** What a call asks for, whatever its size. */
export interface Demand extends Wishes {
  readonly secret: Secret;
  /** Whether it has secret bases that only a mask can hide. */
  readonly needsMasks: boolean;
}

export interface Ahead {
  /** Of the early terms, with their corrections if there are masks. */
  readonly results: bigint[];
  /** Absent where no late term has a secret base, or those terms are to stay here. */
  readonly masks?: LateMasks | undefined;
  /** For the late terms, where it settles their way. */
  readonly forecast?: Statistics['forecast'];
}

/** Where jobs run: here, on one server, or split among several. */
export interface Executor {
  /** Refuses by the options and the group. Never by size, or a call would fail once it grew. */
  admit(demand: Demand): void;
  run(job: Job, wishes: Wishes, call: Call): Promise<bigint[]>;
  /** Computes the early terms, and gets the late ones ready to be sent. */
  draft(phases: Phases, wishes: Wishes, call: Call): Promise<Ahead>;
  /** Opens the way to the servers, and tops the store up to so many masks. */
  prepare(masks: number, call: Call): Promise<void>;
}
