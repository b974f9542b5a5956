// Runs one cell of the matrix in the sandbox, and records the wire and the kernel. The same
// conditions give the same run, so two runs differ only by what was changed.

import { createClient, createLocal, defineGroup } from '../../src/index.js';
import { Dice } from '../support/dice.js';
import { traceOf } from '../support/kernel-spy.js';
import { type FetchResponse, inSandbox } from '../support/sandbox.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { readJob, type WireJob, writeAnswer, writeDescription } from '../support/wire-format.js';
import type { Cell } from './matrix.js';
import { knownProductOf, type Use } from './methods.js';

/** So slow a device that `'when-faster'` outsources all it can. */
const POWER_MS = 10_000;
const ANSWER_MS = 10;

export interface Conditions {
  /** A seed, or one byte that is repeated for ever. */
  readonly randomness: { seed: number } | { byte: number };
  /** Plain secrets are short and all equal, so that any that shines through is seen at once. */
  readonly secrets: 'plain' | 'random';
  /** How often the method is used on one client. Default: once. */
  readonly uses?: number;
  /** Factors for the results of one request, which is given by its place among all. */
  readonly lie?: { readonly request: number; readonly factors: readonly bigint[] };
  readonly isTraced?: boolean;
  /** The randomness is another from the start of this stage on. */
  readonly reseededAt?: number;
}

export interface Request {
  readonly server: number;
  readonly job: WireJob;
}

/** A run has a new stage after the last answer of each round, and with each call. */
export interface Stage {
  /** Calls are counted from 0. */
  readonly call: number;
  readonly use: number;
  /** The round that ends it, if any. */
  readonly requests: Request[];
  /** The kernel's steps and addresses. */
  trace?: string;
}

export interface Run {
  readonly stages: readonly Stage[];
  /** Those with work in them, in the order in which they were sent, and those without. */
  readonly requests: readonly Request[];
  readonly greetings: readonly Request[];
  readonly outcome: 'right' | 'wrong' | 'hangs' | { readonly error: unknown };
}

export const urlOf = (server: number) => `https://${server}.example`;

export async function observe(cell: Cell, conditions: Conditions): Promise<Run> {
  // Validating a group and starting a kernel happen only once, so they must be no part of a run.
  createLocal({ group: defineGroup(cell.group) });
  const observer = new Observer(cell, conditions);
  await inSandbox(observer, () => observer.run());
  return observer;
}

class Observer implements Run {
  readonly clock = new VirtualClock();
  readonly powerMs = POWER_MS;
  readonly stages: Stage[] = [];
  readonly requests: Request[] = [];
  readonly greetings: Request[] = [];
  outcome: Run['outcome'] = 'hangs';
  private readonly cell: Cell;
  private readonly conditions: Conditions;
  private dice: Dice;
  private unanswered = 0;
  private place = { call: -1, use: 0 };
  private endTrace = async () => {};

  constructor(cell: Cell, conditions: Conditions) {
    this.cell = cell;
    this.conditions = conditions;
    this.dice = new Dice('seed' in conditions.randomness ? conditions.randomness.seed : 0);
  }

  readonly fillRandom = (bytes: Uint8Array) => {
    const { randomness } = this.conditions;
    if ('byte' in randomness) bytes.fill(randomness.byte);
    else this.dice.fill(bytes);
  };

  async run(): Promise<void> {
    const use = this.newUse();
    let isRight = true;
    try {
      for (; this.place.use < (this.conditions.uses ?? 1); this.place.use++) {
        await use.pause();
        const { actual, expected } = await this.cell.method.run(use);
        isRight &&= actual.join() === expected.join();
      }
      this.outcome = isRight ? 'right' : 'wrong';
    } catch (error) {
      this.outcome = { error };
    }
    await this.endTrace();
  }

  /** Requests with work are answered one at a time, so that each round has a last answer. */
  async fetch(url: string, { body }: { body?: Uint8Array }): Promise<FetchResponse> {
    const server = Number.parseInt(url.slice('https://'.length), 10);
    if (!body) return response(writeDescription(url), server < (this.cell.down ?? 0) ? 503 : 200);
    const job = readJob(url, body);
    if (job.exponents.length === 0) {
      this.greetings.push({ server, job });
      return response(writeAnswer(job, knownResultsOf(job)));
    }
    const { lie } = this.conditions;
    const factors = lie?.request === this.requests.length ? lie.factors : [];
    this.requests.push({ server, job });
    this.stages.at(-1)!.requests.push({ server, job });
    await this.clock.wait(ANSWER_MS * ++this.unanswered);
    if (--this.unanswered === 0) await this.beginStage();
    const results = knownResultsOf(job).map((z, i) => (z * (factors[i] ?? 1n)) % job.modulus);
    return response(writeAnswer(job, results));
  }

  private newUse(): Use {
    const { group, check, listed, outsource, options } = this.cell;
    const servers = Array.from({ length: listed }, (_, server) => urlOf(server));
    const settings = { group, arithmetic: 'wasm' } as const;
    const client =
      listed > 0
        ? createClient({ ...settings, ...options, servers, outsource })
        : createLocal(settings);
    const [isPlain, dice] = [this.conditions.secrets === 'plain', new Dice(0, 1)];
    const randomExponent = (bits?: number) =>
      bits ? (dice.number(group.q) % (1n << BigInt(bits))) | 1n : dice.number(group.q);
    return {
      client,
      group,
      check,
      secretBase: () => (isPlain ? 7n : dice.number(group.p)),
      secretExponent: (bits) => (!isPlain ? randomExponent(bits) : bits === 1 ? 0n : 6n),
      pause: async () => {
        await this.clock.wait(1000);
        this.place.call++;
        await this.beginStage();
      },
    };
  }

  private async beginStage(): Promise<void> {
    const { isTraced, reseededAt } = this.conditions;
    await this.endTrace();
    if (reseededAt === this.stages.length) this.dice = new Dice(0, 2);
    const stage: Stage = { ...this.place, requests: [] };
    this.stages.push(stage);
    if (!isTraced) return;
    let end = () => {};
    const traced = traceOf(() => new Promise<void>((resolve) => (end = resolve)));
    this.endTrace = async () => {
      end();
      stage.trace = (await traced).steps.join();
    };
  }
}

function response(body: ArrayBuffer, status = 200): FetchResponse {
  return { status, headers: { 'retry-after': '3600' }, arrayBuffer: async () => body };
}

function knownResultsOf({ outputs, modulus }: WireJob): bigint[] {
  return outputs.map((terms) => knownProductOf(terms, modulus));
}
