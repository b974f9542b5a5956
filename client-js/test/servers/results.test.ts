// Against two real servers.

import { describe, expect, inject, test } from 'vitest';
import { FamodulusClient } from '../../src/famodulus.js';
import { createClient, defineGroup, getServerInfo, groups } from '../../src/index.js';
import { agreesWithOracle, combinationsFor } from '../support/combinations.js';
import { draftsAsOracle, evaluatesAsOracle } from '../support/formulas.js';
import { heliosGroup, safeGroup } from '../support/groups.js';
import {
  call,
  checks,
  failure,
  hex,
  oracle,
  power,
  range,
  routes,
  sharedData,
} from '../support/oracle.js';

const servers = inject('servers');

describe.each([
  { name: 'modp1024', group: groups.modp1024, verifiable: true },
  { name: 'ElectionGuard', group: groups.electionGuard2, verifiable: true },
  { name: 'Helios', group: defineGroup(heliosGroup), verifiable: false },
])('$name', ({ group, verifiable }) => {
  const client = createClient({ servers, group });
  test.each(combinationsFor(verifiable))('$route, $secret, $check', (combination) =>
    agreesWithOracle(client, group, combination, { runs: 1, terms: 3 }),
  );

  // The second server takes 16 terms at most, so many of these calls reach it in parts.
  const allowed = checks.filter((check) => verifiable || check !== 'verify');
  test.each(allowed)('evaluate, check %o', async (check) => {
    await client.prepare({ masks: 2 });
    await evaluatesAsOracle(
      client,
      group,
      { check },
      { runs: 4, steps: 8, seed: checks.indexOf(check) },
    );
  });

  test.each(allowed)('draft, check %o', (check) =>
    draftsAsOracle(client, group, { check }, { runs: 3, steps: 8, seed: checks.indexOf(check) }),
  );
});

test.each(routes)("a %s call over a server's published limit is cut to fit", async (route) => {
  expect((await getServerInfo(servers[1])).limits.items).toBe(16);
  const client = createClient({ servers, group: safeGroup });
  const [bases, exponents] = [range(70, 2), range(70, -30)];
  expect(await call(client, route, bases, exponents, { secret: 'both' })).toEqual(
    oracle({ route, modulus: safeGroup.p, bases, exponents }),
  );
});

test('one server under two names is refused', async () => {
  const twice = [servers[0], servers[0].replace('127.0.0.1', 'localhost')];
  const client = createClient({ servers: twice, group: safeGroup });
  const error = await failure(client.batchExp([3n], [5n], { secret: 'exponent' }));
  expect(error.message).toMatch('same operator');
});

test("a server's refusal comes with its cause", async () => {
  const client = new FamodulusClient([`${servers[0]}/api/modexp`]);
  const error = await failure(client.direct([{ b: '2', e: '-1', m: 'a' }]));
  expect([error.code, error.status, /inverse/.test(error.message)]).toEqual([
    'REJECTED',
    400,
    true,
  ]);
});

describe("famodulus's interface", () => {
  const urls = [`${servers[0]}/api/modexp`, `${servers[1]}/api/modexp/`];

  test.each([false, true])('computes mixed moduli, checked: %s', async (checked) => {
    const moduli = range(40).map((i) => [groups.modp1024.p, 11n][Number(i % 2n)]);
    const modexps = moduli.map((m, i) => ({ m: m.toString(16), e: `${i}f` }));
    expect(await new FamodulusClient(urls, checked).decExponent(modexps, { b: '7' })).toEqual(
      modexps.map(({ e, m }) => ({ r: power(7n, hex(e), hex(m)).toString(16) })),
    );
  });

  test("gives the answers of famodulus's own server", async ({ skip }) => {
    const wire = sharedData('famodulus-wire.json') ?? skip('the recorded answers are not here');
    for (const { request, answer } of wire.cases) {
      const { modexps, brief, ...defaults } = request;
      const client = new FamodulusClient(urls, false, brief);
      expect(await client.direct(modexps, defaults)).toEqual(answer.modexps);
    }
  });
});
