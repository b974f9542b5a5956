// Every experiment runs in the worker, the client's side of it too. So both sides of a comparison
// are timed in the same thread, the page never freezes, and Cancel works at any moment.

import type { Causes } from '../failure';
import { countCatches } from '../inspect/catches';
import { sendOnePower } from '../inspect/send';
import { measureBallot } from '../measure/ballot';
import { measurePowers } from '../measure/powers';
import { sweep } from '../sweep/sweep';
import type { Job } from '../task';

export const jobs = { measureBallot, measurePowers, sweep, sendOnePower, countCatches };

export type JobName = keyof typeof jobs;
export type InputOf<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type OutputOf<Name extends JobName> =
  Parameters<(typeof jobs)[Name]>[1] extends Job<infer Output> ? Output : never;

export type Message =
  | { type: 'report'; activity: string; share: number }
  | { type: 'warn'; text: string }
  | { type: 'publish'; output: unknown }
  | { type: 'failed'; message: string; causes: Causes }
  | { type: 'done' };
