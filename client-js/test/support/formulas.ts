// Random formulas, each with its value as the oracle computes it: step by step, unflattened.

import fc from 'fast-check';
import { expect } from 'vitest';
import {
  type Client,
  type Draft,
  type DraftOptions,
  type EvaluateOptions,
  type Formula,
  type Group,
  later,
  nonce,
  type SecretHandle,
  secret,
  visible,
} from '../../src/index.js';
import { anyBase, anyExponent } from './combinations.js';
import { bits, power, range } from './oracle.js';

export interface Valued {
  formula: Formula;
  value: bigint;
}

type Votes = [SecretHandle, bigint][];

interface Handle {
  kind: string;
  value: bigint;
  bits?: number | undefined;
}

/** Each step makes a formula from earlier ones, so that handles and formulas are shared. */
interface Program {
  operands: Handle[];
  exponents: Handle[];
  steps: { kind: string; left: number; right: number }[];
}

/** Formulas, with the values of their `later` handles, and their nonces. */
interface Sample {
  all: Valued[];
  votes: Votes;
  nonces: SecretHandle[];
}

/** Builds a sample. Its values are right once it is given the nonces that the client has drawn. */
type Builder = (drawn?: readonly bigint[]) => Sample;

/** For a draft, some of the secrets come later. */
function anyFormulas(group: Group, steps: number, isDraft: boolean): fc.Arbitrary<Builder> {
  const { p, q = p } = group;
  const rest = isDraft ? 'later' : 'secret';
  const kind = fc.constantFrom('visible', 'visible', 'secret', 'nonce', rest, rest, rest);
  const operand = fc.record({ kind, value: anyBase(group) });
  const exponent = fc
    .constantFrom(undefined, undefined, 1, 17, bits(p) + 9)
    .chain((length) =>
      fc.record({ kind, bits: fc.constant(length), value: anyExponent(group, length ?? bits(q)) }),
    );
  const step = fc.record({
    kind: fc.constantFrom('pow', 'pow', 'pow', 'times', 'times', 'over', 'bare exponent'),
    left: fc.nat(),
    right: fc.nat(),
  });
  return fc
    .record({
      operands: fc.array(operand, { minLength: 1, maxLength: 4 }),
      exponents: fc.array(exponent, { minLength: 1, maxLength: 3 }),
      steps: fc.array(step, { minLength: steps >> 1, maxLength: steps }),
    })
    .map((program) => (drawn) => build(program, p, drawn));
}

function build({ operands, exponents, steps }: Program, p: bigint, drawn: readonly bigint[] = []) {
  const { all, votes, nonces }: Sample = { all: [], votes: [], nonces: [] };
  function handleOf({ kind, value, bits }: Handle): Valued {
    if (kind === 'visible') return { formula: visible(value), value };
    if (kind === 'secret') return { formula: secret(value, { bits }), value };
    if (kind === 'later')
      return { formula: votes[votes.push([later({ bits }), value]) - 1][0], value };
    const index = nonces.push(nonce({ bits })) - 1;
    return { formula: nonces[index], value: drawn[index] ?? 1n };
  }
  all.push(...operands.map(handleOf));
  const handles = new Map<Handle, Valued>();
  for (const { kind, left, right } of steps) {
    const [{ formula, value }, other] = [all[left % all.length], all[right % all.length]];
    if (kind === 'times' || kind === 'over') {
      const factor = power(other.value, kind === 'over' ? -1n : 1n, p);
      all.push({ formula: formula[kind](other.formula), value: power(value * factor, 1n, p) });
    } else if (kind === 'pow') {
      const chosen = exponents[right % exponents.length];
      const y = handles.get(chosen) ?? handleOf(chosen);
      handles.set(chosen, y);
      all.push({ formula: formula.pow(y.formula), value: power(value, y.value, p) });
    } else {
      const small = BigInt((right % 7) - 3);
      all.push({ formula: formula.pow(small), value: power(value, small, p) });
    }
  }
  return { all, votes, nonces };
}

const treeOf = ({ all, nonces }: Sample) => ({ all: all.map(({ formula }) => formula), nonces });

function expectOracle(builder: Builder, values: { all: bigint[]; nonces: bigint[] }) {
  expect(values.all).toEqual(builder(values.nonces).all.map(({ value }) => value));
}

/** However few the runs, one has each hard case, and enough bases on one exponent to be kept out of R. */
export function hardFormulas({ p, q = p, g = 2n }: Group): Valued[] {
  const longest = (1n << BigInt(bits(q))) - 1n;
  const [y, minusY, zero, outside] = [secret(longest), secret(-longest), secret(0n), secret(p - g)];
  const nested = visible(p - g)
    .pow(y)
    .times(outside);
  const nestedValue = (power(p - g, longest, p) * (p - g)) % p;
  const short = secret(-3n, { bits: 2 });
  return [
    { formula: visible(g).pow(y), value: power(g, longest, p) },
    { formula: nested, value: nestedValue },
    { formula: nested.pow(minusY), value: power(nestedValue, -longest, p) },
    { formula: outside.pow(zero).times(visible(g).pow(zero)), value: 1n },
    { formula: outside.times(visible(-1n)), value: g },
    ...range(20, 3).map((x) => ({ formula: visible(x).pow(short), value: power(x, -3n, p) })),
  ];
}

