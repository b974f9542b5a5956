// Random formulas, each with its value as the oracle computes it: step by step, unflattened.

import fc from 'fast-check';
import { expect } from 'vitest';
import {
  type Client,
  type EvaluateOptions,
  type Formula,
  type Group,
  later,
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

/**
 * Each step makes a formula from earlier ones, so that handles and formulas are shared. For a draft,
 * some of the secrets come later.
 */
function anyFormulas(group: Group, steps: number, isDraft: boolean) {
  const { p, q = p } = group;
  const kind = fc.constantFrom('visible', 'secret', isDraft ? 'later' : 'secret');
  const operand = fc.record({ kind, value: anyBase(group) });
  const exponent = fc
    .constantFrom(undefined, undefined, 1, 17, bits(p) + 9)
    .chain((length) =>
      fc.record({ kind, bits: fc.constant(length), value: anyExponent(group, length ?? bits(q)) }),
    );
  const step = fc.record({
    kind: fc.constantFrom('pow', 'pow', 'pow', 'times', 'over', 'bare exponent'),
    left: fc.nat(),
    right: fc.nat(),
  });
  const lists = fc.tuple(
    fc.array(operand, { minLength: 1, maxLength: 4 }),
    fc.array(exponent, { minLength: 1, maxLength: 3 }),
    fc.array(step, { minLength: steps >> 1, maxLength: steps }),
  );
  return lists.map(([operands, exponents, program]) => {
    const votes: Votes = [];
    function handleOf({
      kind,
      value,
      bits,
    }: {
      kind: string;
      value: bigint;
      bits?: number | undefined;
    }) {
      if (kind !== 'later') return kind === 'secret' ? secret(value, { bits }) : visible(value);
      return votes[votes.push([later({ bits }), value]) - 1][0];
    }
    const made: Valued[] = operands.map((each) => ({
      formula: handleOf(each),
      value: power(each.value, 1n, p),
    }));
    const handles = new Map<object, ReturnType<typeof handleOf>>();
    for (const { kind, left, right } of program) {
      const [{ formula, value }, other] = [made[left % made.length], made[right % made.length]];
      if (kind === 'times' || kind === 'over') {
        const factor = power(other.value, kind === 'over' ? -1n : 1n, p);
        made.push({ formula: formula[kind](other.formula), value: (value * factor) % p });
      } else if (kind === 'pow') {
        const y = exponents[right % exponents.length];
        handles.set(y, handles.get(y) ?? handleOf(y));
        made.push({ formula: formula.pow(handles.get(y)!), value: power(value, y.value, p) });
      } else {
        const small = BigInt((right % 7) - 3);
        made.push({ formula: formula.pow(small), value: power(value, small, p) });
      }
    }
    return { all: made, votes };
  });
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
  const property = fc.asyncProperty(anyFormulas(group, steps, false), ({ all }) =>
    expectValues(client, all, options),
  );
  const hard = { all: hardFormulas(group), votes: [] };
  return fc.assert(property, { seed, numRuns: 1 + runs, examples: [[hard]], endOnFailure: true });
}

/** Every pairing of an early or a later secret base with an early, later or visible exponent. */
function hardDraft({ p, q = p, g = 2n }: Group) {
  const [x, y] = [p - g, 3n - q];
  const [laterX, laterY] = [later(), later()];
  const all = [visible(x), secret(x), laterX].flatMap((base) =>
    [secret(y), laterY, visible(y)].flatMap((exponent) => [
      { formula: base.pow(exponent), value: power(x, y, p) },
      { formula: laterX.over(base.pow(exponent).pow(exponent)), value: power(x, 1n - y * y, p) },
    ]),
  );
  return {
    all,
    votes: [
      [laterX, x],
      [laterY, y],
    ] as Votes,
  };
}

/** The property that a draft, once completed, gives the oracle's results. */
export function draftsAsOracle(
  client: Client,
  group: Group,
  options: EvaluateOptions,
  { runs, steps, seed }: Runs,
) {
  const property = fc.asyncProperty(anyFormulas(group, steps, true), async ({ all, votes }) => {
    const tree = all.map(({ formula }) => formula);
    const draft = await client.draft(tree, { baseInSubgroup: true, ...options });
    expect(await draft.complete(votes)).toEqual(all.map(({ value }) => value));
  });
  return fc.assert(property, {
    seed,
    numRuns: 1 + runs,
    examples: [[hardDraft(group)]],
    endOnFailure: true,
  });
}
