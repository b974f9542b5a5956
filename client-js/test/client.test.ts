import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createLocal } from '../src/index.js';
import { twoPrimeGroup as group } from './support/groups.js';
import { withMocks } from './support/mock.js';
import { failure, power, range } from './support/oracle.js';
import { looksUniform, seedRandomness } from './support/randomness.js';

const { p, q, g } = group;

describe('bad input is refused with its cause, and nothing is sent', () => {
  const secret = 'exponent';
  test.each([
    { given: [[3n], [5n]], cause: 'secret is required' },
    { given: [[3n], [5n], { secret: 'exponents' }], cause: 'secret is required' },
    { given: [[3n], [5n], { secret, check: true }], cause: 'check must be' },
    { given: [[3n], [5n], { secret, check: null }], cause: 'check must be' },
    { given: [[3n], [5n], { secret, check: { challenges: 0 } }], cause: 'check must be' },
    { given: [[3n], [5n], { secret, check: { challenges: 1.5 } }], cause: 'check must be' },
    { given: [[3n], [5n], { secret, exponentBits: 0 }], cause: 'exponentBits must be' },
    { given: [[3n], [5n], { secret, exponentBits: '8' }], cause: 'exponentBits must be' },
    { given: [[3n], [5n], { secret, signal: {} }], cause: 'AbortSignal' },
    { given: [[3n], [5n], { secret, onProgress: 1 }], cause: 'must be functions' },
    { given: [3n, [5n], { secret }], cause: 'bases must be an array' },
    { given: [[3n, 4n], [5n], { secret }], cause: 'the same length' },
    { given: [[3n, 4], [5n, 6n], { secret }], cause: 'bases[1] must be a bigint' },
    { given: [[3n], ['987654321'], { secret }], cause: 'exponents[0] must be a bigint' },
    { given: [[3n], new Array(1), { secret }], cause: 'exponents[0] must be a bigint' },
  ])('$cause', async ({ given, cause }) => {
    const { client, first } = await withMocks({ fallback: 'local' });
    const error = await failure(Reflect.apply(client.batchExp, client, given));
    expect([error.code, error.message]).toEqual(['INVALID_INPUT', expect.stringContaining(cause)]);
    expect([error.message.includes('987654321'), first.infoRequests]).toEqual([false, 0]);
  });
});

test('a caller may reuse its arrays at once, and run calls side by side', async () => {
  const { client } = await withMocks();
  const exponents = [0n];
  const calls = range(6).map((exponent) => {
    exponents[0] = exponent;
    return client.fixedBaseExp(3n, exponents, { secret: 'exponent' });
  });
  expect((await Promise.all(calls)).flat()).toEqual([1n, 3n, 9n, 27n, 81n, 243n]);
});

describe.each(['outsourced', 'local'])('precompute, %s', (kind) => {
  const clientOf = async () =>
    kind === 'local' ? createLocal({ group }) : (await withMocks({ group })).client;
  const key = power(g, 12_345n, p);

  test('gives each entry once, with uniform exponents, and then throws', async () => {
    seedRandomness('pool');
    const pool = await (await clientOf()).precompute([g, key], 160);
    expect([pool.size, inspect(pool, { depth: 9 })]).toEqual([
      160,
      expect.not.stringMatching(/\d{9}/),
    ]);
    const entries = range(160).map(() => pool.take());
    for (const { exponent, powers } of entries) {
      expect(powers).toEqual([power(g, exponent, p), power(key, exponent, p)]);
    }
    const exponents = entries.map(({ exponent }) => exponent);
    expect([new Set(exponents).size, looksUniform(exponents, q), pool.size]).toEqual([
      160,
      true,
      0,
    ]);
    expect(() => pool.take()).toThrow('The pool is empty');
  });

  test('draws short exponents on request', async () => {
    const pool = await (await clientOf()).precompute([g], 100, { exponentBits: 2 });
    expect(new Set(range(100).map(() => pool.take().exponent))).toEqual(new Set(range(4)));
  });

  test('refuses bad input, and takes a count of 0', async () => {
    const client = await clientOf();
    expect((await failure(client.precompute([], 1))).code).toBe('INVALID_INPUT');
    expect((await failure(client.precompute([g], -1))).code).toBe('INVALID_INPUT');
    expect((await client.precompute([g], 0)).size).toBe(0);
  });
});

describe('precompute', () => {
  test('takes one request to each server for any number of bases, and is verified', async () => {
    const { client, mocks, second } = await withMocks({ group });
    const bases = range(101, 3);
    const { exponent, powers } = (await client.precompute(bases, 3)).take();
    expect(powers).toEqual(bases.map((base) => power(base, exponent, p)));
    expect(mocks.map(({ received }) => received.map(({ route }) => route))).toEqual([
      ['evaluate'],
      ['evaluate'],
    ]);

    second.alter = (results) => results.with(200, 2n);
    expect((await failure(client.precompute(bases, 3))).code).toBe('CHECK_FAILED');
  });

  test('is checked by challenges', async () => {
    const { client, second } = await withMocks({ group });
    second.lie();
    const error = await failure(client.precompute([3n, 5n], 2, { check: { challenges: 1 } }));
    expect([error.code, error.server]).toEqual(['CHECK_FAILED', second.url]);
  });
});
