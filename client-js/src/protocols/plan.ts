import type { Calculator } from '../core/calculator.js';
import type { Job, Product, Term } from '../core/job.js';
import type { Random } from '../core/random.js';
import { mapSteps, type Report, resumable, type Steps } from '../core/steps.js';

/** All that a protocol may use besides its job. */
export interface Tools {
  readonly calculator: Calculator;
  readonly random: Random;
  /** Hears of long work that follows the answers. */
  readonly report?: Report;
}

/** A job for one of a round's servers, which are counted from 0. */
export interface Question {
  readonly server: number;
  readonly job: Job;
}

/** Gives a question's results. They have the right count, and each lies in 1..p-1. */
export type Answers = (question: Question) => readonly bigint[];

/**
 * One round of a protocol, with no network in it. All questions are fixed before the first is
 * sent, so the time that one took to make tells a server nothing about which one it is.
 */
export interface Plan<T> {
  /** Each server gets its own in this order. */
  readonly questions: readonly Question[];
  /** The part of `finish` that needs no answer. It may be begun, and left, while they are due. */
  meanwhile?: (() => Steps<unknown>) | undefined;
  /** Checks and unblinds. Throws if a check fails. */
  finish(answers: Answers): Steps<T>;
}

/** A way to hide one side of every term. */
export interface Hiding {
  readonly side: keyof Term;
  /** The products for each server, from fresh randomness. Their results multiply to the given ones'. */
  share(products: readonly Product[]): Steps<Product[][]>;
}

/** Hides a job and takes the servers' word for its results. */
export function* planUnchecked(job: Job, hiding: Hiding, tools: Tools): Steps<Plan<bigint[]>> {
  const shares = yield* hiding.share(job.products);
  const questions = shares.map((products, server) => ({ server, job: { ...job, products } }));
  return {
    questions,
    finish: (answers) => multiplyLists(tools.calculator, questions.map(answers)),
  };
}

/** Multiplies lists of one length, place by place. */
export function* multiplyLists(
  calculator: Calculator,
  lists: readonly (readonly bigint[])[],
): Steps<bigint[]> {
  return yield* calculator.multiply(
    yield* mapSteps(lists[0], (_, index) => lists.map((list) => list[index])),
  );
}

/** Runs several plans in one round. */
export function together<T>(plans: readonly Plan<T>[]): Plan<T[]> {
  return {
    questions: plans.flatMap((plan) => plan.questions),
    *meanwhile() {
      for (const plan of plans) if (plan.meanwhile) yield* plan.meanwhile();
    },
    *finish(answers) {
      const results: T[] = [];
      for (const plan of plans) results.push(yield* plan.finish(answers));
      return results;
    },
  };
}

/** Adds a step after a plan's own. */
export function followedBy<T, U>(plan: Plan<T>, next: (result: T) => Steps<U>): Plan<U> {
  return {
    ...plan,
    *finish(answers) {
      return yield* next(yield* plan.finish(answers));
    },
  };
}

/** A plan that needs no server. */
export function locally<T>(steps: Steps<T>): Plan<T> {
  const run = resumable(steps);
  return { questions: [], meanwhile: run, finish: run };
}
