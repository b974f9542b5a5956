// Puts a round's questions to its servers. Every operand that leaves the client passes through here.

import { throwIfAborted } from '../core/abort.js';
import type { Calculator } from '../core/calculator.js';
import { bitLength } from '../core/integers.js';
import { isExposed, type Job, someTerm } from '../core/job.js';
import { mapSteps, type Report, type Steps } from '../core/steps.js';
import type { ServerRequest } from '../core/types.js';
import type { Answers, Question } from '../protocols/plan.js';
import { badResponse, type Endpoint } from './endpoint.js';
import { REQUESTS_IN_FLIGHT } from './http/uplink.js';
import type { Offer } from './info.js';
import { type Part, partsOf } from './parts.js';
import { type Caller, type Link, Round } from './round.js';
import { canCarry, lacksRoute, sectionsOf } from './routes.js';

/** A shorter operand is public, or belongs to a toy group. */
const LEAST_SHARE_BITS = 128;

export interface Watcher {
  readonly onProgress: Report;
  /** The last request is on its way, and from now on the thread only waits. */
  onSent(): void;
}

/** The first failure cancels the whole round. */
export async function exchange(
  link: Link,
  questions: readonly Question[],
  call: Caller,
  watcher: Watcher,
): Promise<Answers> {
  const round = new Round(link, call);
  const asking = new Asking(round, watcher);
  const cuts = await round.run(async () => asking.askAll(questions, await round.offers()));
  const answers = new Map<Question, readonly bigint[]>();
  for (const [question, parts] of cuts) {
    const joined = join(question.job, parts, asking.answers, call.calculator);
    answers.set(question, await call.run('checkingMs', joined));
  }
  return (question) => answers.get(question) as readonly bigint[];
}

class Asking {
  readonly answers = new Map<Part, readonly bigint[]>();
  private readonly round: Round;
  private readonly watcher: Watcher;
  private serversToSend: number;
  private totalWork = 0;
  private doneWork = 0;

  constructor(round: Round, watcher: Watcher) {
    this.round = round;
    this.watcher = watcher;
    this.serversToSend = round.link.endpoints.length;
  }

  /** Gives the parts that each question was cut into, once all are answered. */
  async askAll(questions: readonly Question[], offers: readonly Offer[]) {
    const { link, call } = this.round;
    const cuts = new Map<Question, Part[]>();
    const queues = link.endpoints.map((): Part[] => []);
    for (const question of questions) {
      const parts = await call.run('blindingMs', this.cut(question, offers[question.server]));
      cuts.set(question, parts);
      for (const part of parts) {
        queues[question.server].push(part);
        this.totalWork += part.work;
      }
    }
    const longest = Math.max(...queues.map(({ length }) => length));
    call.statistics.roundTrips += Math.ceil(longest / REQUESTS_IN_FLIGHT);
    await this.round.withEach((endpoint, server) => this.ask(endpoint, queues[server]));
    return cuts;
  }

  private *cut({ server, job }: Question, offer: Offer): Steps<Part[]> {
    const { link, call } = this.round;
    const endpoint = link.endpoints[server];
    if (someTerm(job.products, ({ base, exponent }) => isExposed(base) || isExposed(exponent))) {
      throw new RangeError('A protocol has left a secret unhidden.');
    }
    if (!canCarry(job, offer)) throw lacksRoute(endpoint);
    const parts: Part[][] = [];
    for (const section of yield* sectionsOf(job, offer, endpoint, !!link.intercept)) {
      parts.push(yield* partsOf(section, call.calculator.modulus, offer.limits, endpoint));
    }
    return parts.flat();
  }

  /** Sends one server its requests, in order, a few at a time. */
  private async ask(endpoint: Endpoint, parts: readonly Part[]): Promise<void> {
    const { call, signal, fail } = this.round;
    const inFlight = new Set<Promise<unknown>>();
    for (const part of parts) {
      if (inFlight.size >= REQUESTS_IN_FLIGHT) await Promise.race(inFlight);
      const body = await call.run('blindingMs', endpoint.wire.encode(part));
      throwIfAborted(signal);
      const settled: Promise<unknown> = this.request(endpoint, part, body)
        .catch(fail)
        .finally(() => inFlight.delete(settled));
      inFlight.add(settled);
    }
    if (--this.serversToSend === 0) this.watcher.onSent();
    await Promise.all(inFlight);
  }

  private async request(endpoint: Endpoint, part: Part, body: Uint8Array): Promise<void> {
    const { link, call, signal } = this.round;
    const { wire } = endpoint;
    const { route, modulus } = part;
    const count = part.outputs.length;
    endpoint.shortestShareBits = Math.min(endpoint.shortestShareBits, ...shareBitsOf(part));
    const fetchResults = async () => {
      const answer = await this.round.post(endpoint, {
        url: wire.urlOf(endpoint.url, route),
        mediaType: wire.mediaType,
        body,
        answerBytes: count * wire.numberBytes(bitLength(modulus)),
        statistics: call.statistics,
      });
      return call.run('checkingMs', wire.decode(route, answer)).catch(() => {
        throwIfAborted(call.signal);
        throw badResponse(endpoint, 'sent a malformed answer');
      });
    };

    const { intercept, allowZero, endpoints } = link;
    const view = () => viewOf(endpoints.indexOf(endpoint), part);
    const given = await (intercept ? intercept(view(), fetchResults) : fetchResults());
    if (given?.length !== count) throw badResponse(endpoint, 'sent the wrong number of results');
    // A copy has no holes for `every` to skip, and cannot change once it is checked.
    const results = Array.from({ length: count }, (_, index) => given[index]);
    const least = allowZero ? 0n : 1n;
    if (!results.every((z) => typeof z === 'bigint' && z >= least && z < modulus)) {
      throw badResponse(endpoint, 'sent a result that is out of range');
    }
    this.answers.set(part, results);
    this.doneWork += part.work;
    if (!signal.aborted) this.watcher.onProgress(this.doneWork / this.totalWork);
  }
}

function shareBitsOf({ modulus, exponents }: Part): number[] {
  const lengths = [bitLength(modulus), ...exponents.map(({ bits }) => bits)];
  return lengths.filter((bits) => bits >= LEAST_SHARE_BITS);
}

/** What `intercept` is shown. */
function viewOf(server: number, { route, modulus, outputs, ...part }: Part): ServerRequest {
  const [bases, exponents] = [part.bases, part.exponents].map((all) =>
    all.map(({ value }) => value),
  );
  const terms = route === 'evaluate' && { outputs: outputs.map((own) => [...own]) };
  return { server, route, modulus, bases, exponents, ...terms };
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
