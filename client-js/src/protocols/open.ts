import type { Job } from '../core/job.js';
import { mapSteps } from '../core/steps.js';
import type { Plan, Question } from './plan.js';

/** Hides nothing, and takes the first server's word for the results. */
export function planOpen(job: Job): Plan<bigint[]> {
  const question: Question = { server: 0, job };
  return {
    questions: [question],
    finish: (answers) => mapSteps(answers(question), (result) => result),
  };
}
