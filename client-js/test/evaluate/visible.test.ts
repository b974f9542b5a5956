// Visible exponents and quotients, as they show in the requests.

import { describe, expect, test } from 'vitest';
import { groups, secret, visible } from '../../src/index.js';
import { withExecutor } from '../support/executors.js';
import { safeGroup, smallFactorGroup } from '../support/groups.js';
import { withMocks } from '../support/mock.js';
import { checks, failure, power, range } from '../support/oracle.js';

const { p, q } = safeGroup;
const publicTree = [
  visible(3n)
    .pow(visible(7n))
    .over(visible(5n).pow(visible(2n)))
    .times(secret(25n)),
];

describe('a job with no secret in any term', () => {
  test('is sent unsplit and compared, without its bare secret factor', async () => {
    const { client, mocks, second } = await withMocks({ group: smallFactorGroup });
    expect(await client.evaluate(publicTree)).toEqual([3n ** 7n]);
    for (const { received } of mocks)
      expect(received).toMatchObject([{ bases: [3n, 5n], exponents: [7n, -2n] }]);
    second.lie();
    expect(await failure(client.evaluate(publicTree))).toMatchObject({
      code: 'CHECK_FAILED',
      server: second.url,
    });
  });

  test('takes one request to each server for 250 products of two powers at 3072 bits', async () => {
    const { client, mocks } = await withMocks({ group: groups.modp3072 });
    for (const mock of mocks) {
      mock.skipWork();
      mock.limit({ secondsPerPower: 0.02 });
    }
    const number = (i: bigint) => visible(groups.modp3072.q - i);
    await client.evaluate(
      range(250).map((i) =>
        number(i)
          .pow(number(i))
          .over(number(i + 250n).pow(number(i + 250n))),
      ),
    );
    expect(mocks.map(({ received }) => received.length)).toEqual([1, 1]);
  });

  test('goes to one server if it is not checked', async () => {
    const { client, mocks } = await withMocks();
    await client.evaluate(publicTree, { check: 'none' });
    expect(mocks.map(({ received }) => received.length)).toEqual([1, 0]);
  });
});

describe.each(['two servers', 'three of four servers', 'one server'] as const)(
  'with %s, a mixed job',
  (name) => {
    const [x, y, open] = [q - 12_345n, q - 777n, q - 99n];
    const shapes = {
      'a secret exponent beside visible ones': (base: bigint) =>
        visible(base).pow(base % 2n ? secret(y) : visible(open)),
      'a secret exponent under a visible one': (base: bigint) =>
        visible(base).pow(secret(y)).pow(visible(1n)),
      'a visible exponent under a secret one': (base: bigint) =>
        visible(base).pow(visible(-1n)).pow(secret(y)),
      'secret bases under a visible exponent': (base: bigint) =>
        visible(base).over(secret(x)).pow(visible(open)),
    };
    const allowed = checks.filter((check) => name !== 'one server' || typeof check === 'string');

    test.each(Object.entries(shapes))('sends no secret unhidden: %s', async (shape, formulaOf) => {
      for (const check of allowed) {
        const { client, mocks } = await withExecutor(name);
        await client.evaluate(range(40, 2).map(formulaOf), { check });
        const sent = new Set(
          mocks.flatMap(({ received }) =>
            received.flatMap((each) => [...each.bases, ...each.exponents]),
          ),
        );
        const forms = (value: bigint) => [value, -value, value >> 1n, -value >> 1n, p - 1n - value];
        // One server may be shown a visible exponent where no exponent is secret.
        const isOpen = name === 'one server' && shape.startsWith('secret bases');
        const hidden = [x, power(x, -1n, p), ...forms(y), ...(isOpen ? [] : forms(open))];
        expect([sent.size > 40, hidden.filter((value) => sent.has(value))]).toEqual([true, []]);
      }
    });
  },
);

test('under challenges, equal visible exponents, or different ones, do not set the real version apart', async () => {
  const { client, first } = await withMocks();
  const open = [2n, 2n, 4n].map((y, i) => visible(BigInt(3 + i)).pow(visible(y)));
  await client.evaluate([...open, visible(7n).pow(2n)], { check: { challenges: 2 } });
  expect(new Set(first.received.map(({ outputs, body }) => `${outputs} ${body.length}`)).size).toBe(
    1,
  );
});

test('a bare divisor is inverted here, and never sent', async () => {
  const { client, first } = await withMocks();
  expect(
    await client.evaluate(
      visible(3n)
        .pow(2n)
        .over(secret(3n).over(visible(5n))),
    ),
  ).toBe(15n);
  expect(first.received.flatMap(({ bases }) => bases)).toEqual([3n]);
});
