import type { Job, Product } from '../core/job.js';
import type { Check, Secret } from '../core/types.js';
import type { Call } from './call.js';

/** How the caller wants a job to be run. */
export interface Wishes {
  readonly check: Check;
  readonly baseInSubgroup: boolean;
}

/** What a call asks for, whatever its size. */
export interface Demand extends Wishes {
  readonly secret: Secret;
  /** Whether it has secret bases that only a mask can hide. */
  readonly needsMasks: boolean;
}

/** Where jobs run: here, on one server, or split among several. */
export interface Executor {
  /** Refuses by the options and the group. Never by size, or a call would fail once it grew. */
  admit(demand: Demand): void;
  run(job: Job, wishes: Wishes, call: Call): Promise<bigint[]>;
  /** Opens the way to the servers, and tops the store up to so many masks. */
  prepare(masks: number, call: Call): Promise<void>;
}

/** Leaves the empty products out of a job. `spread` gives each of them the result 1. */
export function withoutEmpty(job: Job): { job: Job; spread(results: bigint[]): bigint[] } {
  const hasTerms = ({ length }: Product) => length > 0;
  const items = job.products.slice(0, job.items).filter(hasTerms).length;
  return {
    job: { ...job, products: job.products.filter(hasTerms), items },
    spread(results) {
      let next = 0;
      return job.products.map((terms) => (hasTerms(terms) ? results[next++] : 1n));
    },
  };
}
