// What a page may ask for. Each job has numbers of its own, by which its requests are recognised.

import {
  type Client,
  type EvaluateOptions,
  type Hooks,
  later,
  type Secret,
  secret,
  visible,
} from '../../src/index.js';
import type { Dice } from '../support/dice.js';
import { productOf } from '../support/wire-format.js';
import { anticipated } from './anticipation.js';

/** A secret that is split, and the visible operand that stands beside each of its shares. */
export interface Sharing {
  readonly side: 'base' | 'exponent';
  readonly secret: bigint;
  readonly beside: bigint;
}

/** Draws the numbers of one job, and remembers what each is. */
export class Operands {
  readonly visibleBases: bigint[] = [];
  readonly visibleExponents: bigint[] = [];
  readonly secretBases: bigint[] = [];
  readonly secretExponents: bigint[] = [];
  readonly sharings: Sharing[] = [];
  readonly group: { p: bigint; q: bigint; g: bigint };
  readonly dice: Dice;

  constructor(group: Operands['group'], dice: Dice) {
    this.group = group;
    this.dice = dice;
  }

  base(isSecret: boolean): bigint {
    return this.draw(this.group.p, isSecret ? this.secretBases : this.visibleBases);
  }

  exponent(isSecret: boolean): bigint {
    return this.draw(this.group.q, isSecret ? this.secretExponents : this.visibleExponents);
  }

  /** A base and an exponent, of which the named ones are secret. */
  term(hidden: Secret, base = this.base(hidesBase(hidden))): [bigint, bigint] {
    const exponent = this.exponent(hidden === 'exponent' || hidden === 'both');
    if (hidden === 'base') this.sharings.push({ side: hidden, secret: base, beside: exponent });
    if (hidden === 'exponent') this.sharings.push({ side: hidden, secret: exponent, beside: base });
    return [base, exponent];
  }

  product(...pairs: [base: bigint, exponent: bigint][]): bigint {
    return productOf(
      pairs.map(([base, exponent]) => ({ base, exponent })),
      this.group.p,
    );
  }

  private draw(bound: bigint, list: bigint[]): bigint {
    return list[list.push(this.dice.number(bound)) - 1];
  }
}

/** What a call gave, and what it should have given. */
export interface Results {
  readonly actual: readonly bigint[];
  readonly expected: readonly bigint[];
}

interface Drafted {
  /** What the page does between the draft and the vote. */
  choose?(): Promise<void>;
  complete(options: Hooks): Promise<Results>;
}

type Run<T> = (client: Client, operands: Operands, options: EvaluateOptions) => Promise<T>;
export type Job =
  | { isDraft: false; run: Run<Results> }
  | { isDraft: true; latePowers: number; anticipates: boolean; run: Run<Drafted> };

const call = (run: Run<Results>): Job => ({ isDraft: false, run });
const hidesBase = (hidden: Secret) => hidden === 'base' || hidden === 'both';

const batch = (hidden: Secret) =>
  call(async (client, operands, options) => {
    const [[x1, y1], [x2, y2]] = [operands.term(hidden), operands.term(hidden)];
    return {
      actual: await client.batchExp([x1, x2], [y1, y2], { ...options, secret: hidden }),
      expected: [operands.product([x1, y1]), operands.product([x2, y2])],
    };
  });

const product = (hidden: Secret) =>
  call(async (client, operands, options) => {
    const [[x1, y1], [x2, y2]] = [operands.term(hidden), operands.term(hidden)];
    return {
      actual: [await client.productExp([x1, x2], [y1, y2], { ...options, secret: hidden })],
      expected: [operands.product([x1, y1], [x2, y2])],
    };
  });

const fixedBase = (hidden: Secret) =>
  call(async (client, operands, options) => {
    const [x, y1] = operands.term(hidden);
    const [, y2] = operands.term(hidden, x);
    return {
      actual: await client.fixedBaseExp(x, [y1, y2], { ...options, secret: hidden }),
      expected: [operands.product([x, y1]), operands.product([x, y2])],
    };
  });

const pool = call(async (client, operands, options) => {
  const bases = [operands.base(false), operands.base(false)];
  const { exponent, powers } = (await client.precompute(bases, 1, options)).take();
  return { actual: powers, expected: bases.map((base) => operands.product([base, exponent])) };
});

const prepare = (masks: number) =>
  call(async (client, _operands, { check: _check, ...options }) => {
    await client.prepare({ ...options, masks });
    return { actual: [], expected: [] };
  });

const evaluate = call(async (client, operands, options) => {
  const [[key, r], [x, y]] = [operands.term('exponent'), operands.term('both')];
  return {
    actual: await client.evaluate([visible(key).pow(r), secret(x).pow(y)], options),
    expected: [operands.product([key, r]), operands.product([x, y])],
  };
});

/** The vote is an exponent of two bases. With a code it is a base too, which takes a mask. */
const draft = (hasCode: boolean): Job => ({
  isDraft: true,
  latePowers: 3,
  anticipates: false,
  async run(client, operands, options) {
    const [[key, r], [first, vote]] = [operands.term('exponent'), operands.term('exponent')];
    const [second, [prime, k]] = [operands.base(false), operands.term('both')];
    const [lateVote, latePrime] = [later(), later()];
    const tree = [
      visible(key).pow(r).times(visible(first).pow(lateVote)),
      visible(second).pow(lateVote),
      hasCode ? latePrime.pow(k) : latePrime,
    ];
    const made = await client.draft(tree, options);
    const values = new Map([
      [lateVote, vote],
      [latePrime, prime],
    ]);
    const complete = async (hooks: Hooks) => ({
      actual: await made.complete(values, hooks),
      expected: [
        operands.product([key, r], [first, vote]),
        operands.product([second, vote]),
        hasCode ? operands.product([prime, k]) : prime,
      ],
    });
    return { complete };
  },
});

export const jobs = {
  'batchExp of secret exponents': batch('exponent'),
  'batchExp of secret bases': batch('base'),
  'batchExp of both secret': batch('both'),
  'batchExp of nothing secret': batch('none'),
  'productExp of secret exponents': product('exponent'),
  'productExp of secret bases': product('base'),
  'productExp of nothing secret': product('none'),
  'fixedBaseExp of secret exponents': fixedBase('exponent'),
  'fixedBaseExp of a secret base': fixedBase('base'),
  'fixedBaseExp of both secret': fixedBase('both'),
  precompute: pool,
  prepare: prepare(0),
  'prepare with masks': prepare(2),
  evaluate,
  draft: draft(false),
  'draft with a secret base': draft(true),
  'draft that anticipates': anticipated(2),
  'draft that anticipates, but is too long for a slow device': anticipated(5),
};

export type JobName = keyof typeof jobs;
