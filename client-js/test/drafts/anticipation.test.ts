// The rules of a draft that computes while the voter chooses.

import { describe, expect, test, vi } from 'vitest';
import * as slices from '../../src/executors/slices.js';
import {
  type Client,
  createLocal,
  type Draft,
  groups,
  later,
  nonce,
  type SecretHandle,
  secret,
  visible,
} from '../../src/index.js';
import { executors, withExecutor } from '../support/executors.js';
import { draftsAsOracle } from '../support/formulas.js';
import { safeGroup as group } from '../support/groups.js';
import { leftovers, traceOf } from '../support/kernel-spy.js';
import { withMocks } from '../support/mock.js';
import { checks, failure, power, range } from '../support/oracle.js';
import { seedRandomness } from '../support/randomness.js';
import { pretendPrice, statisticsOf } from '../support/spies.js';

const { p, q, g } = group;
const [voterKey, mask] = [q - 9n, q - 77n];
const anticipate = true;

/** The powers of a Swiss Post ballot that need the vote, with ρ as the product of the choices. */
async function ballotOn(client: Client, selections = 4) {
  const choices = range(selections).map(() => later());
  const [k, b] = [secret(voterKey), secret(mask)];
  const rho = choices.reduce((product, choice) => product.times(choice), visible(1n));
  const tree = { codes: choices.map((x) => x.pow(k)), toK: rho.pow(k), toB: rho.pow(b) };
  const draft = await client.draft({ ...tree, early: visible(g).pow(nonce()) }, { anticipate });
  const pairs = (primes: bigint[]) => primes.map((prime, i) => [choices[i], prime] as const);
  return { draft, choices, pairs };
}

function expectBallot(values: object, primes: bigint[]) {
  const rho = primes.reduce((product, prime) => product * prime);
  expect(values).toMatchObject({
    codes: primes.map((prime) => power(prime, voterKey, p)),
    toK: power(rho, voterKey, p),
    toB: power(rho, mask, p),
  });
}

/** Ends every slice after one step, so that a test can act between any two. No clock has a say. */
function sliceFinely() {
  vi.spyOn(slices, 'runInSlices').mockImplementation(async (steps) => {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      await undefined;
    }
  });
}

async function pause(steps: number) {
  for (const _ of range(steps)) await undefined;
}

async function squaringsOf(action: () => Promise<unknown>) {
  const { steps } = await traceOf(action);
  const squarings = steps.map((step) => Number(/^square (\d+)/.exec(step)?.[1] ?? 0));
  return squarings.reduce((sum, count) => sum + count, 0);
}

/** How many times the kernel raises two bases side by side, to exponents of full length. */
async function passesOf(action: () => Promise<unknown>) {
  return Math.round((await squaringsOf(action)) / 255);
}

describe.each(executors)('on %s', (name) => {
  const allowed = checks.filter((check) => !name.startsWith('one') || typeof check === 'string');

  test.each(allowed)("any guesses give the oracle's results, with check %o", async (check) => {
    const { client } = await withExecutor(name);
    const seed = 10 * executors.indexOf(name) + checks.indexOf(check);
    await draftsAsOracle(client, group, { check, anticipate }, { runs: 3, steps: 8, seed });
  });
});

test("guesses and the vote may come between any two steps, and give the oracle's results", async () => {
  sliceFinely();
  const client = createLocal({ group });
  await draftsAsOracle(client, group, { anticipate }, { runs: 60, steps: 10, seed: 1 });
  for (let steps = 0; steps < 120; steps += 3) {
    const { draft, pairs } = await ballotOn(client, 2);
    draft.anticipate(pairs([2n, 3n]));
    await pause(steps);
    const idle = draft.anticipate(pairs([5n]));
    await (steps % 2 ? idle : pause(steps));
    expectBallot(await draft.complete(pairs([5n, steps % 4 ? 3n : 7n])), [5n, steps % 4 ? 3n : 7n]);
  }
});

