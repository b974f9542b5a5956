// What the servers see: any k-1 of them together, nothing but the shape and fresh randomness.

import { modInv } from 'bigint-mod-arith';
import { expect } from 'vitest';
import { bits } from '../support/oracle.js';
import { type Column, columnsOf, type Kind, shapeOf, sideBySide } from './columns.js';
import type { Cell } from './matrix.js';
import { knownProductOf } from './methods.js';
import type { Run } from './observe.js';

/** Runs of one cell that differ in their secrets or their randomness. */
export interface Runs {
  readonly plain: Run;
  readonly reseeded: Run;
  readonly otherSecrets: Run;
  /** Where every random byte is 0, shares and masks are as short as they can be. */
  readonly zeros: Run;
  /** Where every random byte is 0x11, a draw is 0x11…1, as long as its bound but for 3 bits. */
  readonly ones: Run;
}

/** Independent numbers of 150 bits or more lie at least so far apart. Plain secrets are far less. */
const FAR = 1n << 96n;
const MARGIN_BITS = 128;
const WEIGHT_BITS = 64;

const mod = (value: bigint, n: bigint) => ((value % n) + n) % n;
const sum = (values: readonly bigint[]) => values.reduce((total, value) => total + value);

export function expectBlindViews(cell: Cell, runs: Runs): void {
  const shapes = runs.plain.requests.map(shapeOf);
  for (const [name, { requests }] of Object.entries(runs)) {
    expect(requests.map(shapeOf), `the shapes and widths, with ${name}`).toEqual(shapes);
  }
  const columns = columnsOf(runs.plain, runs.reseeded);
  const only = (kind: Kind) => columns.filter((column) => column.kind === kind);
  expectVisible(only('visible'), runs);
  expectSharedExponents(only('share of an exponent'), cell, runs);
  expectSharedBases(only('share of a base'), cell, runs);
  expectMasked(only('masked base'), cell, runs);
  if (cell.k > 1) expectWeights(cell, runs);
  expectFields(columns, cell, runs.plain);
}

function expectVisible(columns: readonly Column[], { plain, otherSecrets }: Runs) {
  const numbers = columns.flatMap((column) => column.numbersIn(plain));
  expect(
    columns.flatMap((column) => column.valuesIn(otherSecrets)),
    'what is not random is the same for other secrets',
  ).toEqual(numbers.map(({ value }) => value));
  expect(
    numbers.filter(({ value, bytes }) => bytes > Math.ceil(bits(value) / 8)),
    'visible numbers that are padded',
  ).toEqual([]);
}

function expectSharedExponents(columns: readonly Column[], { k, group: { q } }: Cell, runs: Runs) {
  // Up to its sign and modulo q, so that -t, and a share that is just below the order, are short.
  const folded = (value: bigint) => (mod(value, q) < q / 2n ? mod(value, q) : mod(-value, q));
  for (const column of columns) {
    const shares = column.valuesIn(runs.plain);
    expect(shares, 'the shares of an exponent').toHaveLength(k);
    const coalitions = subsetsOf(shares).filter(({ length }) => length < k);
    expect(
      coalitions.filter((own) => folded(sum(own)) < FAR),
      'shares with a short sum',
    ).toEqual([]);

    const drawn = column.valuesIn(runs.ones).slice(0, -1);
    const secretBits = bits(sum(column.valuesIn(runs.otherSecrets)));
    const leastBits = drawn[0] < 0n ? secretBits + MARGIN_BITS : bits(q);
    expect(Math.min(...drawn.map(bits)) + 3, 'the bound of a share').toBeGreaterThanOrEqual(
      leastBits,
    );
  }
  expectFarApart(
    columns.flatMap((column) => freeSubsetsOf(column, runs.plain).map(sum).map(folded)),
  );
}

