// The one client. Each method reads its arguments into a job, and hands that to an executor.

import { invalidConfig, invalidInput } from './core/errors.js';
import { formulasOf, gridOf, type Product, someTerm } from './core/job.js';
import { secureRandom } from './core/random.js';
import { resumable } from './core/steps.js';
import type { CallOptions, Evaluated, Local, LocalOptions } from './core/types.js';
import { type DraftSetting, type Formulas, makeDraft } from './draft.js';
import { Call } from './executors/call.js';
import type { ComputeRequest, Executor } from './executors/executor.js';
import { here } from './executors/here.js';
import { flatten, timesFactors } from './formulas/flatten.js';
import {
  batchList,
  fixedBaseList,
  type List,
  productList,
  readBase,
  readList,
} from './formulas/lists.js';
import { Operands, type Setting } from './formulas/operands.js';
import { readTree } from './formulas/tree.js';
import { isOddPrime } from './groups/validation.js';
import { LocalEngine } from './local/engine.js';
import {
  type CallSettings,
  type Context,
  readCount,
  readDraftOptions,
  readFormulaOptions,
  readListOptions,
  readLocalConfig,
  readPoolOptions,
  readPrepareOptions,
} from './options.js';
import { drawExponents, fillPool } from './pool.js';

export interface ClientSetup extends Context, Pick<Setting, 'isPrime'> {
  readonly engine: LocalEngine;
  readonly executor: Executor;
}

/**
 * Computes in this thread. The group is not validated: p may be any modulus from 1 up. Every operand
 * is secret unless a call says otherwise, and the work is the same for every value of a secret.
 */
export function createLocal(config: LocalOptions): Local {
  const { group, arithmetic } = readLocalConfig(config);
  const { p, q } = group ?? {};
  if (typeof p !== 'bigint' || p < 1n || (q !== undefined && (typeof q !== 'bigint' || q < 1n))) {
    throw invalidConfig('createLocal needs a group whose p, and q if any, are positive bigints.');
  }
  const engine = new LocalEngine(p, arithmetic);
  const isPrime = resumable(isOddPrime(p, arithmetic));
  return clientOf({ executor: here, engine, group: { p, q }, isLocal: true, isPrime });
}

export function clientOf(setup: ClientSetup): Local {
  const { engine, executor, group, isLocal: isLenient, isPrime } = setup;
  const { p } = group;

  async function runList(read: () => List, options?: Partial<CallOptions>): Promise<bigint[]> {
    const list = read();
    const { secret, bits, boundMayGrow, hooks, ...checking } = readListOptions(options, setup);
    const request = { ...checking, secret, needsMasks: secret === 'both' };
    executor.admit(request);
    return Call.perform(engine, hooks, list.length, async (call) => {
      const reading = list.jobFor({ p, secret, bits, boundMayGrow, isLenient });
      return executor.run(await call.run('blindingMs', reading), request, call);
    });
  }

  function withFormulas<T, Result>(
    tree: T,
    { bits, hooks, check, baseInSubgroup }: CallSettings,
    work: (
      formulas: Formulas<Evaluated<T>>,
      request: ComputeRequest,
      call: Call,
    ) => Promise<Result>,
  ): Promise<Result> {
    const { leaves, rebuild } = readTree(tree);
    return Call.perform(engine, hooks, leaves.nodes.length, async (call) => {
      const operands = new Operands({ group, defaultBits: bits, isPrime, pathOf: leaves.pathOf });
      const flat = await call.run('blindingMs', flatten(leaves.nodes, operands, call.calculator));
      const request = { check, baseInSubgroup, ...secrecyOf(flat.powers) };
      executor.admit(request);
      return work({ flat, operands, rebuild }, request, call);
    });
  }

  return {
    batchExp: (bases, exponents, options) => runList(() => batchList(bases, exponents), options),
    productExp: async (bases, exponents, options) =>
      (await runList(() => productList(bases, exponents), options))[0],
    fixedBaseExp: (base, exponents, options) =>
      runList(() => fixedBaseList(base, exponents), options),

    async evaluate(tree, options) {
      const settings = readFormulaOptions(options, setup);
      return withFormulas(tree, settings, async ({ flat, operands, rebuild }, request, call) => {
        for (const { place } of operands.awaited.values()) {
          const path = operands.setting.pathOf(place);
          throw invalidInput(`${path} has a later() handle. Use draft and complete for it.`);
        }
        const results = await executor.run(formulasOf(flat.powers), request, call);
        const values = await call.run(
          'checkingMs',
          timesFactors(results, flat.bare, call.calculator),
        );
        return rebuild(operands.withHandles(values));
      });
    },

    async draft(tree, options) {
      const { anticipate, ...settings } = readDraftOptions(options, setup);
      return withFormulas(tree, settings, (formulas, request, call) => {
        const setting: DraftSetting = {
          engine,
          takesGuesses: anticipate,
          planCompletion: (phases) => executor.draft(phases, { ...request, anticipate }, call),
        };
        return makeDraft(formulas, setting, call);
      });
    },

    async prepare(options) {
      const { masks, hooks } = readPrepareOptions(options);
      // The check, and whether the bases lie in the subgroup, are asked of the call that uses them.
      executor.admit({
        check: 'none',
        secret: 'both',
        needsMasks: masks > 0,
        baseInSubgroup: true,
      });
      return Call.perform(engine, hooks, masks, (call) => executor.prepare(masks, call));
    },

    async precompute(givenBases, givenCount, options) {
      const { bits, hooks, ...checking } = readPoolOptions(options, setup);
      const bases = readList(givenBases, 'bases').map((base, index) => ({
        ...readBase(base, `bases[${index}]`, { p, secret: 'exponent', bits, isLenient }),
        fixed: true,
      }));
      if (bases.length === 0) throw invalidInput('bases must name at least one base.');
      const count = readCount(givenCount, 'count');
      const request: ComputeRequest = { ...checking, secret: 'exponent', needsMasks: false };
      executor.admit(request);
      return Call.perform(engine, hooks, count, async (call) => {
        const exponents = await call.run(
          'blindingMs',
          drawExponents(count, group, bits, secureRandom()),
        );
        const job = await call.run('blindingMs', gridOf(bases, exponents));
        return call.run('checkingMs', fillPool(exponents, await executor.run(job, request, call)));
      });
    },
  };
}

/** Exponents are secret unless they are marked, so a tree that has none yet is treated as if it had. */
function secrecyOf(products: readonly Product[]): Pick<ComputeRequest, 'secret' | 'needsMasks'> {
  const needsMasks = someTerm(products, ({ base }) => base.secret);
  const areVisible =
    someTerm(products, () => true) && !someTerm(products, ({ exponent }) => exponent.secret);
  if (!areVisible) return { secret: 'exponent', needsMasks };
  return { secret: needsMasks ? 'base' : 'none', needsMasks };
}
