// All that a simulated server can do other than answer well.

import type { Limits } from '../../src/index.js';
import type { Dice } from '../support/dice.js';
import {
  resultsOf,
  type WireJob,
  writeAnswer,
  writeDescription,
  writeText,
} from '../support/wire-format.js';

export interface Reply {
  /** Without one, the connection fails. */
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: ArrayBuffer | 'stalls' | 'breaks off';
  /** On top of the link's latency. */
  readonly delayMs?: number;
}

/** One request, and the server that it has reached. */
export interface Occasion {
  /** Undefined for a request for the description. */
  readonly job: WireJob | undefined;
  readonly hasFreshToken: boolean;
  readonly dice: Dice;
  readonly server: { readonly operator: string; limits: Partial<Limits> };
  /** The next name from among the other servers' operators. */
  borrowName(): string;
  honestReply(): Reply;
}

/** A greeting is an empty job, and `headers` stands for the page's function for this server. */
export type Target = 'description' | 'greeting' | 'work' | 'headers';

export interface Misbehaviour {
  /** A client must get over a `change` by itself, with no spare. */
  readonly kind: 'outage' | 'lie' | 'false name' | 'change';
  /** By default, any request. */
  readonly strikes?: Target;
  /** The client may go on believing what the server has said. */
  readonly isRemembered?: boolean;
  /** Two servers that told this lie would agree with each other. */
  readonly isPredictable?: boolean;
  /** It spoils every result, so any check of that answer fails. */
  readonly isBlatant?: boolean;
  reply(occasion: Occasion): Reply;
}

const NEVER: Reply = { delayMs: Infinity };
const PAGE = '<!doctype html><title>Back soon</title>';

export function refusal(status: number, headers = {}): Reply {
  return { status, headers, body: writeText(JSON.stringify({ status, detail: 'Not now.' })) };
}

const outage = (reply: Misbehaviour['reply']): Misbehaviour => ({ kind: 'outage', reply });
const answers = (status: number, headers = {}) => outage(() => refusal(status, headers));
const late = (ms: number) => outage(({ honestReply }) => ({ ...honestReply(), delayMs: ms }));

function altered(
  kind: Misbehaviour['kind'],
  alter: (results: bigint[], p: bigint, dice: Dice) => bigint[],
): Misbehaviour {
  const reply = ({ job, dice }: Occasion) => ({
    status: 200,
    body: writeAnswer(job!, alter(resultsOf(job!), job!.modulus, dice)),
  });
  return { kind, strikes: 'work', reply };
}

const oneAltered = (
  kind: Misbehaviour['kind'],
  alter: (z: bigint, p: bigint, dice: Dice) => bigint,
) =>
  altered(kind, (results, p, dice) => {
    const index = dice.between(0, results.length - 1);
    return results.with(index, alter(results[index], p, dice));
  });

/** It publishes these limits, and takes so long over each job. */
const publishes = (limits: Partial<Limits>, delayMs = 0): Misbehaviour => ({
  kind: 'outage',
  isRemembered: true,
  reply: ({ job, server, honestReply }) =>
    job
      ? { ...honestReply(), delayMs }
      : { status: 200, body: writeDescription(server.operator, limits) },
});

const table = {
  'is down': outage(() => ({})),
  'is silent': outage(() => NEVER),
  'drops the connection late': outage(({ dice }) => ({ delayMs: dice.between(500, 20_000) })),
  'is a little slow': late(700),
  'is slow': late(4000),
  'is very slow': late(29_000),
  'stalls halfway': outage(() => ({ status: 200, body: 'stalls' })),
  'breaks off halfway': outage(() => ({ status: 200, body: 'breaks off' })),
  'answers 400': answers(400),
  'answers 401': answers(401),
  'answers 403': answers(403),
  'answers 404': answers(404),
  'answers 408': answers(408),
  'answers 413': answers(413),
  'answers 429, for a second': answers(429, { 'retry-after': '1' }),
  'answers 500': answers(500),
  'answers 503': answers(503),
  'answers 503, for 20 seconds': answers(503, { 'retry-after': '20' }),
  'answers 503, for an hour': answers(503, { 'retry-after': '3600' }),
  redirects: outage(({ dice }) => refusal(dice.pick([0, 307]), { location: 'https://z.example' })),
  'shows a maintenance page': outage(() => ({ status: 200, body: writeText(PAGE) })),
  'sends an empty answer': outage(() => ({ status: 200, body: new ArrayBuffer(0) })),
  'sends a huge answer': outage(() => ({ status: 200, body: new ArrayBuffer(200_000) })),
  'leaves out a result': altered('outage', (results) => results.slice(1)),
  'answers 0': oneAltered('outage', () => 0n),
  'answers beyond p': oneAltered('outage', (z, p) => z + p),
  'publishes items: 1, and is slow': publishes({ items: 1 }, 1200),
  'publishes tiny limits': publishes({ bodyBytes: 1, workSeconds: 1e-9, operandBits: 1 }),
  'calls itself slow': publishes({ secondsPerPower: 1e9 }),
  'calls itself quick, and is slow': publishes({ secondsPerPower: 1e-9 }, 10_000),
  'has headers that throw': { ...outage(() => ({})), strikes: 'headers' },
  'has headers that never come': { ...outage(() => NEVER), strikes: 'headers' },

  'bends one result': oneAltered('lie', (z, p, dice) => (z * dice.number(p - 1n)) % p),
  'bends every result': {
    ...altered('lie', (results, p, dice) => results.map((z) => (z * dice.number(p - 1n)) % p)),
    isBlatant: true,
  },
  'flips a sign': { ...oneAltered('lie', (z, p) => p - z), isPredictable: true },
  'answers 1': { ...altered('lie', (results) => results.map(() => 1n)), isPredictable: true },

  "gives the other operators' names in turn": {
    kind: 'false name',
    strikes: 'description',
    isRemembered: true,
    reply: ({ borrowName, server }) => ({
      status: 200,
      body: writeDescription(borrowName(), server.limits),
    }),
  },

  'restarts with lower limits': {
    kind: 'change',
    isRemembered: true,
    reply({ server, honestReply }) {
      server.limits = { items: 1 };
      return honestReply();
    },
  },
  'wants a fresh token': {
    kind: 'change',
    strikes: 'work',
    reply: ({ hasFreshToken, honestReply }) => (hasFreshToken ? honestReply() : refusal(401)),
  },
} satisfies Record<string, Misbehaviour>;

export type MisbehaviourName = keyof typeof table;
export const misbehaviours: Record<MisbehaviourName, Misbehaviour> = table;
