// The rules of `evaluate`, as they show in its requests.

import { describe, expect, test } from 'vitest';
import {
  type EvaluateOptions,
  type Group,
  groups,
  later,
  secret,
  type Tree,
  visible,
} from '../../src/index.js';
import { safeGroup, smallFactorGroup, twoPrimeGroup } from '../support/groups.js';
import { traceOf } from '../support/kernel-spy.js';
import { type Received, withMocks } from '../support/mock.js';
import { bits, checks, failure, power, range } from '../support/oracle.js';
import { looksUniform, seedRandomness } from '../support/randomness.js';

const { p, q, g } = safeGroup;
const unchecked = { check: 'none' } as const;
const reduce = (value: bigint, modulus = p - 1n) => ((value % modulus) + modulus) % modulus;
const shapeOf = ({ bases, outputs, body }: Received) => ({ bases, outputs, bytes: body.length });

/** The call's last request to the first server, with what both servers' shares add up to. */
async function sent(tree: Tree, options: EvaluateOptions = unchecked, group: Group = safeGroup) {
  const { client, mocks } = await withMocks({ group });
  await client.evaluate(tree, { baseInSubgroup: true, ...options });
  expect(mocks[0].on('evaluate')).toHaveLength(mocks[0].received.length);
  const [first, second] = mocks.map(({ received }) => received.at(-1)!);
  expect(shapeOf(second)).toEqual(shapeOf(first));
  const sums = first.exponents.map((share, i) => share + second.exponents[i]);
  return { ...first, outputs: first.outputs!, sums };
}

describe('the shape', () => {
  test('numbers operands by first use, not by creation', async () => {
    const [z, y, five, three] = [secret(7n), secret(6n), visible(5n), visible(3n)];
    const { bases, sums, outputs } = await sent([three.pow(y), five.pow(z)]);
    expect([bases, sums.map((sum) => reduce(sum)), outputs]).toEqual([
      [3n, 5n],
      [6n, 7n],
      [[[0, 0]], [[1, 1]]],
    ]);
  });

  test('tells secrets apart by handle and never by value, and sends an exponent of 0', async () => {
    const [x, y] = [secret(3n), secret(0n)];
    const tree = [
      x.pow(y),
      x.pow(secret(0n)),
      secret(3n).pow(y),
      visible(3n).pow(0n),
      visible(p + 3n).pow(0n),
    ];
    const { bases, outputs } = await sent(tree);
    expect(outputs.map(([term]) => term.join())).toEqual(['0,0', '0,2', '2,0', '3,5', '3,6']);
    expect(new Set(bases).size).toBe(4);
  });

  test('keeps secrets of one bit apart, though they have only two values', async () => {
    const bit = (value: bigint) => secret(value, { bits: 1 });
    const { outputs } = await sent([0n, 1n, 0n, 1n].map((vote) => visible(g).pow(bit(vote))));
    expect(outputs.map(([[, exponent]]) => exponent)).toEqual([0, 1, 2, 3]);
  });

  test.each(checks)('and every size are the same for any secrets, with check %o', async (check) => {
    const shapeFor = async (x: bigint, y: bigint) => {
      const phi = visible(g).pow(y).times(secret(x));
      const { outputs, body } = await sent([phi, phi.pow(secret(y >> 250n, { bits: 9 }))], {
        check,
      });
      return { outputs, bytes: body.length };
    };
    expect(await shapeFor(1n, 0n)).toEqual(await shapeFor(p - 1n, -q));
  });
});

