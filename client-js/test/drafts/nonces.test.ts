// Nonces, and the refusal of a tree that comes back unchanged.

import { describe, expect, test } from 'vitest';
import { createLocal, type Formula, later, nonce, secret, visible } from '../../src/index.js';
import { safeGroup, toySafeGroup } from '../support/groups.js';
import { withMocks } from '../support/mock.js';
import { failure, power, range } from '../support/oracle.js';
import { looksUniform, seedRandomness } from '../support/randomness.js';

const { p, q } = safeGroup;
const g = visible(safeGroup.g);
const local = createLocal({ group: safeGroup });

describe('a nonce', () => {
  test('is one number within a call, and a new one for each draft and evaluate', async () => {
    const r = nonce();
    const tree = { ballot: [g.pow(r), r.pow(r)], r };
    const drafted = async () => (await local.draft(tree)).complete([]);
    const all = [
      await drafted(),
      await drafted(),
      await local.evaluate(tree),
      await local.evaluate(tree),
    ];
    for (const { ballot, r } of all)
      expect(ballot).toEqual([power(safeGroup.g, r, p), power(r, r, p)]);
    expect(new Set(all.map(({ r }) => r)).size).toBe(4);
  });

  test.each([
    { group: toySafeGroup, bits: undefined, largest: 10 },
    { group: { p: 23n }, bits: undefined, largest: 21 },
    { group: toySafeGroup, bits: 3, largest: 7 },
    { group: toySafeGroup, bits: 9, largest: 10 },
  ])('takes every value from 1 to $largest, with bits $bits', async ({ group, bits, largest }) => {
    seedRandomness('range');
    const values = await createLocal({ group }).evaluate(range(300).map(() => nonce({ bits })));
    expect(new Set(values)).toEqual(new Set(range(largest, 1)));
  });

  test('is uniform, and exponentBits does not shorten it', async () => {
    seedRandomness('uniform');
    const nonces = range(160).map(() => nonce());
    const tree = { nonces, powers: nonces.map((r) => g.pow(r)) };
    const values = await local.evaluate(tree, { exponentBits: 8 });
    expect(looksUniform(values.nonces, q)).toBe(true);
    expect(values.powers).toEqual(values.nonces.map((r) => power(safeGroup.g, r, p)));
  });

  test('is hidden from the servers, as an exponent and as a base', async () => {
    const { client, mocks } = await withMocks();
    const r = nonce();
    const [value] = await client.evaluate([r, g.pow(r), r.pow(visible(3n))], { check: 'none' });
    const sent = mocks.flatMap(({ received }) =>
      received.flatMap((each) => [...each.bases, ...each.exponents]),
    );
    expect([sent.length > 0, sent.includes(value)]).toEqual([true, false]);
  });

  test('is refused in a group that has none', async () => {
    expect((await failure(createLocal({ group: { p: 2n } }).evaluate(nonce()))).message).toMatch(
      'too small',
    );
  });
});

describe('a tree with nothing fresh in it', () => {
  const x = later();
  const vote = [[x, 3n]] as const;
  const stale = { code: 'INVALID_INPUT', message: expect.stringContaining('nonce()') };
  const cast = async (tree: Formula[]) => (await local.draft([x, ...tree])).complete(vote);

  test('is refused by the draft of any client, which sends nothing', async () => {
    const { client, first } = await withMocks();
    const tree = [g.pow(secret(5n)), g.pow(7n)];
    await cast(tree);
    expect(await failure(client.draft(tree))).toMatchObject(stale);
    expect(first.infoRequests).toBe(0);
  });

  test('is refused by the second of two drafts that were made beforehand, which stays unspent', async () => {
    const tree = x.pow(secret(5n));
    const [first, second] = [await local.draft(tree), await local.draft(tree)];
    function* values() {
      first.complete(vote);
      yield* vote;
    }
    expect(await failure(second.complete(values()))).toMatchObject(stale);
    expect([first.spent, second.spent]).toEqual([true, false]);
  });

  test('is refused after a completion that failed, but not after one that was refused', async () => {
    const tree = x.pow(secret(5n));
    const draft = await local.draft(tree);
    await failure(draft.complete([]));
    await failure(draft.complete(vote, { signal: AbortSignal.abort() }));
    await local.draft(tree);
    const leaving = new AbortController();
    const completion = draft.complete(vote, { signal: leaving.signal });
    leaving.abort();
    await failure(completion);
    expect(await failure(local.draft(tree))).toMatchObject(stale);
  });

  test.each([
    { name: 'a secret base', more: () => secret(9n).pow(visible(2n)) },
    { name: 'a secret that stands alone', more: () => secret(9n) },
    { name: 'a visible exponent', more: () => g.pow(visible(9n)) },
    { name: 'a later exponent', more: () => g.pow(later()) },
  ])('is not made fresh by $name', async ({ more }) => {
    const old = g.pow(secret(5n));
    await cast([old]);
    expect(await failure(local.draft([old, more()]))).toMatchObject(stale);
  });

  test('is none with a nonce, with a new secret exponent of any value, or with no secret exponent', async () => {
    const key = secret(5n);
    const [withNonce, withoutSecret] = [
      [g.pow(key), g.pow(nonce())],
      [g.pow(x), key.pow(visible(2n))],
    ];
    for (const tree of [
      withNonce,
      withNonce,
      [g.pow(key), g.pow(secret(5n))],
      withoutSecret,
      withoutSecret,
    ]) {
      expect((await cast(tree))[0]).toBe(3n);
    }
  });

  test('can still be evaluated, which uses up no handle', async () => {
    const tree = [g.pow(secret(2n))];
    await local.evaluate(tree);
    await cast(tree);
    expect(await local.evaluate(tree)).toEqual([16n]);
  });
});

test('a draft is spent in the step that accepts its values, and not by a signal that is already aborted', async () => {
  const x = later();
  const draft = await local.draft(x.pow(2n));
  expect(await failure(draft.complete([[x, 3n]], { signal: AbortSignal.abort('left') }))).toBe(
    'left',
  );
  expect(draft.spent).toBe(false);
  const completion = draft.complete([[x, 3n]]);
  expect([draft.spent, await completion]).toEqual([true, 9n]);
});
