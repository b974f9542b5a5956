// The rules of drafts.

import { inspect } from 'node:util';
import { describe, expect, expectTypeOf, test, vi } from 'vitest';
import { type Client, later, nonce, secret, visible } from '../../src/index.js';
import * as ahead from '../../src/protocols/ahead.js';
import { expectAlike, viewsOf } from '../support/enumeration.js';
import { executors, withExecutor } from '../support/executors.js';
import { draftsAsOracle } from '../support/formulas.js';
import { safeGroup, twoPrimeGroup } from '../support/groups.js';
import { type Mock, withMocks } from '../support/mock.js';
import { checks, failure, power, range } from '../support/oracle.js';
import { statisticsOf } from '../support/spies.js';

const { p, q, g } = safeGroup;
const h = p - g;
const taken = (mock: Mock) => mock.received.splice(0);

describe.each(executors)('on %s', (name) => {
  const allowed = checks.filter((check) => !name.startsWith('one') || typeof check === 'string');

  test.each(allowed)("a draft gives the oracle's results, with check %o", async (check) => {
    const { client } = await withExecutor(name);
    await draftsAsOracle(
      client,
      safeGroup,
      { check },
      { runs: 8, steps: 8, seed: executors.indexOf(name) },
    );
  });

  test('just one of two racing completions is taken', async () => {
    const { client } = await withExecutor(name);
    const x = later();
    const draft = await client.draft({ square: x.pow(2n) });
    const [first, second] = [draft.complete([[x, 3n]]), failure(draft.complete([[x, 5n]]))];
    expectTypeOf(await first).toEqualTypeOf<{ square: bigint }>();
    expect([await first, (await second).code]).toEqual([{ square: 9n }, 'INVALID_INPUT']);
    expect((await second).message).toMatch('new nonces');
  });

  test('evaluate refuses a later handle', async () => {
    const { client } = await withExecutor(name);
    for (const vote of [later(), later().pow(2n), visible(3n).pow(later())]) {
      expect(await failure(client.evaluate({ vote }))).toMatchObject({
        code: 'INVALID_INPUT',
        message: expect.stringContaining('tree.vote has a later() handle'),
      });
    }
  });
});

describe('a draft is spent', () => {
  const x = later();

  test('even if its completion fails or is aborted', async () => {
    const { client, first } = await withMocks();
    const drafts = [await client.draft(x.pow(2n)), await client.draft(x.pow(2n))];
    first.lie();
    expect((await failure(drafts[0].complete([[x, 3n]]))).code).toBe('CHECK_FAILED');
    const leaving = new AbortController();
    const completion = drafts[1].complete([[x, 3n]], { signal: leaving.signal });
    leaving.abort('left');
    expect(await failure(completion)).toBe('left');
    for (const draft of drafts)
      expect((await failure(draft.complete([[x, 3n]]))).message).toMatch('spent');
  });

  test('even by a completion from within the values of another', async () => {
    const { client } = await withMocks();
    const draft = await client.draft(x.pow(2n));
    let inner!: Promise<bigint>;
    function* values() {
      inner = draft.complete([[x, 5n]]);
      yield [x, 3n] as const;
    }
    expect((await failure(draft.complete(values()))).message).toMatch('spent');
    expect(await inner).toBe(25n);
  });

  test('by no values that are refused, and those send nothing', async () => {
    const { client, first } = await withMocks();
    const y = later({ bits: 40 });
    const draft = await client.draft({ vote: x.pow(y).times(x.pow(2n)) });
    taken(first);
    const hidden = 987_654_321n;
    const refused: [unknown, string, unknown?][] = [
      [undefined, 'an iterable'],
      [[x, hidden], 'must be [handle, value]'],
      [[[x, hidden]], 'tree.vote has no value'],
      [
        [
          [x, hidden],
          [y, 1n],
          [x, hidden],
        ],
        'already',
      ],
      [
        [
          [x, hidden],
          [y, 1n],
          [later(), 1n],
        ],
        'values[2][0] is not a later() handle of this draft',
      ],
      [[[secret(hidden), hidden]], 'not a later() handle'],
      [
        [
          [x, p * hidden],
          [y, 1n],
        ],
        'is 0 modulo p',
      ],
      [
        [
          [x, 3n],
          [y, -hidden << 40n],
        ],
        'longer than its bound of 40 bits',
      ],
      [
        [
          [x, Number(hidden)],
          [y, 1n],
        ],
        'values[0][1] must be a bigint',
      ],
      [
        [
          [x, 3n],
          [y, 1n],
        ],
        'check is not an option',
        { check: 'none' },
      ],
    ];
    for (const [values, cause, options] of refused) {
      const { code, message } = await failure(draft.complete(values as never, options as never));
      expect([code, message]).toEqual(['INVALID_INPUT', expect.stringContaining(cause)]);
      expect(message).not.toContain(`${hidden}`);
    }
    expect(taken(first)).toEqual([]);
    expect(
      await draft.complete(
        new Map([
          [x, 3n],
          [y, 1n],
        ]),
      ),
    ).toEqual({ vote: 27n });
  });
});

test('a draft shows no value', async () => {
  const { client } = await withMocks();
  const draft = await client.draft(
    later()
      .pow(q - 5n)
      .times(visible(g).pow(q - 7n)),
  );
  expect(inspect(draft, { depth: 9, showHidden: true }) + JSON.stringify(draft)).not.toMatch(
    /\d{9}/,
  );
});

