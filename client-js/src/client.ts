// The one client. Each method reads its arguments into a job, and hands that to an executor.

import { invalidConfig, invalidInput } from './core/errors.js';
import { formulasOf, gridOf, someTerm } from './core/job.js';
import { secureRandom } from './core/random.js';
import { resumable } from './core/steps.js';
import type { CallOptions, Local, LocalOptions } from './core/types.js';
import { Call } from './executors/call.js';
import type { Executor } from './executors/executor.js';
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

export interface Parts extends Context, Pick<Setting, 'isPrime'> {
  readonly executor: Executor;
  readonly engine: LocalEngine;
  readonly deadlineMs?: number | undefined;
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

  async function runList(read: () => List, options?: Partial<CallOptions>): Promise<bigint[]> {
    const list = read();
    const { secret, bits, hooks, ...wishes } = readListOptions(options, parts);
    executor.admit({ ...wishes, secret, needsMasks: secret === 'both' });
    return Call.perform(parts, hooks, list.length, async (call) => {
      const job = await call.run('blindingMs', list.jobFor({ p, secret, bits, isLenient }));
      return executor.run(job, wishes, call);
    });
  }

  return {
    batchExp: (bases, exponents, options) => runList(() => batchList(bases, exponents), options),
    productExp: async (bases, exponents, options) =>
      (await runList(() => productList(bases, exponents), options))[0],
    fixedBaseExp: (base, exponents, options) =>
      runList(() => fixedBaseList(base, exponents), options),

    async evaluate(tree, options) {
      const { bits, hooks, ...wishes } = readFormulaOptions(options, parts);
      const { leaves, rebuild } = readTree(tree);
      return Call.perform(parts, hooks, leaves.length, async (call) => {
        const operands = new Operands({ p, defaultBits: bits, isPrime });
        const { powers, bare } = await call.run(
          'blindingMs',
          flatten(leaves, operands, call.calculator),
        );
        const needsMasks = someTerm(powers, ({ base }) => base.secret);
        executor.admit({ ...wishes, secret: 'exponent', needsMasks });
        const results = await executor.run(formulasOf(powers), wishes, call);
        return rebuild(await call.run('checkingMs', timesFactors(results, bare, call.calculator)));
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
