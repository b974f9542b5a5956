// A server can time the client. So a whole call must do the same work for every value of a secret.
// These tests count, through the public client; arithmetic/secrets.test.ts looks at the engine.

import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  integerPadding,
  multiplySecrets,
  reduceSecret,
  weightedSum,
} from '../src/core/secret-integers.js';
import { runAtOnce } from '../src/core/steps.js';
import {
  type CallOptions,
  type Client,
  createLocal,
  secret,
  type Tree,
  toBytes,
  visible,
} from '../src/index.js';
import { tallyOf } from './support/bigint-spy.js';
import { safeGroup, smallFactorGroup } from './support/groups.js';
import { traceOf } from './support/kernel-spy.js';
import { problem, withMocks } from './support/mock.js';
import { bits, call, checks, oracle, range, routes } from './support/oracle.js';
import { seedRandomness } from './support/randomness.js';

const { p, q } = safeGroup;
const repeat = (value: bigint, count: number): bigint[] => new Array(count).fill(value);
const sample = (least: bigint, most: bigint, count: number) =>
  fc.sample(fc.noBias(fc.bigInt(least, most)), count);

/** Lists of 0, 1, -1 and random numbers below the bound. */
const exponentLists = (count: number, bound: bigint) => [
  ...[0n, 1n, -1n].map((value) => repeat(value, count)),
  sample(1n - bound, bound - 1n, count),
];

test('padding gives all integers one length, and leaves their weighted sum right', () => {
  const [weights, secrets] = [range(5, 7), [0n, 1n, -1n, 255n, -255n]];
  expect(secrets.map((secret) => bits(secret + integerPadding(8)))).toEqual([10, 10, 10, 10, 10]);
  expect(runAtOnce(weightedSum(weights, 4, secrets, 8)).value).toBe(8n - 9n + 2550n - 2805n);
  for (const x of secrets) {
    expect(secrets.map((y) => multiplySecrets(x, 8, y, 9))).toEqual(secrets.map((y) => x * y));
    expect(reduceSecret(x, 8, 22n)).toBe((x + 264n) % 22n);
  }
});

/** Makes every secret of this length that the client draws equal to the value. */
function drawAlways(value: bigint, length = 1) {
  const pattern = toBytes(value, length);
  vi.spyOn(crypto, 'getRandomValues').mockImplementation((array) => {
    const bytes = array as Uint8Array;
    bytes.set(bytes.map((_, i) => pattern[i % length]));
    return array;
  });
}

/**
 * Sets the client's own secrets for a version of a call: masks, shares and positions are 0 in the
 * first. Verification's weights may steer once the answers are in, so there they stay the same.
 */
function drawFor(version: number, check: CallOptions['check']) {
  if (check === 'verify') seedRandomness('the same weights');
  else if (version === 0) drawAlways(0n);
  else seedRandomness(`${version}`);
}