describe.each(checks)('with check %o', (check) => {
  test('an early secret base under a late exponent is masked, as a later base is', async () => {
    const { client, mocks } = await withMocks();
    const [x, y] = [later(), later()];
    const draft = await client.draft([secret(3n).pow(y), x.pow(y), x.pow(7n)], { check });
    expect(
      await draft.complete([
        [x, 5n],
        [y, 2n],
      ]),
    ).toEqual([9n, 25n, 5n ** 7n]);
    const bases = new Set(mocks.flatMap(taken).flatMap((request) => request.bases));
    expect([bases.size, [...bases].filter((base) => base < 100n)]).toEqual([3, []]);
  });

  test('a correction is early exactly if its exponent is', async () => {
    const { client, first } = await withMocks();
    const [x, y] = [later(), later()];
    for (const [exponent, isLate] of [
      [secret(2n), false],
      [y, true],
    ] as const) {
      const draft = await client.draft([x.pow(exponent), visible(3n).pow(y)], { check });
      taken(first);
      await draft.complete([
        [x, 5n],
        [y, 2n],
      ]);
      expect(taken(first)[0].bases.includes(h)).toBe(isLate);
    }
  });
});

test('a verified draft takes one round, and its completion another, with fresh masks and shares', async () => {
  const { client, mocks } = await withMocks();
  const [xs, k] = [range(3).map(() => later()), nonce()];
  const tree = xs.map((x) => x.pow(k).times(visible(g).pow(k)));
  for (const _ of range(2)) {
    const early = await statisticsOf(async (hooks) => {
      const draft = await client.draft(tree, hooks);
      const late = await statisticsOf((again) =>
        draft.complete(
          xs.map((x) => [x, 3n]),
          again,
        ),
      );
      expect(late).toMatchObject({ requests: 2, roundTrips: 1 });
    });
    expect(early).toMatchObject({ requests: 2, roundTrips: 1 });
  }
  const shares = mocks.flatMap(({ received }) => received.flatMap(({ exponents }) => exponents));
  const masked = mocks[0].received.flatMap(({ bases }) => bases).filter((x) => x !== g && x !== h);
  expect([new Set(shares).size, new Set(masked).size]).toEqual([shares.length, 6]);
});

test('a cheap late part sends nothing and needs no masks, by its bounds alone', async () => {
  const { client, first } = await withMocks();
  const [factor, bit, long] = [later(), later({ bits: 1 }), later()];
  const pad = visible(5n).pow(7n);
  const draft = await client.draft([
    pad.times(factor),
    pad.over(factor),
    pad.times(visible(g).pow(bit)),
    factor.pow(bit),
  ]);
  expect(taken(first).flatMap(({ bases }) => bases)).toEqual([5n]);
  const values = await draft.complete([
    [factor, 3n],
    [bit, 1n],
  ]);
  expect(values).toEqual([5n ** 7n * 3n, (5n ** 7n * power(3n, -1n, p)) % p, 5n ** 7n * g, 3n]);
  expect(taken(first)).toEqual([]);

  const costly = await client.draft(visible(g).pow(long));
  // With nothing to ask yet, it opens the way.
  expect(taken(first).map(({ exponents }) => exponents)).toEqual([[], [], [], []]);
  await costly.complete([[long, 1n]]);
  expect(taken(first)).toHaveLength(1);
});

test('a later base needs baseInSubgroup where any secret base does', async () => {
  const { client } = await withMocks({ group: twoPrimeGroup });
  expect((await failure(client.draft(later().pow(2n)))).message).toMatch('baseInSubgroup');
});

test('a draft that got no masks stays local, though the servers are back', async () => {
  const { client, first } = await withMocks({ fallback: 'local' });
  const x = later();
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() - 30_000);
  first.beBusy();
  const draft = await client.draft(x.pow(3n));
  clock.mockRestore();
  first.respond = (_, answer) => answer();
  taken(first);
  expect([await draft.complete([[x, 5n]]), taken(first)]).toEqual([125n, []]);
});

describe("in a toy group, each server's view of both phases is the same for all secrets", () => {
  const [x, y] = [later(), later()];
  const shapes = {
    'a later base': (_: bigint, exponent: bigint) => [x.pow(exponent), y],
    'an early secret base under a later exponent': (base: bigint) => [secret(base).pow(y), x],
    'both later': () => [x.pow(y)],
  };
  const safe = { p: 7n, q: 3n, g: 2n };

  test.each(Object.keys(shapes) as (keyof typeof shapes)[])('%s', async (shape) => {
    // Every power in a toy group is cheaper than a round trip.
    vi.spyOn(ahead, 'isCheap').mockReturnValue(false);
    const views = [];
    for (const [base, exponent] of [
      [1n, 0n],
      [6n, -3n],
      [2n, 1n],
    ]) {
      async function vote(client: Client) {
        const draft = await client.draft(shapes[shape](base, exponent), { check: 'none' });
        const value = shape === 'a later base' ? 1n : exponent;
        const [result] = await draft.complete([
          [x, base],
          [y, value],
        ]);
        expect(result).toBe(power(base, exponent, safe.p));
      }
      views.push(await viewsOf({ group: safe, count: 2 }, [[0], [1]], vote));
    }
    expectAlike(views);
  });
});
