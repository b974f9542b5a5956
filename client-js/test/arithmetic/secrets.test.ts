// A server can time the client, so the engine must take the same steps for every value of a secret,
// and leave none behind. These tests count; `npm run bench -- secrets` has the times.

import { describe, expect, test, vi } from 'vitest';
import { BigIntArithmetic } from '../../src/arithmetic/bigint.js';
import * as euclid from '../../src/arithmetic/euclid.js';
import {
  type Product,
  secretBase,
  unsignedSecret,
  visibleBase,
  visibleExponent,
} from '../../src/core/job.js';
import { runAtOnce } from '../../src/core/steps.js';
import { groups } from '../../src/groups/named.js';
import { LocalEngine } from '../../src/local/engine.js';
import { tallyOf } from '../support/bigint-spy.js';
import { safeGroup } from '../support/groups.js';
import { leftovers, memories, traceOf } from '../support/kernel-spy.js';
import { range } from '../support/oracle.js';
import { seedRandomness } from '../support/randomness.js';
import {
  call,
  compute,
  jobsOf,
  randomSecrets,
  type Secrets,
  signedSecret,
  term,
  times,
} from './jobs.js';

const { p } = safeGroup;
const always = (base: bigint, exponent: bigint): Secrets => ({
  base: () => base,
  exponent: () => exponent,
});
const versions = [
  always(1n, 0n),
  always(2n, 1n),
  always(p - 1n, -1n),
  randomSecrets(1),
  randomSecrets(2),
].map(jobsOf);
const names = Object.keys(versions[0]);
const newEngine = () => new LocalEngine(p, 'wasm');
// A kernel tests itself when it starts, which is no part of any trace here.
newEngine();

describe('the kernel gets the same steps and addresses for all secrets', () => {
  async function expectAlike(actions: (() => unknown)[]) {
    const traces = [];
    for (const action of actions) traces.push(await traceOf(action));
    expect(traces[0].multiplications).toBeGreaterThan(0);
    expect(new Set(traces.map(({ steps }) => steps.join())).size).toBe(1);
  }

  test.each(names)('%s', (name) =>
    expectAlike(versions.map((jobs) => () => compute(newEngine(), jobs[name]))),
  );

  test('a kept comb', () =>
    expectAlike(
      versions.map((jobs) => {
        const engine = newEngine();
        compute(engine, jobs['a comb']);
        return () => compute(engine, jobs['a comb'].slice(0, 3));
      }),
    ));

  test('rows', () =>
    expectAlike(
      [0n, 1n, p - 5n].map(
        (x) => () =>
          call(newEngine(), (calculator) => calculator.multiply([[x, x], [x], [x, 7n, x]])),
      ),
    ));

  test('and the spy does tell visible exponents apart', async () => {
    const stepsFor = async (y: bigint) => {
      const job = [5n, 6n].map((x) => [term(secretBase(x), visibleExponent(p - x * y))]);
      return (await traceOf(() => compute(newEngine(), job))).steps.join();
    };
    expect(await stepsFor(1n)).not.toBe(await stepsFor(2n));
  });
});

describe('BigInt does the same multiplications, on operands of one length', () => {
  test.each(names)('%s', async (name) => {
    const tallies: object[] = [];
    for (const jobs of versions)
      tallies.push(await tallyOf(() => compute(new LocalEngine(p, 'bigint'), jobs[name])));
    expect(Object.keys(tallies[0])).toEqual(['10 by 10 words']);
    expect(tallies).toEqual(tallies.map(() => tallies[0]));
  });

  test('also from a comb that a call without secrets has earned', async () => {
    const engine = new LocalEngine(p, 'bigint');
    compute(
      engine,
      range(50).map((y) => [term(visibleBase(3n), visibleExponent(p - y))]),
    );
    const tally = await tallyOf(() =>
      compute(engine, [[term(visibleBase(3n), signedSecret(1n, 256))]]),
    );
    expect(Object.keys(tally)).toEqual(['10 by 10 words']);
  });

  test('for a modulus of any length', async () => {
    const moduli = range(140, 1).flatMap((n) => [1n << n, 3n << n, (2n << n) - 1n]);
    for (const modulus of [1n, ...moduli, ...Object.values(groups).map((group) => group.p)]) {
      const tally = await tallyOf(() => {
        const lanes = new BigIntArithmetic(modulus).open(true);
        const [register] = lanes.newBank(1);
        for (const value of [0n, modulus - 1n]) {
          lanes.load(register, [value]);
          lanes.square(register, 2);
        }
      });
      expect(Object.values(tally)).toEqual([4]);
    }
  });
});

