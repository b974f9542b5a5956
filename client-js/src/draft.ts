// A draft holds nonces and masks, so it is completed once: two completions would show a server the
// quotient of two votes, and would give two ciphertexts with one nonce.

import { Anticipation } from './anticipation.js';
import { throwIfAborted } from './core/abort.js';
import { invalidInput, requireBigInt } from './core/errors.js';
import { joined, type Operand, secretBase } from './core/job.js';
import type { Draft } from './core/types.js';
import { Call } from './executors/call.js';
import type { CompletionPlan } from './executors/executor.js';
import { type Flat, timesFactors } from './formulas/flatten.js';
import { type NumberNode, nodeOf } from './formulas/formula.js';
import { markUsed, requireFresh } from './formulas/nonces.js';
import { type LaterValues, type Operands, withLateValues } from './formulas/operands.js';
import { ONE } from './formulas/terms.js';
import type { LocalEngine } from './local/engine.js';
import { readHookOptions } from './options.js';
import { type Phases, phasesOf } from './protocols/ahead.js';

/** A tree, read and admitted. */
export interface Formulas<T> {
  readonly flat: Flat;
  readonly operands: Operands;
  rebuild(values: readonly bigint[]): T;
}

export interface DraftSetting {
  readonly engine: LocalEngine;
  /** Whether the caller asked for `anticipate`. The plan may still leave its guesses unused. */
  readonly takesGuesses: boolean;
  planCompletion(phases: Phases): Promise<CompletionPlan>;
}

/** What is left to do once the early terms are computed. */
interface LateWork {
  guess(values: LaterValues): Promise<void>;
  /** The result of each formula. */
  finish(values: LaterValues, call: Call): Promise<bigint[]>;
}

/** All of a draft's secrets. */
interface Contents<T> extends Formulas<T> {
  readonly work: LateWork;
}

/** Computes all that does not wait for the vote. There is no draft until its checks have passed. */
export async function makeDraft<T>(
  formulas: Formulas<T>,
  { engine, takesGuesses, planCompletion }: DraftSetting,
  call: Call,
): Promise<Draft<T>> {
  const { flat, operands } = formulas;
  requireFresh(operands.handles.keys(), operands.exponents.keys());
  const [powers, bare] = [phasesOf(flat.powers), phasesOf(flat.bare)];
  const plan = await planCompletion(powers);
  const early = await call.run('checkingMs', timesFactors(plan.early, bare.early, call.calculator));
  const late = { powers: powers.late, bare: bare.late };
  const work = plan.isAnticipated
    ? await call.run('blindingMs', Anticipation.of(early, late, operands, engine))
    : withoutGuesses(early, late, operands, plan);
  return spendable({ ...formulas, work }, engine, takesGuesses);
}

function withoutGuesses(
  early: readonly bigint[],
  late: Flat,
  operands: Operands,
  plan: CompletionPlan,
): LateWork {
  return {
    async guess() {},
    async finish(given, call) {
      const values = await call.run('blindingMs', operands.resolve(given, call.calculator));
      const realValue = (operand: Operand) => values.get(operand);
      const powers = await call.run('blindingMs', withLateValues(late.powers, realValue));
      const results = await plan.complete(powers, call);
      const factors = joined(
        powers.map(({ length }, i) =>
          length > 0 ? [{ base: secretBase(results[i]), exponent: ONE }] : [],
        ),
        await call.run('checkingMs', withLateValues(late.bare, realValue)),
      );
      return call.run('checkingMs', timesFactors(early, factors, call.calculator));
    },
  };
}

/** The contents live in this closure, so no log or JSON shows them, and a spent draft holds none. */
function spendable<T>(
  contents: Contents<T> | undefined,
  engine: LocalEngine,
  takesGuesses: boolean,
): Draft<T> {
  function unspent(): Contents<T> {
    if (contents) return contents;
    throw invalidInput('This draft is spent. Make a new one, with new nonces.');
  }

  return Object.freeze<Draft<T>>({
    get spent() {
      return contents === undefined;
    },

    anticipate(pairs) {
      if (!takesGuesses) {
        throw invalidInput('anticipate needs a draft that was made with { anticipate: true }.');
      }
      const guesses = readValues(pairs, unspent().operands);
      // Asked again, since reading the values has run the caller's code.
      return unspent().work.guess(guesses);
    },

    async complete(pairs, options) {
      const { flat, operands, work, rebuild } = unspent();
      const hooks = readHookOptions(options);
      const given = readValues(pairs, operands);
      requireAll(given, operands);
      // Reading the values has run the caller's code, so these come last, with no wait among them.
      unspent();
      requireFresh(operands.handles.keys(), operands.exponents.keys());
      throwIfAborted(hooks.signal);
      markUsed(operands.handles.keys());
      contents = undefined;
      return Call.perform(engine, hooks, flat.powers.length, async (call) =>
        rebuild(operands.withHandles(await work.finish(given, call), given)),
      );
    },
  });
}

/** Tested values for some of the awaited handles. A message names a place, never a value. */
function readValues(pairs: Iterable<unknown>, { awaited }: Operands): LaterValues {
  if (typeof pairs?.[Symbol.iterator] !== 'function') {
    throw invalidInput('values must be an iterable of [handle, value], such as an array or a Map.');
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
  return values;
}

function requireAll(values: LaterValues, { awaited, setting }: Operands): void {
  for (const [node, { place }] of awaited) {
    if (!values.has(node))
      throw invalidInput(`A later() handle of ${setting.pathOf(place)} has no value.`);
  }
}
