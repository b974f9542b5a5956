import { type Indexes, NOWHERE, type Register } from '../arithmetic/contract.js';
import type { Steps } from '../core/steps.js';
import { Comb } from './comb.js';
import type { KeptComb } from './comb-choice.js';
import type { Plan } from './plan.js';
import { computePass } from './product.js';
import { applySigns } from './signs.js';
import { FIRST_ENTRY, type Workspace } from './workspace.js';

interface Outcome {
  readonly results: bigint[];
  /** The combs that are to be kept, by their bases. */
  readonly combs: Map<bigint, KeptComb>;
}

/** Carries out a plan's three stages. */
export function* follow(plan: Plan, space: Workspace, secret: boolean): Steps<Outcome> {
  const { lanes, width } = space;
  const register = space.take();
  for (let first = 0; first < plan.bases.length; first += width) {
    const values = plan.bases.slice(first, first + width).map(({ value }) => value);
    const entries = space.eachLane((lane) =>
      lane < values.length ? FIRST_ENTRY + first + lane : NOWHERE,
    );
    lanes.load(register, values);
    lanes.scatterVarTime(space.values, entries, register);
    if (space.isDue()) yield;
  }

  const combs = new Map<bigint, KeptComb>();
  for (const { base, key, shape, kept, powers, isScanned } of plan.combs) {
    const comb = new Comb(space, shape);
    yield* kept ? comb.restore(kept.groups, powers[0].exponent.bits) : comb.build(base);
    if (key !== undefined) combs.set(key, kept ?? { shape, groups: yield* comb.save() });
    for (let first = 0; first < powers.length; first += width) {
      yield* comb.raise(powers.slice(first, first + width), isScanned);
    }
  }

  if (plan.signs.length > 0) yield* applySigns(space, plan.signs, secret);

  const results = new Array<bigint>(plan.products).fill(0n);
  for (const pass of plan.passes) {
    yield* computePass(space, pass, register);
    readInto(results, pass.products, space, register);
    if (space.isDue()) yield;
  }
  return { results, combs };
}

/** The product of each row, which needs no plan. Leaks the rows' lengths. */
export function* multiplyRows(
  space: Workspace,
  rows: readonly (readonly bigint[])[],
): Steps<bigint[]> {
  const { lanes, width, modulus } = space;
  const [product, factor] = [space.take(), space.take()];
  const results = rows.map((row) => row[0] ?? 1n % modulus);
  const longer = [...rows.keys()].filter((index) => rows[index].length > 1);
  for (let first = 0; first < longer.length; first += width) {
    const indexes = longer.slice(first, first + width);
    for (let at = 0; indexes.some((index) => at < rows[index].length); at++) {
      lanes.load(
        at === 0 ? product : factor,
        indexes.map((index) => rows[index][at] ?? 1n),
      );
      if (at > 0) lanes.multiply(product, product, factor);
      if (space.isDue()) yield;
    }
    readInto(results, indexes, space, product);
  }
  return results;
}

function readInto(results: bigint[], indexes: Indexes, space: Workspace, source: Register): void {
  const values = space.lanes.read(source, indexes.length);
  for (let lane = 0; lane < indexes.length; lane++) results[indexes[lane]] = values[lane];
}