export async function expectValues(client: Client, all: Valued[], options: EvaluateOptions = {}) {
  // The claim is often false here. That may cost secrecy, but never a right result.
  const given = { baseInSubgroup: true, ...options };
  const values = await client.evaluate(
    all.map(({ formula }) => formula),
    given,
  );
  expect(values).toEqual(all.map(({ value }) => value));
}

interface Runs {
  runs: number;
  steps: number;
  seed: number;
}

/** The property that `evaluate` gives the oracle's results. */
export function evaluatesAsOracle(
  client: Client,
  group: Group,
  options: EvaluateOptions,
  { runs, steps, seed }: Runs,
) {
  const property = fc.asyncProperty(anyFormulas(group, steps, false), async (builder) => {
    const tree = treeOf(builder());
    expectOracle(builder, await client.evaluate(tree, { baseInSubgroup: true, ...options }));
  });
  const hard: Builder = () => ({ all: hardFormulas(group), votes: [], nonces: [] });
  return fc.assert(property, { seed, numRuns: 1 + runs, examples: [[hard]], endOnFailure: true });
}

/**
 * Every pairing of an early or a later secret base with an early, later or visible exponent. And a
 * product of later bases, under an exponent that each of them has too, and under another.
 */
function hardDraft({ p, q = p, g = 2n }: Group): Sample {
  const [x, y, z] = [p - g, 3n - q, 3n];
  const [laterX, laterY, laterZ, k] = [later(), later(), later(), secret(y)];
  const pairings = [visible(x), secret(x), laterX].flatMap((base) =>
    [k, laterY, visible(y)].flatMap((exponent) => [
      { formula: base.pow(exponent), value: power(x, y, p) },
      { formula: laterX.over(base.pow(exponent).pow(exponent)), value: power(x, 1n - y * y, p) },
    ]),
  );
  const products = [
    { formula: laterZ.pow(k), value: power(z, y, p) },
    { formula: laterX.times(laterZ).pow(k), value: power(x * z, y, p) },
    { formula: laterZ.times(laterX).pow(laterY), value: power(x * z, y, p) },
  ];
  const votes: Votes = [
    [laterX, x],
    [laterY, y],
    [laterZ, z],
  ];
  return { all: [...pairings, ...products], votes, nonces: [] };
}

/** What a page does to a draft before the vote. Each guess is the final value, or one of three others. */
const anyMoves = fc.array(
  fc.record({
    kind: fc.constantFrom(
      'guess',
      'guess',
      'guess',
      'refused guess',
      'refused vote',
      'aborted vote',
    ),
    guesses: fc.array(fc.constantFrom('none', 'final', 'final', 'negated', 'one', 'minus one'), {
      minLength: 7,
      maxLength: 7,
    }),
    /** How long the page then lets the draft work: so many turns of the microtask queue, or to its end. */
    pause: fc.constantFrom(0, 1, 3, 10, Infinity),
  }),
  { maxLength: 6 },
);

type Moves = typeof anyMoves extends fc.Arbitrary<infer T> ? T : never;

async function play(draft: Draft<unknown>, votes: Votes, moves: Moves) {
  for (const { kind, guesses, pause } of moves) {
    const values = votes.flatMap(([handle, final], i): Votes => {
      const value = { none: undefined, final, negated: -final, one: 1n, 'minus one': -1n }[
        guesses[i]
      ];
      return value === undefined ? [] : [[handle, value]];
    });
    const refused: Votes = [...values, [later(), 1n]];
    if (kind === 'guess') {
      const idle = draft.anticipate(values);
      if (pause === Infinity) await idle;
      else for (const _ of range(pause)) await undefined;
    } else if (kind === 'refused guess') {
      expect(() => draft.anticipate(refused)).toThrow('not a later() handle');
    } else if (kind === 'refused vote') {
      await expect(draft.complete(refused)).rejects.toThrow('not a later() handle');
    } else {
      await expect(draft.complete(votes, { signal: AbortSignal.abort('left') })).rejects.toBe(
        'left',
      );
    }
    expect(draft.spent).toBe(false);
  }
}

/** The property that a draft gives the oracle's results. With `anticipate`, whatever was guessed. */
export function draftsAsOracle(
  client: Client,
  group: Group,
  options: DraftOptions,
  { runs, steps, seed }: Runs,
) {
  const moves = options.anticipate ? anyMoves : fc.constant<Moves>([]);
  const hard = fc.constant<Builder>(() => hardDraft(group));
  async function vote(builder: Builder, before: Moves) {
    const sample = builder();
    const draft = await client.draft(treeOf(sample), { baseInSubgroup: true, ...options });
    await play(draft, sample.votes, before);
    expectOracle(builder, await draft.complete(sample.votes));
  }
  const check = (builders: fc.Arbitrary<Builder>, numRuns: number) =>
    fc.assert(fc.asyncProperty(builders, moves, vote), { seed, numRuns, endOnFailure: true });
  return check(hard, options.anticipate ? 3 : 1).then(() =>
    check(anyFormulas(group, steps, true), runs),
  );
}