describe('the servers', () => {
  test('see the same whatever is guessed, and if nothing is: the early job, with no mask', async () => {
    pretendPrice(1e-6);
    const views = [];
    for (const guesses of [[], [[2n, 3n, 5n, 7n]], [[1n, 1n, 1n, 1n], [p - 1n]]]) {
      const { client, mocks } = await withMocks();
      seedRandomness('view');
      const { draft, pairs } = await ballotOn(client);
      const view = () =>
        mocks.map(({ received, infoRequests }) => [infoRequests, received.map(({ body }) => body)]);
      const early = view();
      for (const primes of guesses) await draft.anticipate(pairs(primes));
      expectBallot(await draft.complete(pairs([2n, 3n, 5n, 7n])), [2n, 3n, 5n, 7n]);
      expect(view()).toEqual(early);
      expect(mocks[0].received.flatMap(({ bases }) => bases)).toEqual([1n, g]);
      views.push(early);
    }
    expect(views).toEqual([views[0], views[0], views[0]]);
  });

  test('complete for a device that would take over three seconds, whose guesses are only tested', async () => {
    const { client, first } = await withMocks();
    pretendPrice(5);
    const { draft, pairs } = await ballotOn(client);
    first.received = [];
    expect(() => draft.anticipate(pairs([0n]))).toThrow('is 0 modulo p');
    expect((await traceOf(() => draft.anticipate(pairs([2n, 3n, 5n, 7n])))).steps).toEqual([]);
    expect(first.received).toEqual([]);
    expectBallot(await draft.complete(pairs([2n, 3n, 5n, 7n])), [2n, 3n, 5n, 7n]);
    expect(first.received).toHaveLength(1);
  });

  test('are not there for createLocal, which uses its guesses however slow it is', async () => {
    pretendPrice(5);
    const { draft, pairs } = await ballotOn(createLocal({ group }));
    expect(await passesOf(() => draft.anticipate(pairs([2n, 3n, 5n, 7n])))).toBeGreaterThan(0);
  });
});

describe("the kernel's work", () => {
  test('is the same for all values, equal ones too, if the same handles change', async () => {
    sliceFinely();
    const traces = [];
    for (const [list, changed] of [
      [
        [2n, 3n, 5n, 7n],
        [11n, 13n],
      ],
      [
        [1n, 1n, 1n, 1n],
        [p - 1n, p - 1n],
      ],
      // Two choices swap their values, which leaves their product as it was.
      [
        [2n, 3n, 3n, 2n],
        [3n, 2n],
      ],
      // Each gets a value that is new, but the same modulo p.
      [
        [2n, 3n, 5n, 7n],
        [p + 2n, p + 3n],
      ],
    ]) {
      const { draft, pairs } = await ballotOn(createLocal({ group }));
      const trace = await traceOf(async () => {
        await draft.anticipate(pairs(list));
        await draft.anticipate(pairs(changed));
        await draft.complete(pairs([...changed, list[2], 17n]));
      });
      traces.push(trace.steps);
    }
    expect(traces[0].length).toBeGreaterThan(1000);
    for (const trace of traces) expect(trace).toEqual(traces[0]);
  });

  test('is one pass for a changed choice and ρ^b, and none for ρ^k or for a final guess', async () => {
    const { draft, pairs } = await ballotOn(createLocal({ group }), 7);
    const primes = [2n, 3n, 5n, 7n, 11n, 13n, 17n];
    // Seven codes and ρ^b.
    expect(await passesOf(() => draft.anticipate(pairs(primes)))).toBe(4);
    primes[0] = 19n;
    expect(await passesOf(() => draft.anticipate(pairs(primes)))).toBe(1);
    const { steps } = await traceOf(async () =>
      expectBallot(await draft.complete(pairs(primes)), primes),
    );
    expect(steps).toEqual([]);
  });

  test('starts on each power whose own values are there', async () => {
    const { draft, pairs } = await ballotOn(createLocal({ group }), 5);
    expect(await passesOf(() => draft.anticipate(pairs([2n, 3n, 5n, 7n])))).toBe(2);
    expect(await passesOf(() => draft.complete(pairs([2n, 3n, 5n, 7n, 11n])))).toBe(1);
  });

  test('on a value stops once that is replaced, and goes on if another is', async () => {
    sliceFinely();
    // In the small group, a whole pass is one step.
    const client = createLocal({ group: groups.modp2048 });
    async function passesIfReplacing(index: number) {
      const { draft, choices, pairs } = await ballotOn(client, 3);
      const squarings = await squaringsOf(async () => {
        draft.anticipate(pairs([2n, 3n, 5n]));
        for (let done = 0; done < 300; ) done += await squaringsOf(() => pause(1));
        await draft.anticipate([[choices[index], 7n]]);
      });
      return squarings / 2047;
    }
    // Two passes are needed. The first has the first two choices, and is under way.
    const [own, other] = [await passesIfReplacing(0), await passesIfReplacing(2)];
    expect([own > 2.1 && own < 2.9, other < 2.1]).toEqual([true, true]);
  });

  test('leaves nothing in its memory while the draft is idle, or after an aborted completion', async () => {
    const { draft, pairs } = await ballotOn(createLocal({ group }));
    await draft.anticipate(pairs([2n, 3n, 5n, 7n]));
    expect(leftovers()).toBe(0);
    sliceFinely();
    const idle = draft.anticipate(pairs([11n, 13n]));
    while (leftovers() === 0) await pause(1);
    vi.restoreAllMocks();
    const leaving = new AbortController();
    const completion = draft.complete(pairs([11n, 13n, 5n, 7n]), { signal: leaving.signal });
    leaving.abort('left');
    expect([await failure(completion), leftovers(), await idle]).toEqual(['left', 0, undefined]);
  });
});

