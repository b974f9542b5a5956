// The one client. Each method reads its arguments into a job, and hands that to an executor.

import { invalidConfig, invalidInput } from './core/errors.js';
import { formulasOf, gridOf, type Product, someTerm } from './core/job.js';
import { secureRandom } from './core/random.js';
import { resumable } from './core/steps.js';
import type {
  CallOptions,
  DraftOptions,
  Evaluated,
  EvaluateOptions,
  Local,
  LocalOptions,
} from './core/types.js';
import { type DraftSetting, type Formulas, makeDraft } from './draft.js';
import { Call, type Workplace } from './executors/call.js';
import { draftingOn } from './executors/drafting.js';
import type { Demand, Executor, Wishes } from './executors/executor.js';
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
  type Context,
  readConfig,
  readCount,
  readFormulaOptions,
  readListOptions,
  readPoolOptions,
  readPrepareOptions,
} from './options.js';
import { drawExponents, fillPool } from './pool.js';

export interface Parts extends Context, Workplace, Pick<Setting, 'isPrime'> {
  readonly executor: Executor;
}

/**
 * Computes in this thread. The group is not validated: p may be any modulus from 1 up.
 * `evaluate`, and any call that names a `secret`, does the same work for every value of a secret.
 */
export function createLocal(config: LocalOptions): Local {
  const { group, arithmetic } = readConfig(config);
  const { p, q } = group ?? {};
  if (typeof p !== 'bigint' || p < 1n || (q !== undefined && (typeof q !== 'bigint' || q < 1n))) {
    throw invalidConfig('createLocal needs a group whose p, and q if any, are positive bigints.');
  }
  const engine = new LocalEngine(p, arithmetic);
  const isPrime = resumable(isOddPrime(p, arithmetic));
  return clientOf({ executor: here, engine, group: { p, q }, isLocal: true, isPrime });
}

export function clientOf(parts: Parts): Local {
  const { executor, group, isLocal: isLenient, isPrime } = parts;
  const { p } = group;
  const planCompletion = draftingOn(executor);

  async function runList(read: () => List, options?: Partial<CallOptions>): Promise<bigint[]> {
    const list = read();
    const { secret, bits, hooks, ...wishes } = readListOptions(options, parts);
    executor.admit({ ...wishes, secret, needsMasks: secret === 'both' });
    return Call.perform(parts, hooks, list.length, async (call) => {
      const job = await call.run('blindingMs', list.jobFor({ p, secret, bits, isLenient }));
      return executor.run(job, wishes, call);
    });
  }

  async function withFormulas<T, Result>(
    tree: T,
    options: EvaluateOptions | undefined,
    work: (formulas: Formulas<Evaluated<T>>, wishes: Wishes, call: Call) => Promise<Result>,
  ): Promise<Result> {
    const { bits, hooks, ...wishes } = readFormulaOptions(options, parts);
    const { leaves, rebuild } = readTree(tree);
    return Call.perform(parts, hooks, leaves.nodes.length, async (call) => {
      const operands = new Operands({ group, defaultBits: bits, isPrime, pathOf: leaves.pathOf });
      const flat = await call.run('blindingMs', flatten(leaves.nodes, operands, call.calculator));
      executor.admit({ ...wishes, ...secrecyOf(flat.powers) });
      return work({ flat, operands, rebuild }, wishes, call);
    });
  }

  return {
    batchExp: (bases, exponents, options) => runList(() => batchList(bases, exponents), options),
    productExp: async (bases, exponents, options) =>
      (await runList(() => productList(bases, exponents), options))[0],
    fixedBaseExp: (base, exponents, options) =>
      runList(() => fixedBaseList(base, exponents), options),

    evaluate: (tree, options) =>
      withFormulas(tree, options, async ({ flat, operands, rebuild }, wishes, call) => {
        for (const { place } of operands.awaited.values()) {
          const path = operands.setting.pathOf(place);
          throw invalidInput(`${path} has a later() handle. Use draft and complete for it.`);
        }
        const results = await executor.run(formulasOf(flat.powers), wishes, call);
        const values = await call.run(
          'checkingMs',
          timesFactors(results, flat.bare, call.calculator),
        );
        return rebuild(operands.withHandles(values));
      }),

    async draft(tree, given) {
      const { anticipate, options } = takeAnticipate(given);
      return withFormulas(tree, options, (formulas, wishes, call) => {
        const setting: DraftSetting = {
          workplace: parts,
          takesGuesses: anticipate,
          planCompletion: (phases) => planCompletion(phases, { ...wishes, anticipate }, call),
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
      return Call.perform(parts, hooks, masks, (call) => executor.prepare(masks, call));
    },

    async precompute(givenBases, givenCount, options) {
      const { bits, hooks, ...wishes } = readPoolOptions(options, parts);
      const bases = readList(givenBases, 'bases').map((base, index) => ({
        ...readBase(base, `bases[${index}]`, { p, secret: 'exponent', bits, isLenient }),
        fixed: true,
      }));
      if (bases.length === 0) throw invalidInput('bases must name at least one base.');
      const count = readCount(givenCount, 'count');
      executor.admit({ ...wishes, secret: 'exponent', needsMasks: false });
      return Call.perform(parts, hooks, count, async (call) => {
        const exponents = await call.run(
          'blindingMs',
          drawExponents(count, group, bits, secureRandom()),
        );
        const job = await call.run('blindingMs', gridOf(bases, exponents));
        return call.run('checkingMs', fillPool(exponents, await executor.run(job, wishes, call)));
      });
    },
  };
}

function takeAnticipate(given: DraftOptions | undefined) {
  if (typeof given !== 'object' || given === null || !('anticipate' in given)) {
    return { anticipate: false, options: given };
  }
  const { anticipate = false, ...options } = given;
  if (typeof anticipate !== 'boolean') throw invalidInput('anticipate must be true or false.');
  return { anticipate, options };
}

/** Exponents are secret unless they are marked, so a tree that has none yet is treated as if it had. */
function secrecyOf(products: readonly Product[]): Pick<Demand, 'secret' | 'needsMasks'> {
  const needsMasks = someTerm(products, ({ base }) => base.secret);
  const areVisible =
    someTerm(products, () => true) && !someTerm(products, ({ exponent }) => exponent.secret);
  if (!areVisible) return { secret: 'exponent', needsMasks };
  return { secret: needsMasks ? 'base' : 'none', needsMasks };
}
