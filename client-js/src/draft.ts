// A draft holds nonces and masks, so it is completed once: two completions would show a server the
// quotient of two votes, and would give two ciphertexts with one nonce.

import { invalidInput, requireBigInt } from './core/errors.js';
import {
  formulasOf,
  joined,
  type Operand,
  type Product,
  replaceEach,
  secretBase,
} from './core/job.js';
import type { Steps } from './core/steps.js';
import type { Draft } from './core/types.js';
import { Call, type Workplace } from './executors/call.js';
import type { Ahead, Executor, Wishes } from './executors/executor.js';
import { here } from './executors/here.js';
import { type Flat, ONE, timesFactors } from './formulas/flatten.js';
import { type Node, type NumberNode, nodeOf } from './formulas/formula.js';
import type { Awaited, Operands } from './formulas/operands.js';
import { readHookOptions } from './options.js';
import { isCheap, maskLate, phasesOf } from './protocols/ahead.js';
import { exposedBases } from './protocols/masks.js';

/** A tree, read and admitted. */
export interface Formulas<T> {
  readonly flat: Flat;
  readonly operands: Operands;
  readonly wishes: Wishes;
  readonly workplace: Workplace & { readonly executor: Executor };
  rebuild(values: readonly bigint[]): T;
}

type Finish<T> = (given: ReadonlyMap<NumberNode, bigint>, call: Call) => Promise<T>;

/** Computes all that does not wait for the vote. There is no draft until its checks have passed. */
export async function makeDraft<T>(formulas: Formulas<T>, call: Call): Promise<Draft<T>> {
  const { flat, operands, wishes, workplace, rebuild } = formulas;
  const { executor } = workplace;
  const [powers, bare] = [phasesOf(flat.powers), phasesOf(flat.bare)];
  const isWorthSending = !isCheap(powers.late, call.calculator.modulus);
  const { results, masks, forecast }: Ahead = isWorthSending
    ? await executor.draft(powers, wishes, call)
    : { results: await executor.run(formulasOf(powers.early), wishes, call) };
  const early = await call.run('checkingMs', timesFactors(results, bare.early, call.calculator));
  const isHidden = masks !== undefined || exposedBases(powers.late).length === 0;
  const { hasLostTrust } = call.faults;

  return spendable(operands.awaited, workplace, early.length, async (given, completion) => {
    const { calculator } = completion;
    // For the rules on liars, a draft and its completion are one call.
    completion.faults.hasLostTrust = hasLostTrust;
    if (forecast) completion.statistics.forecast = forecast;
    const values = await completion.run('blindingMs', operands.resolve(given));
    let late = await completion.run('blindingMs', withValues(powers.late, values));
    if (masks) late = await completion.run('blindingMs', maskLate(late, masks, calculator));
    const chosen = isWorthSending && isHidden ? executor : here;
    const powered = await chosen.run(formulasOf(late), { ...wishes, forecast }, completion);

    const factors = joined(
      late.map(({ length }, i) =>
        length > 0 ? [{ base: secretBase(powered[i]), exponent: ONE }] : [],
      ),
      await completion.run('checkingMs', withValues(bare.late, values)),
    );
    return rebuild(await completion.run('checkingMs', timesFactors(early, factors, calculator)));
  });
}

/** All secrets live in `finish`, so no log or JSON shows them, and a spent draft holds none. */
function spendable<T>(
  awaited: ReadonlyMap<NumberNode, Awaited>,
  workplace: Workplace,
  total: number,
  finish: Finish<T> | undefined,
): Draft<T> {
  function unspent(): Finish<T> {
    if (finish) return finish;
    throw invalidInput('This draft is spent. Make a new one, with new nonces.');
  }

  return Object.freeze<Draft<T>>({
    async complete(pairs, options) {
      unspent();
      const hooks = readHookOptions(options);
      const given = readValues(pairs, awaited);
      // Asked again, since reading the values has run the caller's code. No wait comes before this.
      const work = unspent();
      finish = undefined;
      return Call.perform(workplace, hooks, total, (call) => work(given, call));
    },
  });
}

/** One tested value for each awaited handle. A message names a place, never a value. */
function readValues(
  pairs: Iterable<unknown>,
  awaited: ReadonlyMap<Node | undefined, Awaited>,
): Map<NumberNode, bigint> {
  if (typeof pairs?.[Symbol.iterator] !== 'function') {
    throw invalidInput('complete takes an iterable of [handle, value], such as an array or a Map.');
  }
  const values = new Map<NumberNode, bigint>();
  for (const pair of pairs) {
    const name = `values[${values.size}]`;
    if (!Array.isArray(pair) || pair.length !== 2)
      throw invalidInput(`${name} must be [handle, value].`);
    const node = nodeOf(pair[0], `${name}[0]`) as NumberNode;
    const tests = awaited.get(node)?.tests;
    if (!tests) throw invalidInput(`${name}[0] is not a later() handle of this draft.`);
    if (values.has(node)) throw invalidInput(`${name}[0] has been given a value already.`);
    const value = requireBigInt(pair[1], `${name}[1]`);
    for (const test of tests) test(value);
    values.set(node, value);
  }
  for (const [node, { path }] of awaited) {
    if (!values.has(node as NumberNode))
      throw invalidInput(`A later() handle of ${path} has no value.`);
  }
  return values;
}

function* withValues(
  products: readonly Product[],
  values: ReadonlyMap<Operand, bigint>,
): Steps<Product[]> {
  const real = <Kind extends Operand>(operand: Kind): Kind =>
    operand.late ? { ...operand, value: values.get(operand) as bigint } : operand;
  return yield* replaceEach('exponent', yield* replaceEach('base', products, real), real);
}