function expectSharedBases(columns: readonly Column[], { k, group: { p } }: Cell, runs: Runs) {
  for (const column of columns) {
    const drawn = column.valuesIn(runs.ones).slice(0, -1);
    expect(column.valuesIn(runs.plain), 'the shares of a base').toHaveLength(k);
    expect(Math.min(...drawn.map(bits)) + 3, 'the bound of a share').toBeGreaterThanOrEqual(
      bits(p),
    );
  }
  const product = (values: bigint[]) => values.reduce((total, value) => (total * value) % p);
  expectFarApart(columns.flatMap((column) => freeSubsetsOf(column, runs.plain).map(product)));
}

/** Plain secret bases are all 7, so two with one mask would be equal. */
function expectMasked(columns: readonly Column[], { group: { p, g } }: Cell, runs: Runs) {
  if (columns.length === 0) return;
  const basesIn = (run: Run) => [...new Set(columns.flatMap((column) => column.valuesIn(run)))];
  expect(basesIn(runs.plain), 'a mask for each base').toHaveLength(
    basesIn(runs.otherSecrets).length,
  );
  expectFarApart(basesIn(runs.plain));
  const logarithm = BigInt(`0x${'1'.repeat(bits(p) / 4)}`);
  const mask = knownProductOf([{ base: p - g, exponent: logarithm }], p);
  expect(basesIn(runs.ones), 'masks of full length, from a generator').toEqual([(7n * mask) % p]);
}

function expectWeights(cell: Cell, { plain, ones }: Runs) {
  const [first, second] = [0, 1].map((use) => weightsOf(plain, use, cell));
  expect(
    first.filter((weight) => second.includes(weight)),
    'weights that recur',
  ).toEqual([]);
  for (const weight of weightsOf(ones, 0, cell))
    expect(bits(weight) + 3, 'the bound of a weight').toBe(WEIGHT_BITS);
}

/** All k servers together can find a weight r, where a base has y in one term and r·y in another. */
function weightsOf({ stages }: Run, use: number, { check, group: { q } }: Cell): bigint[] {
  if (check !== 'verify') return [];
  return stages
    .filter((stage) => stage.use === use)
    .flatMap((stage) => {
      const byBase = new Map<bigint, bigint[]>();
      for (const jobs of sideBySide(stage).filter(([{ secret }]) => secret === 'exponent')) {
        const terms = jobs.map(({ outputs }) => outputs.flat());
        for (const [place, { base }] of terms[0].entries()) {
          const exponent = sum(terms.map((own) => own[place].exponent));
          byBase.set(base, [...(byBase.get(base) ?? []), mod(exponent, q)]);
        }
      }
      const pairs = [...byBase.values()].filter(({ length }) => length === 2);
      return pairs.map(([y, weighted]) => (weighted * modInv(y, q)) % q);
    });
}

function expectFields(
  columns: readonly Column[],
  { k, method }: Cell,
  { requests, greetings }: Run,
) {
  for (const { job } of [...requests, ...greetings]) {
    const has = (kind: Kind) =>
      columns.some((each) => each.kind === kind && each.jobs.includes(job));
    const field = has('share of an exponent')
      ? 'exponent'
      : has('share of a base')
        ? 'base'
        : 'none';
    expect(job.secret, 'the field `secret`').toBe(field);
  }
  const fields = new Set(requests.map(({ job }) => job.secret));
  expect(fields, 'what the method sends').toEqual(new Set(k > 1 ? method.fields : ['none']));
}

/** The subsets of all shares but the last, which the others and the secret determine. */
function freeSubsetsOf(column: Column, run: Run): bigint[][] {
  return subsetsOf(column.valuesIn(run).slice(0, -1));
}

/** All but the empty one. */
function subsetsOf(values: readonly bigint[]): bigint[][] {
  return Array.from({ length: 2 ** values.length - 1 }, (_, index) =>
    values.filter((_value, place) => ((index + 1) >> place) & 1),
  );
}

/** No number is short, and no two are equal or differ by a short one. */
function expectFarApart(values: readonly bigint[]) {
  const sorted = [0n, ...values].sort((left, right) => (left < right ? -1 : 1));
  const close = sorted.filter((value, index) => index > 0 && value - sorted[index - 1] < FAR);
  expect(close, 'random numbers that are short, or close to another').toEqual([]);
}
