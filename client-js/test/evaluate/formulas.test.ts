// Handles, trees and bad input, alike for a client and for createLocal.

import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { describe, expect, expectTypeOf, test } from 'vitest';
import { type Client, createLocal, later, secret, visible } from '../../src/index.js';
import { safeGroup as group } from '../support/groups.js';
import { withMocks } from '../support/mock.js';
import { failure, power, range } from '../support/oracle.js';

const { p, q } = group;
const three = visible(3n);
const hidden = 987654321n;

describe('a handle', () => {
  test('is frozen, and shows no value in a log or in JSON', () => {
    for (const handle of [
      secret(hidden),
      visible(hidden),
      three.pow(hidden).times(secret(hidden)),
    ]) {
      const texts = [
        inspect(handle, { showHidden: true, depth: 9 }),
        JSON.stringify(handle),
        `${handle}`,
      ];
      expect([Object.isFrozen(handle), /\d{4}/.test(texts.join())]).toEqual([true, false]);
    }
  });

  test.each([
    { make: () => three.times(hidden as never), cause: 'A factor must be visible(x)' },
    { make: () => three.times({ ...three }), cause: 'or a clone' },
    { make: () => three.times(new Proxy(three, {})), cause: "a store's proxy" },
    { make: () => three.pow(new Proxy(secret(hidden), {})), cause: "a store's proxy" },
    { make: () => three.over(hidden as never), cause: 'A divisor must be' },
    { make: () => [hidden].map(secret as never), cause: 'map passes an index' },
    { make: () => three.pow(secret(hidden).pow(2n) as never), cause: 'An exponent must be' },
    { make: () => three.pow(987654321 as never), cause: 'An exponent must be' },
    { make: () => secret('987654321' as never), cause: 'must be a bigint' },
    { make: () => visible(secret(hidden) as never), cause: 'must be a bigint' },
    { make: () => secret(hidden, { bits: 0 }), cause: 'bits must be' },
    { make: () => secret(hidden, 256 as never), cause: 'must be an object' },
    { make: () => secret(hidden, { length: 8 } as never), cause: 'length is not an option' },
  ])('is refused at once: $cause', ({ make, cause }) => {
    expect(make).toThrow(cause);
    expect(make).not.toThrow('987654321');
  });
});

describe.each(['outsourced', 'local'])('evaluate, %s,', (kind) => {
  async function start() {
    const { client, mocks } = await withMocks();
    const contacts = () => mocks[0].infoRequests + mocks[1].infoRequests;
    return { client: (kind === 'local' ? createLocal({ group }) : client) as Client, contacts };
  }

  test('gives back the same tree, and types it', async () => {
    const { client } = await start();
    const nine = three.pow(2n);
    const values = await client.evaluate({
      nine,
      pair: [nine, { deep: three }],
      list: [nine].map((x) => x),
      none: [],
    });
    expect(values).toEqual({ nine: 9n, pair: [9n, { deep: 3n }], list: [9n], none: [] });
    expectTypeOf(values.pair).toEqualTypeOf<[bigint, { deep: bigint }]>();
    expectTypeOf(values.list).toEqualTypeOf<bigint[]>();
    expect((await client.evaluate(nine)) + 1n).toBe(10n);
  });

  test('takes objects of another frame, and keys such as __proto__', async () => {
    const { client } = await start();
    const tree = runInNewContext('({ ["__proto__"]: [three] })', { three });
    expect(Object.entries(await client.evaluate(tree))).toEqual([['__proto__', [3n]]]);
  });

  test('reads the tree at once', async () => {
    const { client } = await start();
    const tree = [three.pow(2n)];
    const values = client.evaluate(tree);
    tree.push(three);
    expect(await values).toEqual([9n]);
  });

  test('needs no server for a tree with no power', async () => {
    const { client, contacts } = await start();
    expect(await client.evaluate([{}, secret(-2n).times(three)])).toEqual([{}, p - 6n]);
    expect(contacts()).toBe(0);
  });

  test('gives the value of a handle that stands alone, unchanged, and sends nothing', async () => {
    const { client, contacts } = await start();
    const values = [0n, -5n, p + 1n];
    const handles = values.flatMap((value) => [secret(value, { bits: 1 }), visible(value)]);
    const expected = values.flatMap((value) => [value, value]);
    expect(await client.evaluate(handles)).toEqual(expected);
    const votes = values.map((value) => [later(), value] as const);
    for (const anticipate of [false, true]) {
      const draft = await client.draft([handles, votes.map(([handle]) => handle)], { anticipate });
      expect(await draft.complete(votes)).toEqual([expected, values]);
    }
    expect(contacts()).toBe(0);
  });

  test('takes a product of 30,000 factors', async () => {
    const { client } = await start();
    const product = range(30_000).reduce((formula) => formula.times(three), three);
    expect(await client.evaluate(product.pow(-1n))).toBe(power(3n, -30_001n, p));
  });

  const circular: unknown[] = [];
  circular.push(circular);
  const doubled = range(80).reduce((formula) => formula.times(formula), three);
  test.each([
    { tree: hidden, cause: 'tree must be visible(x)' },
    { tree: { codes: [three, hidden] }, cause: 'tree.codes[1] must be visible(x)' },
    { tree: new Array(1), cause: 'tree[0] must be' },
    { tree: { map: new Map() }, cause: 'tree.map must be' },
    { tree: circular, cause: 'contains itself' },
    { tree: doubled, cause: 'once it is written out' },
    { tree: [secret(p).pow(1n)], cause: 'A base or factor of tree[0] is 0 modulo p' },
    { tree: three.times(visible(0n)), cause: 'is 0 modulo p' },
    { tree: { a: three.pow(-(1n << 255n)) }, cause: 'of tree.a is longer than its bound of 255' },
    { tree: three.pow(secret(hidden, { bits: 29 })), cause: 'its bound of 29' },
    { tree: three.pow(hidden), options: { exponentBits: 8 }, cause: 'its bound of 8' },
    { tree: three, options: { secret: 'none' }, cause: 'secret is not an option' },
    { tree: three, options: { exponentbits: 8 }, cause: 'exponentbits is not an option' },
    { tree: three, options: { signal: {} }, cause: 'AbortSignal' },
  ])('refuses bad input before anything is sent: $cause', async ({ tree, options, cause }) => {
    const { client, contacts } = await start();
    const error = await failure(client.evaluate(tree as never, options as never));
    expect([error.code, error.message]).toEqual(['INVALID_INPUT', expect.stringContaining(cause)]);
    expect([error.message.includes('987654321'), contacts()]).toEqual([false, 0]);
  });

  test('counts progress in formulas, once for all rounds', async () => {
    const { client } = await start();
    const progress: number[][] = [];
    const tree = range(20, 2).map((x) => secret(x).pow(q - x));
    await client.evaluate(tree, { onProgress: (...report) => progress.push(report) });
    const done = progress.map(([each]) => each);
    expect(done).toEqual([...new Set(done)].sort((a, b) => a - b));
    expect([done.length > 2, progress.at(-1)]).toEqual([true, [20, 20]]);
  });

  test.each([{ masks: -1 }, { masks: '3' }, { mask: 3 }])(
    'refuses to prepare %o',
    async (options) => {
      const { client } = await start();
      expect((await failure(client.prepare(options as never))).code).toBe('INVALID_INPUT');
    },
  );
});

test('createLocal reduces no exponent for a modulus that is not prime', async () => {
  const formula = visible(2n).pow(1000n).pow(999n);
  expect(await createLocal({ group: { p: 1001n } }).evaluate(formula)).toBe(
    power(2n, 999_000n, 1001n),
  );
});