describe('flattening', () => {
  test('gives each pair of handles one exponent, whose bound is the sum of theirs', async () => {
    seedRandomness('pairs');
    const [y, k] = [secret(5n, { bits: 10 }), secret(-7n, { bits: 20 })];
    const many = range(20).map(() =>
      visible(3n)
        .pow(secret(1n, { bits: 10 }))
        .pow(k),
    );
    const { sums, exponents } = await sent([
      visible(3n).pow(y).pow(k),
      visible(5n).pow(k).pow(y),
      ...many,
    ]);
    expect(sums).toEqual([-35n, ...many.map(() => -7n)]);
    expect(Math.max(...exponents.map(bits))).toBe(10 + 20 + 128);
  });

  test('reduces modulo p-1 where the bound passes the length of p, whatever the value', async () => {
    const { p, g } = twoPrimeGroup;
    const long = (y: bigint) => secret(y, { bits: 200 });
    const { bases, sums } = await sent(
      visible(p - g)
        .pow(long(-2n))
        .pow(long(1n)),
      { check: 'verify' },
      twoPrimeGroup,
    );
    // Half of p-1-2. Unreduced it would be half of -2, and modulo q half of q-2.
    expect([bases, reduce(sums[0], p - 1n)]).toEqual([[p - g], (p - 3n) / 2n]);
  });

  test('adds the exponents of one base, by value if it is visible and else by handle', async () => {
    const [x, twin, y] = [secret(7n), secret(7n), secret(4n)];
    const { outputs, sums } = await sent([
      visible(3n)
        .pow(y)
        .over(visible(p + 3n).pow(4n)),
      x
        .pow(y)
        .times(twin.pow(2n))
        .times(x.pow(visible(1n))),
    ]);
    // The sum 0 is sent, and the last term is the masks' correction.
    expect(outputs.map((terms) => terms.join(' '))).toEqual(['0,0', '1,1 2,2 3,3']);
    expect(sums.slice(0, 3).map((sum) => reduce(sum))).toEqual([0n, 5n, 2n]);
  });

  test('bounds a sum of n exponents by the largest bound plus log2 n, and hides it if any is secret', async () => {
    seedRandomness('sums');
    const sum = () =>
      [2, 9, 2, 2].reduce(
        (product, bits) => product.times(visible(3n).pow(secret(3n, { bits }))),
        visible(3n).pow(visible(1n)),
      );
    const { exponents, sums } = await sent(range(20).map(sum), unchecked, groups.modp1024);
    expect([Math.max(...exponents.map(bits)), new Set(sums)]).toEqual([
      9 + 3 + 128,
      new Set([13n]),
    ]);
  });

  test('keeps early and late exponents apart, and makes one base of later ones with one exponent', async () => {
    const { client, first } = await withMocks();
    const [x, z, y] = [later(), later(), later()];
    const tree = [
      visible(3n).pow(y).times(visible(3n).pow(2n)),
      x.times(z).pow(2n),
      z.times(x).pow(3n),
    ];
    const draft = await client.draft(tree, unchecked);
    expect(first.received.splice(0).at(-1)!.bases).toEqual([3n, p - g]);
    const values = await draft.complete([
      [x, 5n],
      [z, 7n],
      [y, 1n],
    ]);
    expect([values, first.received[0].outputs!.join(' ')]).toEqual([
      [27n, 35n ** 2n, 35n ** 3n],
      '0,0 1,1 1,2',
    ]);
  });

  test('sends no bare factor, and merges the visible bases of one exponent', async () => {
    const product = visible(3n).times(visible(5n)).pow(2n).times(visible(7n)).times(secret(11n));
    expect(await sent([secret(13n), product])).toMatchObject({ bases: [15n], outputs: [[[0, 0]]] });
  });
});

describe('masking', () => {
  test('masks a handle once, and gives each output one correction of its own', async () => {
    const [x, other, y] = [secret(3n), secret(5n), secret(7n)];
    const { bases, outputs } = await sent([
      x.pow(y),
      x.pow(y),
      x.times(other).pow(y),
      visible(9n).pow(y),
    ]);
    expect(outputs.map((terms) => terms.join(' '))).toEqual([
      '0,0 1,1',
      '0,0 1,2',
      '0,0 2,0 1,3',
      '3,0',
    ]);
    expect([bases[1], bases.filter((base) => base < 100n)]).toEqual([p - g, [9n]]);
  });

  test('makes a base uniform in all of 1..p-1 for a safe prime', async () => {
    seedRandomness('bases');
    const y = secret(1n, { bits: 1 });
    const { bases } = await sent(range(160).map(() => secret(g).pow(y)));
    const masked = bases.filter((base) => base !== p - g);
    expect([masked.length, looksUniform(masked, p)]).toEqual([160, true]);
    expect(new Set(masked.map((w) => power(w, q, p)))).toEqual(new Set([1n, p - 1n]));
  });

  test('needs baseInSubgroup in any other group, though not for a bare factor', async () => {
    const { client } = await withMocks({ group: twoPrimeGroup, fallback: 'local' });
    expect((await failure(client.evaluate(secret(3n).pow(2n)))).message).toMatch('baseInSubgroup');
    expect(await client.evaluate(secret(3n).times(visible(3n).pow(2n)))).toBe(27n);
  });
});