describe('BigInt, for secrets,', () => {
  function openWatched() {
    const lanes = new BigIntArithmetic(p).open(true);
    const inner = lanes as unknown as { cells: bigint[] };
    const { cells } = inner;
    const reads: string[] = [];
    inner.cells = new Proxy(cells, {
      get(_, key) {
        if (/^\d+$/.test(String(key))) reads.push(String(key));
        return Reflect.get(cells, key);
      },
    });
    return { lanes, cells, reads };
  }

  test('reads every entry of a table, in one order', () => {
    const { lanes, reads } = openWatched();
    const [[target], bank, table] = [lanes.newBank(1), lanes.newBank(4), lanes.newTable(6)];
    for (const digit of [0, 1, 2, 3]) {
      lanes.select(target, bank, 4, [digit]);
      lanes.scan(target, table, 2, 4, [digit]);
      expect(reads.splice(0).map(Number)).toEqual([...bank, ...times(4, (i) => table + 2 + i)]);
    }
  });

  test('never multiplies the same number twice, though all are 1', () => {
    const { lanes, cells } = openWatched();
    const [one, product] = lanes.newBank(2);
    lanes.setOne(one);
    lanes.load(product, [1n]);
    const forms = times(100, (round) => {
      if (round % 2) lanes.square(product, 1);
      else lanes.multiply(product, product, one);
      return cells[product];
    });
    expect([new Set(forms).size, lanes.read(product, 1)]).toEqual([100, [1n]]);
  });
});

describe.each(['wasm', 'bigint'] as const)('under %s', (choice) => {
  /** What Euclid's algorithm is given for 1/x modulo 23, under each of the 22 masks. */
  function inverted(base: (x: bigint) => Product) {
    const spy = vi.spyOn(euclid, 'inverseVarTime');
    return [1n, 22n, 5n].map((x) => {
      spy.mockClear();
      for (let draw = 0; draw < 22; draw++) {
        vi.spyOn(crypto, 'getRandomValues').mockImplementation((array) =>
          (array as Uint8Array<ArrayBuffer>).fill(draw),
        );
        compute(new LocalEngine(23n, choice), [base(x)]);
      }
      return new Set(spy.mock.calls.map(([value]) => value)).size;
    });
  }

  test("Euclid's algorithm gets a uniform number, whatever the secret base or sign", () => {
    expect(inverted((x) => [term(secretBase(x), visibleExponent(-1n))])).toEqual([22, 22, 22]);
    expect(inverted((x) => [term(visibleBase(5n), signedSecret(x - 5n, 5))])).toEqual([22, 22, 22]);
  });

  test('a public job needs no randomness, and a public sign no inversion', () => {
    const [draws, inversions] = [seedRandomness('none'), vi.spyOn(euclid, 'inverseVarTime')];
    const engine = new LocalEngine(p, choice);
    compute(engine, [
      [term(secretBase(3n), unsignedSecret(5n, 8)), term(secretBase(3n), visibleExponent(5n))],
    ]);
    expect(inversions).toHaveBeenCalledTimes(0);
    compute(engine, [[term(visibleBase(3n), visibleExponent(-5n))]]);
    expect([draws.mock.calls.length, inversions.mock.calls.length]).toEqual([0, 1]);
  });
});

