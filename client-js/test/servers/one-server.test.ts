// Against one real server at a time. The second takes 16 terms at most, so it cuts tables apart.

import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { type CallOptions, createClient, createLocal, groups } from '../../src/index.js';
import { anyBase, anyExponent } from '../support/combinations.js';
import { draftsAsOracle } from '../support/formulas.js';
import { call, oracle, type Route, range } from '../support/oracle.js';
import { statisticsOf, takeAllHelp } from '../support/spies.js';

const group = groups.modp2048;
const cases: [Route, number, CallOptions][] = [
  ['batch', 8, { secret: 'exponent' }],
  ['batch', 8, { secret: 'exponent', exponentBits: 1680 }],
  ['batch', 8, { secret: 'none' }],
  ['batch', 8, { secret: 'base' }],
  ['batch', 8, { secret: 'both' }],
  ['product', 24, { secret: 'none', check: 'none' }],
];

test.each(cases)('%s of %i, %o', async (route, count, options) => {
  takeAllHelp();
  for (const [seed, server] of inject('servers').entries()) {
    const bases = fc.sample(anyBase(group), { seed, numRuns: count });
    const anyY = anyExponent(group, options.exponentBits ?? 2047);
    const long = fc.bigInt(-(1n << 1679n), -(1n << 1678n));
    const exponents = [anyY, long].flatMap((ys) => fc.sample(ys, { seed, numRuns: count / 2 }));
    let requests = 0;
    const results = await call(
      createClient({ servers: [server], group }),
      route,
      bases,
      exponents,
      {
        ...options,
        onStatistics: (statistics) => {
          requests = statistics.requests;
        },
      },
    );
    expect(results).toEqual(oracle({ route, modulus: group.p, bases, exponents }));
    expect(requests).toBeGreaterThan(0);
  }
});

test('a secret exponent of 3072 bits puts about nine numbers on the link', async () => {
  takeAllHelp();
  const client = createClient({ servers: inject('servers').slice(0, 1), group: groups.modp3072 });
  const exponents = range(16, 2);
  const bases = exponents.map((small) => groups.modp3072.p - small);
  const { bytesSent, bytesReceived } = await statisticsOf((hooks) =>
    client.batchExp(bases, exponents, { secret: 'exponent', ...hooks }),
  );
  expect(Math.floor((bytesSent + bytesReceived) / bases.length / 384)).toBe(9);
});

test.each(['verify', 'none'] as const)(
  'drafts, with one server and with none: %s',
  async (check) => {
    takeAllHelp();
    const small = groups.modp1024;
    const servers = inject('servers').slice(1);
    for (const client of [createClient({ servers, group: small }), createLocal({ group: small })]) {
      await draftsAsOracle(client, small, { check }, { runs: 4, steps: 8, seed: 1 });
    }
  },
);
