import type { Calculator } from '../core/calculator.js';
import type { Job } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Mask, MaskGroup } from '../protocols/masks.js';
import type { Plan, Tools } from '../protocols/plan.js';
import type { ComputeRequest } from './executor.js';

/** One way to outsource jobs of one shape, in one round. It holds no secret. */
export interface Way {
  /** How many masks it uses up. */
  readonly maskCount: number;
  /** Whether its check is verification or comparison, which no cheat passes by luck. */
  readonly checkCatchesAll: boolean;
  /** Roughly the part of the call's work that is done once the answers are in. */
  readonly progress: number;
  /** Draws all of its randomness anew each time, so that two attempts have nothing in common. */
  plan(job: Job, masks: readonly Mask[], tools: Tools): Steps<Plan<bigint[]>>;
}

/** What several servers, or one, can do for a client. It lists ways, and never picks among them. */
export interface Scheme {
  admit(request: ComputeRequest): void;
  /** Reads only the job's shape. With no way, the job is computed here. */
  waysFor(job: Job, request: ComputeRequest, calculator: Calculator): Steps<Way[]>;
  /** Absent in a group that allows no masks. */
  readonly maskGroup: MaskGroup | undefined;
  /** The verified way to get masks' values. Absent where they must be computed here. */
  readonly wayForMasks: Way | undefined;
}

/** The group whose masks hide this request's secret bases, if there is one. */
export function maskGroupFor(
  { maskGroup }: Scheme,
  { baseInSubgroup }: ComputeRequest,
): MaskGroup | undefined {
  return maskGroup?.hidesAnyBase || baseInSubgroup ? maskGroup : undefined;
}