describe('anticipate', () => {
  const local = createLocal({ group });
  const guessing = (draft: Draft<unknown>, values: unknown) => () =>
    draft.anticipate(values as never);

  test('throws at once without the option, and on a spent draft', async () => {
    const x = later();
    expect(guessing(await local.draft(x), [])).toThrow('{ anticipate: true }');
    const draft = await local.draft(x, { anticipate });
    function* values(): Generator<[SecretHandle, bigint]> {
      draft.complete([[x, 3n]]);
      yield [x, 5n];
    }
    expect(guessing(draft, values())).toThrow('spent');
    expect(guessing(draft, [])).toThrow('spent');
  });

  test('takes none of the guesses if it refuses one, and spends nothing', async () => {
    const { draft, choices, pairs } = await ballotOn(local);
    const trace = await traceOf(async () => {
      expect(guessing(draft, pairs([2n, p]))).toThrow('is 0 modulo p');
      expect(guessing(draft, [...pairs([2n]), [choices[0], 3n]])).toThrow('already');
      expect(guessing(draft, [[choices[0], 3]])).toThrow('must be a bigint');
      expect(await draft.anticipate([])).toBeUndefined();
    });
    expect([trace.steps, draft.spent]).toEqual([[], false]);
  });

  test('is no vote: complete still takes every value', async () => {
    const { draft, pairs } = await ballotOn(local);
    expect(await draft.anticipate(pairs([2n, 3n, 5n, 7n]))).toBeUndefined();
    expect((await failure(draft.complete(pairs([2n, 3n, 5n])))).message).toMatch('has no value');
    const { requests } = await statisticsOf((hooks) =>
      draft.complete(pairs([2n, 3n, 5n, 7n]), hooks),
    );
    expect(requests).toBe(0);
  });

  test('never rejects, and leaves an error to the completion', async () => {
    const x = later();
    const composite = createLocal({ group: { p: 1001n } });
    const draft = await composite.draft(visible(2n).over(x), { anticipate });
    await draft.anticipate([[x, 7n]]);
    expect((await failure(draft.complete([[x, 7n]]))).message).toMatch('inverse');
  });

  test('is an option of draft alone, and a boolean', async () => {
    for (const call of [
      () => local.draft(later(), { anticipate: 'yes' as never }),
      () => local.evaluate(visible(3n), { anticipate } as never),
    ]) {
      expect(await failure(call())).toMatchObject({
        code: 'INVALID_INPUT',
        message: expect.stringContaining('anticipate'),
      });
    }
  });
});
