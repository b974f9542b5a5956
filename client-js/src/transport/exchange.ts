// Puts a round's questions to its servers. Every operand that leaves the client passes through here.

import type { Calculator } from '../core/calculator.js';
import { isExposed, type Job, someTerm } from '../core/job.js';
import { mapSteps, type Report, type Steps } from '../core/steps.js';
import type { Limits } from '../core/types.js';
import type { Answers, Question } from '../protocols/plan.js';
import type { Endpoint } from './endpoint.js';
import { REQUESTS_IN_FLIGHT } from './http/queue.js';
import { type Part, partsOf } from './parts.js';
import { requestResults } from './request.js';
import type { Round } from './round.js';
import { sectionsOf } from './routes.js';

export interface ExchangeOptions {
  /** Lets 0 pass as a result. The checks are unsound with it, since 0 meets their equations. */
  readonly allowZero: boolean;
  /** Of each server of the round. */
  readonly limits: readonly Limits[];
  readonly onProgress: Report;
  /** The last request is on its way, and from now on the thread only waits. */
  onSent(): void;
}

/** Gives the answers, or nothing if the round stops before all of them are in. */
export async function exchange(
  round: Round,
  questions: readonly Question[],
  options: ExchangeOptions,
): Promise<Answers | undefined> {
  const { call, endpoints } = round;
  const cuts = new Map<Question, Part[]>();
  const results = await round.wait(async () => {
    for (const question of questions) {
      const { server, job } = question;
      const steps = cut(job, call.calculator.modulus, options.limits[server], endpoints[server]);
      cuts.set(question, await call.run('blindingMs', steps, round.signal));
    }
    const partsFor = (server: number) =>
      [...cuts].flatMap(([question, parts]) => (question.server === server ? parts : []));
    return sendParts(round, [...endpoints.keys()].map(partsFor), options);
  });
  if (!results) return undefined;

  const answers = new Map<Question, readonly bigint[]>();
  for (const [question, parts] of cuts) {
    const joined = join(question.job, parts, results, call.calculator);
    answers.set(question, await call.run('checkingMs', joined));
  }
  return (question) => answers.get(question) as readonly bigint[];
}

function* cut(job: Job, modulus: bigint, limits: Limits, endpoint: Endpoint): Steps<Part[]> {
  if (someTerm(job.products, ({ base, exponent }) => isExposed(base) || isExposed(exponent))) {
    throw new RangeError('A protocol has left a secret unhidden.');
  }
  const parts: Part[][] = [];
  for (const section of yield* sectionsOf(job, endpoint.wire)) {
    parts.push(yield* partsOf(section, modulus, limits, endpoint));
  }
  return parts.flat();
}

/** Sends each server its parts, in order and a few at a time. Gives the results of each part. */
async function sendParts(
  round: Round,
  partsByServer: readonly (readonly Part[])[],
  options: ExchangeOptions,
): Promise<Map<Part, readonly bigint[]>> {
  const { call, endpoints, signal } = round;
  const counts = partsByServer.map(({ length }) => length);
  const total = counts.reduce((sum, count) => sum + count);
  call.statistics.roundTrips += Math.ceil(Math.max(...counts) / REQUESTS_IN_FLIGHT);

  const results = new Map<Part, readonly bigint[]>();
  let unsent = total;
  function sendersFor(endpoint: Endpoint, server: number): Promise<void>[] {
    // The senders share the list of parts, and encode in turn so that those leave in order.
    const parts = partsByServer[server].values();
    let lastEncoding: Promise<unknown> = Promise.resolve();
    return Array.from({ length: REQUESTS_IN_FLIGHT }, async () => {
      for (const part of parts) {
        const encode = () => call.run('blindingMs', endpoint.wire.encode(part), signal);
        const encoding = lastEncoding.then(encode);
        lastEncoding = encoding;
        const answer = requestResults(round, endpoint, part, await encoding, options.allowZero);
        if (--unsent === 0) options.onSent();
        results.set(part, await answer);
        if (!signal.aborted) options.onProgress(results.size / total);
      }
    });
  }
  await Promise.all(endpoints.flatMap(sendersFor));
  return results;
}

/** However the job was cut, its parts must cover it: a missing result would go unchecked. */
function* join(
  { products }: Job,
  parts: readonly Part[],
  answers: ReadonlyMap<Part, readonly bigint[]>,
  calculator: Calculator,
): Steps<bigint[]> {
  const rows = products.map(({ length }) => ({ factors: [] as bigint[], missing: length }));
  for (const part of parts) {
    yield* mapSteps(answers.get(part) ?? [], (factor, index) => {
      const row = rows[part.results[index]];
      row.factors.push(factor);
      row.missing -= part.outputs[index].length;
    });
  }
  if (rows.some(({ missing }) => missing !== 0))
    throw new RangeError('A term was left unanswered.');
  const spread = rows.map(({ factors }) => factors).filter(({ length }) => length > 1);
  const multiplied = (yield* calculator.multiply(spread)).values();
  return rows.map(
    ({ factors }) => (factors.length > 1 ? multiplied.next().value : factors[0]) as bigint,
  );
}