describe.each(['wasm', 'bigint'] as const)('under %s', (arithmetic) => {
  /** On the kernel, a local call's every step and address. Else, how many steps of each kind. */
  async function workOf(action: () => Promise<unknown>, isLocal: boolean): Promise<object> {
    if (arithmetic === 'bigint') return tallyOf(action);
    const { steps } = await traceOf(action);
    if (isLocal) return { steps: steps.join() };
    // Which server answers first decides the order, and with it the addresses.
    return {
      steps: steps
        .map((step) => step.split(' ', 2).join())
        .sort()
        .join(),
    };
  }

  function expectAlike(works: object[]) {
    expect(Object.values(works[0]).join()).not.toBe('');
    expect(new Set(works.map((work) => JSON.stringify(work))).size).toBe(1);
  }

  const localClients: Record<string, () => Promise<Client>> = {
    createLocal: async () => createLocal({ group: safeGroup, arithmetic }),
    'the fallback': async () => {
      const { client, first } = await withMocks({ fallback: 'local', arithmetic });
      first.respond = (response) => problem(response, 503, '', { 'retry-after': 3600 });
      // It remembers the outage. How far a call gets while it waits would depend on the machine.
      await client.prepare();
      return client;
    },
  };
  const outsourcing = async () => (await withMocks({ arithmetic })).client;

  describe.each(routes)('a whole %s call', (route) => {
    /** One call for each of the secrets 0, 1, -1 and random, with the same public operands. */
    async function expectUniform(
      clientOf: () => Promise<Client>,
      options: CallOptions,
      { terms = 3, group = safeGroup, zeroBase = false } = {},
    ) {
      const randomBases = sample(2n, group.p - 2n, terms);
      const exponentsOf = exponentLists(terms, group.q);
      // A client refuses the base 0, so 2 stands for the shortest after 1.
      const basesOf = [zeroBase ? 0n : 2n, 1n, -1n].map((value) => repeat(value, terms));
      const publicExponents = exponentsOf[3].map((y) => (zeroBase && y < 0n ? -y : y));
      const works: object[] = [];
      for (const i of [0, 1, 2, 3]) {
        const bases = options.secret === 'exponent' ? randomBases : (basesOf[i] ?? randomBases);
        const exponents = options.secret === 'base' ? publicExponents : exponentsOf[i];
        const expected = oracle({ route, modulus: group.p, bases, exponents });
        const client = await clientOf();
        // Masks are verified whatever the check is.
        const isLocal = options.check === undefined;
        drawFor(i, !isLocal && options.secret === 'both' ? 'verify' : options.check);
        const run = async () =>
          expect(await call(client, route, bases, exponents, options)).toEqual(expected);
        works.push(await workOf(run, isLocal));
      }
      expectAlike(works);
    }

    describe.each(['exponent', 'base', 'both'] as const)('with secret %s, is uniform', (secret) => {
      test.each(Object.keys(localClients))('in %s', async (name) => {
        for (const terms of [1, 24]) await expectUniform(localClients[name], { secret }, { terms });
      });

      test('in createLocal, for a base of 0 too', () =>
        expectUniform(localClients.createLocal, { secret }, { zeroBase: true }));

      test.each(checks)('when outsourced with check %o', (check) =>
        expectUniform(outsourcing, { secret, check }),
      );
    });

    test('is uniform where the masks are computed locally', async () => {
      const group = smallFactorGroup;
      const clientOf = async () => (await withMocks({ group, arithmetic })).client;
      const options = { secret: 'both', check: 'none', baseInSubgroup: true } as const;
      await expectUniform(clientOf, options, { group });
    });
  });

  describe('a whole evaluate call is uniform', () => {
    /** It has a comb, products, a secret base with many terms, and a widely shared exponent. */
    function ballotOf(x: bigint, y: bigint) {
      const [vote, k] = [secret(x), secret(y)];
      const phi = visible(5n).pow(y).times(vote);
      const codes = range(16, 7).map((key) => visible(key).pow(k));
      const short = visible(3n).pow(secret(y % 256n, { bits: 8 }));
      return [
        phi,
        phi.pow(k).times(short),
        codes,
        range(6).map(() => [vote.pow(y), visible(3n).pow(y)]),
      ];
    }

    async function expectUniform(clientOf: () => Promise<Client>, check?: CallOptions['check']) {
      const works: object[] = [];
      for (const [i, [y]] of exponentLists(1, q).entries()) {
        const tree = ballotOf([2n, 1n, -1n, ...sample(2n, p - 2n, 1)][i], y);
        const client = await clientOf();
        // Masks are verified whatever the check is.
        drawFor(i, check && 'verify');
        works.push(await workOf(() => client.evaluate(tree, { check }), check === undefined));
      }
      expectAlike(works);
    }

    test.each(Object.keys(localClients))('in %s', (name) => expectUniform(localClients[name]));

    test.each(checks)('when outsourced with check %o', (check) =>
      expectUniform(outsourcing, check),
    );
  });

  test.each(Object.keys(localClients))('a pool from %s is uniform', async (name) => {
    for (const size of [1, 24]) {
      const works: object[] = [];
      for (const exponent of [0n, 1n, q - 1n, ...sample(2n, q - 2n, 1)]) {
        const client = await localClients[name]();
        drawAlways(exponent, 32);
        const fill = async () => {
          const pool = await client.precompute([3n, 5n], size);
          expect(pool.take().exponent).toBe(exponent);
        };
        works.push(await workOf(fill, true));
      }
      expectAlike(works);
    }
  });
});

describe('createLocal', () => {
  const workFor = async (tree: Tree, local = createLocal({ group: safeGroup })) =>
    (await traceOf(() => local.evaluate(tree))).multiplications;

  test('keeps a table for a visible base, but none for a secret one', async () => {
    const workAfter = async (earlier: bigint, handle: typeof visible | typeof secret) => {
      const local = createLocal({ group: safeGroup });
      const base = handle(earlier);
      await local.evaluate(range(40).map((y) => base.pow(y)));
      return workFor(handle(3n).pow(1n), local);
    };
    expect(await workAfter(3n, visible)).toBeLessThan((await workAfter(5n, visible)) / 3);
    expect(await workAfter(3n, secret)).toBe(await workAfter(5n, secret));
  });

  test('shares the squarings within an output', async () => {
    const powers = range(16, 2).map((x) => visible(x).pow(1n));
    const product = powers.reduce((left, right) => left.times(right));
    expect(await workFor(product)).toBeLessThan((await workFor(powers)) / 2);
  });

  test('blinds the inversion of a secret, and of nothing else', async () => {
    const local = createLocal({ group: safeGroup });
    const draws = seedRandomness('inverse');
    await local.batchExp([3n], [-1n], { secret: 'none' });
    expect(draws).toHaveBeenCalledTimes(0);
    await local.batchExp([3n], [-1n], { secret: 'base' });
    expect(draws).toHaveBeenCalled();
  });
});
