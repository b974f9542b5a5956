import type { Job } from '../core/job.js';
import { mapSteps } from '../core/steps.js';
import type { Plan } from '../protocols/plan.js';
import { FailedCheck } from './failed-check.js';

/** With nothing to hide, every server gets the job itself. One honest server exposes any lie. */
export function planCompared(job: Job, servers: number): Plan<bigint[]> {
  const questions = Array.from({ length: servers }, (_, server) => ({ server, job }));
  return {
    questions,
    finish(answers) {
      const [first, ...others] = questions.map(answers);
      return mapSteps(first, (result, index) => {
        if (others.some((list) => list[index] !== result))
          throw new FailedCheck('the servers disagree');
        return result;
      });
    },
  };
}