describe('combs are kept', () => {
  const powersOf = (base: typeof visibleBase, x: bigint, count: number) => {
    const shared = base(x);
    return times(count, () => [term(shared, unsignedSecret(1n, 255))]);
  };
  const workOf = async (engine: LocalEngine, job: Product[]) =>
    (await traceOf(() => compute(engine, job))).multiplications;
  const workAfter = (earlier: Product[], job: Product[]) => {
    const engine = newEngine();
    compute(engine, earlier);
    return workOf(engine, job);
  };

  test('for a visible base, and never for or from a secret one', async () => {
    const [visible, secret] = [powersOf(visibleBase, 3n, 1), powersOf(secretBase, 3n, 1)];
    const cold = await workAfter([], visible);
    expect(await workAfter(powersOf(visibleBase, 3n, 40), visible)).toBeLessThan(cold / 3);
    expect(await workAfter(powersOf(secretBase, 3n, 40), secret)).toBe(cold);
    expect(await workAfter(powersOf(secretBase, 3n, 40), visible)).toBe(cold);
    expect(await workAfter(powersOf(visibleBase, 3n, 40), secret)).toBe(cold);
  });

  test('once a base that comes one exponent at a time has earned one, which a batch does not evict', async () => {
    const [engine, job] = [newEngine(), powersOf(visibleBase, 3n, 1)];
    const cold = await workOf(engine, job);
    for (let round = 0; round < 20; round++) compute(engine, job);
    compute(
      engine,
      range(100, 4).flatMap((x) => powersOf(visibleBase, x, 1)),
    );
    expect(await workOf(engine, job)).toBeLessThan(cold / 3);
  });

  test('but not by an estimate', async () => {
    const [engine, job] = [newEngine(), powersOf(visibleBase, 3n, 1)];
    for (let round = 0; round < 20; round++) call(engine, (calculator) => calculator.estimate(job));
    expect(await workOf(engine, job)).toBe(await workAfter([], job));
  });
});

describe("nothing is left in the kernel's memory", () => {
  const jobs = versions[3];

  test.each(names)('after %s, even before the calculator is closed', (name) => {
    runAtOnce(newEngine().open().compute(jobs[name]));
    expect(leftovers()).toBe(0);
  });

  test('after a failure, its own or that of whoever hears its progress', () => {
    const calculator = newEngine().open();
    const job = [...jobs['a comb'], [term(secretBase(0n), visibleExponent(-1n))]];
    expect(() => runAtOnce(calculator.compute(job))).toThrow('no inverse');
    expect(leftovers()).toBe(0);
    expect(() =>
      runAtOnce(calculator.compute(jobs['a comb'], () => expect.fail('enough'))),
    ).toThrow('enough');
    expect(leftovers()).toBe(0);
  });

  test('after steps are abandoned, at whichever pause', () => {
    const job = jobs['a ballot'];
    const pauses = [...newEngine().open().compute(job)].length;
    const held = times(pauses, (count) => {
      const calculator = newEngine().open();
      for (const steps of [calculator.compute(job), calculator.compute(job)])
        times(count + 1, () => steps.next());
      const before = leftovers();
      calculator.close();
      expect(leftovers()).toBe(0);
      return before;
    });
    expect(held.filter((blocks) => blocks > 1).length).toBeGreaterThan(5);
  });
});

describe('memory', () => {
  const size = () => memories().reduce((sum, { buffer }) => sum + buffer.byteLength, 0);

  test('is flat over 10,000 calls, on 2,000 engines that are dropped', () => {
    const job = times(4, (y) => [term(visibleBase(3n), unsignedSecret(BigInt(y), 32))]);
    const long = [[term(secretBase(3n), unsignedSecret(1n, 1000))]];
    const fiveCalls = () => {
      const engine = newEngine();
      times(4, () => compute(engine, job));
      const abandoned = engine.open();
      abandoned.compute(long).next();
      abandoned.close();
    };
    fiveCalls();
    const before = size();
    times(2000, fiveCalls);
    expect([size(), leftovers()]).toEqual([before, 0]);
  });

  test('is given back after a very large job, once no call is open', () => {
    const modulus = groups.modp4096.p;
    const engine = new LocalEngine(modulus, 'wasm');
    const [small, large] = [engine.open(), engine.open()];
    const waiting = small.compute([[term(secretBase(2n), unsignedSecret(100n, 1000))]]);
    waiting.next();
    const steps = large.compute([
      times(120_000, () => term(secretBase(3n), unsignedSecret(1n, 1))),
    ]);
    const newest = () => memories().at(-1)!.buffer.byteLength >> 20;
    while (newest() < 64) expect(steps.next().done).toBe(false);
    large.close();
    expect(newest()).toBeGreaterThan(64);
    expect(runAtOnce(waiting)).toEqual([1n << 100n]);
    expect([newest(), compute(engine, [[term(secretBase(2n), visibleExponent(5n))]])]).toEqual([
      0,
      [32n],
    ]);
  });
});