describe('a split is modulo q', () => {
  const group = twoPrimeGroup;
  const key = power(group.g, 5n, group.p);
  /** The first share is negative if the split is over the integers. */
  const isModuloQ = (share: bigint) => share >= 0n && share < group.q;
  const powersOf = (base: bigint, count: number) => range(count).map((y) => visible(base).pow(y));

  test('for an exponent of g alone, and not if any other base has it too', async () => {
    const [y, z] = [secret(1n), secret(1n)];
    const tree = [
      visible(group.g).pow(y),
      visible(group.g).pow(z),
      visible(3n).pow(z),
      visible(group.g).pow(z),
    ];
    expect((await sent(tree, unchecked, group)).exponents.map(isModuloQ)).toEqual([true, false]);
  });

  test.each([
    { base: key, count: 16, expected: true },
    { base: key, count: 15, expected: false },
    { base: group.p - key, count: 16, expected: false },
  ])(
    'for a base with many terms that passes the test: $count, $expected',
    async ({ base, count, expected }) => {
      const { exponents } = await sent(powersOf(base, count), unchecked, group);
      expect(new Set(exponents.map(isModuloQ))).toEqual(new Set([expected]));
    },
  );

  test('after one test for each base, and none where q is about as long as p', async () => {
    const [short, long] = [await withMocks({ group }), await withMocks()];
    const work: number[] = [];
    for (const { client } of [short, short, long, long]) {
      work.push(
        (await traceOf(() => client.evaluate(powersOf(key, 16), unchecked))).multiplications,
      );
    }
    expect([work[0] > work[1], work[2] === work[3]]).toEqual([true, true]);
  });

  test('never for a masked base, even one of order q with many terms', async () => {
    const x = secret(key);
    const { outputs, exponents } = await sent(
      range(16).map((y) => x.pow(y)),
      unchecked,
      group,
    );
    const splits = outputs.map((terms) => terms.map(([, e]) => isModuloQ(exponents[e])).join());
    expect(new Set(splits)).toEqual(new Set(['false,true']));
  });

  test('never for a masked base that happens to be g', async () => {
    const toy = { p: 31n, q: 5n, g: 2n };
    const { bases, outputs, exponents } = await sent(
      range(200).map(() => secret(2n).pow(3n)),
      unchecked,
      toy,
    );
    expect(outputs.some(([[b, e]]) => bases[b] === toy.g && exponents[e] >= toy.q)).toBe(true);
  });
});

