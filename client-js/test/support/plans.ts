// Protocols with no network, on the oracle's arithmetic: quick enough to run through all randomness.

import { expect } from 'vitest';
import { planShared } from '../../src/checks/shared-round.js';
import type { Calculator } from '../../src/core/calculator.js';
import { isList, type Job, type Product, someTerm } from '../../src/core/job.js';
import type { Random } from '../../src/core/random.js';
import { mapSteps, runAtOnce } from '../../src/core/steps.js';
import { batchList, fixedBaseList, productList } from '../../src/formulas/lists.js';
import { structureOf, WEIGHT_BITS } from '../../src/groups/validation.js';
import { type Check, type Group, type Secret, TwinexpError } from '../../src/index.js';
import {
  drawMasks,
  exposedBases,
  type MaskGroup,
  maskGroupOf,
  pairUp,
} from '../../src/protocols/masks.js';
import type { Plan, Question } from '../../src/protocols/plan.js';
import { shortestSplit } from '../../src/protocols/splits.js';
import { power, type Route } from './oracle.js';

const productOf = (values: readonly bigint[], p: bigint) =>
  values.reduce((a, b) => (a * b) % p, 1n);

export const resultOf = (terms: Product, p: bigint) =>
  productOf(
    terms.map(({ base, exponent }) => power(base.value, exponent.value, p)),
    p,
  );

/** `weights` stands for the 2^64 weights of verification, which a toy group has no room for. */
export function toolsFor(p: bigint, random: Random, weights = 1n << BigInt(WEIGHT_BITS)) {
  const calculator: Calculator = {
    modulus: p,
    compute: (products) => mapSteps(products, (terms) => resultOf(terms, p)),
    multiply: (rows) => mapSteps(rows, (row) => productOf(row, p)),
    estimate: () => expect.unreachable(),
  };
  const below = (bound: bigint) => random.below(bound === 1n << 64n ? weights : bound);
  return { calculator, random: { below } };
}

export function listJob(
  route: Route,
  p: bigint,
  secret: Secret,
  bases: bigint[],
  exponents: bigint[],
  bits = 4,
) {
  const list =
    route === 'fixed-base'
      ? fixedBaseList(bases[0], exponents)
      : (route === 'batch' ? batchList : productList)(bases, exponents);
  return runAtOnce(list.jobFor({ p, secret, bits, isLenient: false }));
}

export function masksFor(count: number, group: MaskGroup, p: bigint, random: Random) {
  const { logarithms, job } = runAtOnce(drawMasks(count, group, random));
  return runAtOnce(
    pairUp(
      logarithms,
      job.products.map((terms) => resultOf(terms, p)),
    ),
  );
}

/** Plans a job as a client of several servers does, with masks that it has made itself. */
export function sharedPlanner(
  job: Job,
  group: Group,
  check: Check,
  { shares = 2, weights = 2n } = {},
) {
  const maskGroup = maskGroupOf(runAtOnce(structureOf(group)));
  const rule = shortestSplit(group);
  const splitsBases = isList(job) && !someTerm(job.products, ({ exponent }) => exponent.secret);
  const count = splitsBases ? 0 : exposedBases(job.products).length;
  return (random: Random) => {
    const tools = toolsFor(group.p, random, weights);
    const masks = count > 0 ? masksFor(count, maskGroup!, group.p, tools.random) : [];
    return runAtOnce(planShared(job, { shares, rule, check, masks, maskGroup }, tools));
  };
}

/** All that these servers are sent, together. */
export const viewOf = ({ questions }: Plan<unknown>, servers: readonly number[]) =>
  questions
    .filter(({ server }) => servers.includes(server))
    .map(({ job }) =>
      job.products
        .map((terms) => terms.map(({ base, exponent: y }) => `${base.value}^${y.value}/${y.bits}`))
        .join(' '),
    )
    .join(' | ');

/** Finishes a plan against servers that multiply their results by these errors. */
export function answer<T>(
  plan: Plan<T>,
  p: bigint,
  errorsOf: (question: Question) => readonly bigint[] = () => [],
) {
  return runAtOnce(
    plan.finish((question) => {
      const errors = errorsOf(question);
      return question.job.products.map((terms, i) => (resultOf(terms, p) * (errors[i] ?? 1n)) % p);
    }),
  );
}

export function outcomeOf(work: () => readonly bigint[], { products }: Job, p: bigint) {
  try {
    return `${work()}` === `${products.map((terms) => resultOf(terms, p))}` ? 'right' : 'wrong';
  } catch (error) {
    if (error instanceof TwinexpError && error.code === 'CHECK_FAILED') return 'caught';
    throw error;
  }
}
