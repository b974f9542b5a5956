// An engine may compile a kernel wrongly once it is hot. Here kernels pass their first test, and go
// wrong later.

import { beforeEach, describe, expect, test, vi } from 'vitest';
import { secretBase, unsignedSecret, visibleBase } from '../../src/core/job.js';
import { runAtOnce } from '../../src/core/steps.js';
import type { ClientOptions, Statistics } from '../../src/index.js';
import { safeGroup as group } from '../support/groups.js';
import { withMocks } from '../support/mock.js';
import { failure, oracle, power, range } from '../support/oracle.js';
import { type Library, libraryWatchedBy, type Operation, operations } from './copies.js';
import { compute, jobsOf, randomSecrets, resultsOf, signedSecret, term, times } from './jobs.js';

const { p, q } = group;

// Watching a kernel slows it down. This hides that, and makes every run take the same steps.
beforeEach(() => void vi.spyOn(performance, 'now').mockReturnValue(0));

/** Wrong bits from one operation, or a trap in any. */
type Fault = Operation | 'trap';
const faults: Fault[] = [...operations, 'trap'];

/** A library with two kernels that have started well. `healthy` counts down their steps. */
function withFault(fault: Fault, { lane = 0, kernels = [0, 1] } = {}) {
  const state = { healthy: Infinity, steps: 0 };
  const library = libraryWatchedBy(({ kernel, operation, spoil }) => {
    if (state.steps++ < state.healthy || !kernels.includes(kernel)) return;
    if (fault === 'trap') throw new WebAssembly.RuntimeError('unreachable');
    if (operation === fault) spoil(lane);
  });
  // The plain build serves no modulus as long as this, so both kernels are started and tried.
  new library.LocalEngine((1n << 8000n) + 1n);
  state.steps = 0;
  const failAfter = (steps: number) => {
    state.healthy = state.steps + steps;
  };
  return { library, state, failAfter };
}

const bases = range(3, 5).map((x) => p / x);
const exponents = [q / 3n, -q / 5n, 1n];
const powers = oracle({ route: 'batch', modulus: p, bases, exponents });
const many = range(24, 1).map((divisor) => q / divisor);
const manyPowers = oracle({ route: 'fixed-base', modulus: p, bases: [3n], exponents: many });
const ballot = [(power(3n, q / 7n, p) * 11n) % p, power(11n, q / 9n, p), power(13n, q / 9n, p)];

/**
 * Calls of each kind. The servers are honest, so a wrong number in a request shows as a wrong result
 * where nothing is checked, and as a failed check elsewhere. Gives the last call's arithmetic.
 */
async function expectSessionRight(
  { createClient, createLocal, ...formulas }: Library,
  servers: string[],
) {
  const { later, secret, visible } = formulas;
  const onServerFault = vi.fn();
  const client = createClient({ servers, group, onServerFault });
  const local = createLocal({ group });
  let last!: Statistics;
  const onStatistics = (statistics: Statistics) => {
    last = statistics;
  };

  expect(await local.fixedBaseExp(3n, many, { secret: 'exponent' })).toEqual(manyPowers);
  for (const check of ['none', 'verify'] as const) {
    expect(await client.batchExp(bases, exponents, { secret: 'base', check })).toEqual(powers);
  }
  await client.prepare({ masks: 2 });
  expect(await client.batchExp(bases, exponents, { secret: 'both', check: 'none' })).toEqual(
    powers,
  );
  const [vote, key] = [later(), secret(q / 9n)];
  const tree = [
    visible(3n)
      .pow(q / 7n)
      .times(vote),
    vote.pow(key),
    secret(13n).pow(key),
  ];
  expect(await (await client.draft(tree)).complete([[vote, 11n]])).toEqual(ballot);
  // This one would use the comb that the first call has earned.
  const options = { secret: 'exponent', onStatistics } as const;
  expect(await local.fixedBaseExp(3n, many.slice(0, 2), options)).toEqual(manyPowers.slice(0, 2));
  expect(onServerFault).not.toHaveBeenCalled();
  return last.arithmetic;
}

describe.each(faults)('with a fault in %s', (fault) => {
  test('that begins at any moment, results and requests stay right, and nobody is named', async () => {
    const { servers } = await withMocks();
    const healthy = withFault(fault);
    expect(await expectSessionRight(healthy.library, servers)).toBe('wasm-fma');
    // The moments differ from fault to fault.
    for (const [index, fraction] of [0, 0.25, 0.5, 0.7].entries()) {
      const { library, failAfter } = withFault(fault, { lane: index % 2 });
      failAfter((fraction + faults.indexOf(fault) / 32) * healthy.state.steps);
      await expectSessionRight(library, servers);
      expect(new library.LocalEngine(p).arithmetic).toBe('bigint');
    }
  });

  test.each([0, 1])('in lane %i, even a computation without that operation retires it', (lane) => {
    const { library, failAfter } = withFault(fault, { lane });
    const engine = new library.LocalEngine(p);
    failAfter(0);
    expect(runAtOnce(engine.open().multiply([[2n, 3n]]))).toEqual([6n]);
    expect(engine.arithmetic).toBe('bigint');
  });
});