describe('verification', () => {
  const verified = { check: 'verify', exponentBits: 2 } as const;

  test('halves each exponent once, and adds one output over the distinct bases', async () => {
    const [y, z] = [secret(3n), secret(-3n)];
    const { outputs, sums } = await sent(
      [visible(3n).pow(y), visible(5n).pow(y), visible(3n).pow(z)],
      verified,
    );
    expect(outputs.map((terms) => terms.join(' '))).toEqual(['0,0', '1,0', '0,1', '0,2 1,3']);
    expect(sums.slice(0, 2)).toEqual([1n, -2n]);
  });

  test('draws a weight of 64 bits for each output', async () => {
    seedRandomness('weights');
    const { sums } = await sent(
      range(160, 5).map((x) => visible(x).pow(2n)),
      verified,
    );
    const weights = sums.slice(160);
    expect([new Set(weights).size, looksUniform(weights, 1n << 64n)]).toEqual([160, true]);
  });

  test('splits afresh, with the largest bound, plus 64, plus log2 of the terms', async () => {
    seedRandomness('afresh');
    const tree = range(20, 5).flatMap((x) =>
      [2, 9, 2, 2, 2].map((bits) => visible(x).pow(secret(3n, { bits }))),
    );
    const { exponents } = await sent(tree, verified, groups.modp1024);
    expect(Math.max(...exponents.slice(100).map(bits))).toBe(9 + 64 + 3 + 128);
  });

  test('keeps the terms of a widely shared exponent out of R, and sends nothing in their place', async () => {
    const y = secret(3n);
    const bases = range(17, 5);
    const request = await sent(
      [...bases.map((x) => visible(x).pow(y)), visible(5n).pow(2n)],
      verified,
    );
    expect([request.bases, request.exponents.length, request.outputs.at(-1)]).toEqual([
      bases,
      3,
      [[0, 2]],
    ]);
  });

  test('sends all of R where that is less work', async () => {
    const exponents = range(3).map((y) => secret(y));
    const { outputs } = await sent(
      range(17, 5).map((x) => exponents.map((y) => visible(x).pow(y))),
      verified,
    );
    expect(outputs.at(-1)).toHaveLength(17);
  });

  describe.each([3, 40])('of %i outputs', (count) => {
    const y = secret(q - 2n);
    const tree = [...range(count, 5).map((x) => visible(x).pow(y)), secret(3n).pow(-5n)];
    const expected = [...range(count, 5).map((x) => power(x, q - 2n, p)), power(3n, -5n, p)];
    const times = (factor: bigint) => (z: bigint) => (z * factor) % p;

    async function outcomeOf(
      liar: number,
      alter: (results: bigint[], request: Received) => bigint[],
    ) {
      const { client, mocks } = await withMocks({ fallback: 'local' });
      await client.prepare({ masks: 1 });
      mocks[liar].alter = alter;
      return client.evaluate(tree).catch(({ code, server }) => [code, server === mocks[liar].url]);
    }

    test.each([0, -2, -1])('catches a lie in result %i, and names the liar', async (index) => {
      const alter = (results: bigint[]) => results.with(index, times(2n)(results.at(index)!));
      expect(await outcomeOf(index & 1, alter)).toEqual(['CHECK_FAILED', true]);
    });

    test('catches two errors that cancel in a plain product', async () => {
      const alter = ([a, b, ...rest]: bigint[]) => [times(2n)(a), times((p + 1n) / 2n)(b), ...rest];
      expect(await outcomeOf(1, alter)).toEqual(['CHECK_FAILED', true]);
    });

    test('catches a server that adds 1 to its share of one exponent', async () => {
      const alter = (results: bigint[], { bases, outputs }: Received) =>
        results.map((z, j) =>
          outputs![j].reduce((value, [b, e]) => (e === 0 ? times(bases[b])(value) : value), z),
        );
      expect(await outcomeOf(0, alter)).toEqual(['CHECK_FAILED', true]);
    });

    test('is not harmed by flipped signs, whatever the weights', async () => {
      seedRandomness('signs');
      const flip = (results: bigint[]) => results.map((z, i) => (i % 3 ? z : p - z));
      for (const _ of range(4)) expect(await outcomeOf(0, flip)).toEqual(expected);
    });
  });

  test('is refused where it is unsound', async () => {
    const { client } = await withMocks({ group: smallFactorGroup });
    expect((await failure(client.evaluate(visible(3n).pow(2n)))).message).toMatch('challenges');
  });
});

describe('challenges', () => {
  const y = secret(9n);
  const tree = [
    visible(3n).pow(y),
    secret(5n).pow(y),
    visible(7n).pow(y).times(visible(3n).pow(2n)),
  ];

  test('are whole versions with the same bases, cut alike, each with fresh shares of 0', async () => {
    const { client, mocks } = await withMocks();
    await client.prepare({ masks: 1 });
    for (const mock of mocks) mock.received = [];
    await client.evaluate(tree, { check: { challenges: 3 } });
    const [first, second] = mocks.map(({ received }) => received);
    expect(first.map(shapeOf)).toEqual(new Array(4).fill(shapeOf(first[0])));
    expect(new Set(first.flatMap(({ exponents }) => exponents)).size).toBe(4 * 3);
    const isZero = (a: Received, b: Received) =>
      a.exponents.every((share, i) => reduce(share + b.exponents[i]) === 0n);
    expect(first.filter((a) => second.some((b) => isZero(a, b)))).toHaveLength(3);
  });

  test('repeat a share from part to part just as the real version does', async () => {
    const { client, first } = await withMocks();
    first.limit({ items: 1 });
    await client.evaluate(
      range(3, 5).map((x) => visible(x).pow(y)),
      { check: { challenges: 3 } },
    );
    const shares = first.received.map(({ exponents }) => exponents[0]);
    expect(
      [...new Set(shares)].map((share) => shares.filter((each) => each === share).length),
    ).toEqual([3, 3, 3, 3]);
  });

  test.each([0, -1])('must give 1 for every output: %i', async (index) => {
    const { client, second } = await withMocks({ group: smallFactorGroup });
    second.alter = (results) => results.with(index, 2n);
    const error = await failure(
      client.evaluate(tree, { check: { challenges: 1 }, baseInSubgroup: true }),
    );
    expect([error.code, error.server]).toEqual(['CHECK_FAILED', second.url]);
  });
});