describe('a kernel that goes wrong', () => {
  const jobs = jobsOf(randomSecrets(1));

  test('gives way to the next kernel, in every engine of the page', () => {
    const { library, failAfter } = withFault('square', { kernels: [0] });
    const engines = [new library.LocalEngine(p), new library.LocalEngine(p, 'wasm')];
    const paused = engines[1].open().compute(jobs['a comb']);
    times(2, () => expect(paused.next().done).toBe(false));
    failAfter(0);
    expect(compute(engines[0], jobs['a ballot'])).toEqual(resultsOf(jobs['a ballot'], p));
    // What it has done so far is not trusted either, though the fault is gone.
    failAfter(Infinity);
    expect(runAtOnce(paused)).toEqual(resultsOf(jobs['a comb'], p));
    expect(engines.map(({ arithmetic }) => arithmetic)).toEqual(['wasm', 'wasm']);
  });

  test('is not believed that a base has no inverse', () => {
    // Most wrong numbers have none modulo this.
    const modulus = 3n * 5n * 7n * 11n * 13n * 17n * 19n * 23n * p;
    const job = [[term(secretBase(2n), signedSecret(-1n, 8))]];
    for (let healthy = 0; healthy < 20; healthy++) {
      const { library, failAfter } = withFault('multiply');
      const engine = new library.LocalEngine(modulus);
      failAfter(healthy);
      expect(compute(engine, job)).toEqual([(modulus + 1n) / 2n]);
    }
  });

  test('leaves no comb behind from a call that was abandoned before the check', () => {
    const base = visibleBase(3n);
    const job = many.map((y) => [term(base, unsignedSecret(y, 255))]);
    const pauses = [...new (withFault('square').library.LocalEngine)(p).open().compute(job)].length;
    const { library, failAfter } = withFault('square');
    const engine = new library.LocalEngine(p);
    const abandoned = engine.open();
    const steps = abandoned.compute(job);
    failAfter(0);
    times(pauses - 1, () => steps.next());
    abandoned.close();
    failAfter(Infinity);
    expect([compute(engine, job), engine.arithmetic]).toEqual([manyPowers, 'wasm-fma']);
  });

  test('neither rejects a good group nor gives a wrong verdict on a member', () => {
    for (const healthy of [0, 100, 1000]) {
      const { library, failAfter } = withFault('square');
      failAfter(healthy);
      expect(library.isMember(library.groups.electionGuard2, library.groups.electionGuard2.g)).toBe(
        true,
      );
      const other = withFault('square');
      other.failAfter(healthy);
      expect(other.library.defineGroup(group)).toEqual(group);
    }
  });

  test('in the search for a liar, names the liar alone', async () => {
    const { servers, second } = await withMocks();
    second.lie();
    const liarOf = async ({ createClient }: Library) =>
      (
        await failure(
          createClient({ servers, group }).batchExp(bases, many.slice(0, 3), {
            secret: 'exponent',
          }),
        )
      ).server;
    const healthy = withFault('multiply');
    healthy.library.defineGroup(group);
    healthy.state.steps = 0;
    expect(await liarOf(healthy.library)).toBe(second.url);
    for (const fraction of [0, 0.2, 0.4, 0.6, 0.8]) {
      const { library, failAfter } = withFault('multiply');
      library.defineGroup(group);
      failAfter(fraction * healthy.state.steps);
      expect(await liarOf(library)).toBe(second.url);
    }
  });

  test.each([
    ['multiply', 'gave a wrong answer'],
    ['trap', 'has trapped'],
  ] as const)(
    "by a fault in %s is an error under 'wasm', and no server's",
    async (fault, cause) => {
      const { servers } = await withMocks();
      const { library, failAfter } = withFault(fault);
      const onServerFault = vi.fn();
      const options: ClientOptions = { servers, group, arithmetic: 'wasm', onServerFault };
      const clients = [
        library.createLocal({ group, arithmetic: 'wasm' }),
        library.createClient(options),
        library.createClient({ ...options, fallback: 'local' }),
      ];
      failAfter(0);
      for (const client of clients) {
        const error = await failure(client.batchExp(bases, exponents, { secret: 'exponent' }));
        expect(error).toBeInstanceOf(library.TwinexpError);
        expect(error).toMatchObject({ code: 'INVALID_CONFIG', server: undefined });
        expect(error.message).toMatch(cause);
      }
      expect(onServerFault).not.toHaveBeenCalled();
    },
  );

  test("does not swallow an exception of the caller's", () => {
    const { library, failAfter } = withFault('square');
    const calculator = new library.LocalEngine(p).open();
    failAfter(0);
    const report = vi.fn().mockImplementationOnce(() => expect.fail('enough'));
    expect(() => runAtOnce(calculator.compute(jobs['a comb'], report))).toThrow('enough');
  });
});
