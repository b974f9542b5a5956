// An election through four real servers with two shares: node server/scripts/election.mjs
// One server is killed and comes back, and another starts to lie. It fails unless every ballot is
// right, both faults are reported with their servers, and no other server is ever named.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { modPow } from 'bigint-mod-arith';
import { main } from '../../.scripts/processes.mjs';
import { startServer } from '../../.scripts/servers.mjs';
import { build } from '../../.scripts/steps.mjs';

const BALLOTS = 200;
/** Before which ballot each thing happens. */
const [KILL, RESTART, LIE] = [20, 60, 140];
/** A client leaves a server alone for so long after an outage. */
const OUTAGE_MS = 30_000;

await main(async () => {
  await build();
  const { createClient, groups, later, randomBelow, secret, visible } = await import('twinexp');
  const group = groups.modp1024;
  const { p, q, g } = group;
  const args = ['--twinexp.warm-up=0'];
  const [victim, liar] = await Promise.all([startServer({ args }), startServer({ args })]);
  const spares = await Promise.all([startServer({ args }), startServer({ args })]);
  const servers = [victim, liar, ...spares].map(({ url }) => url);

  /** @type {string[]} */
  const faults = [];
  const served = servers.map(() => 0);
  let [ballot, servedBeforeRestart] = [0, 0];
  const client = createClient({
    servers,
    group,
    shares: 2,
    deadlineMs: 20_000,
    onServerFault({ code, server }) {
      faults.push(`${code} ${server}`);
      console.log(`Ballot ${ballot}: ${code} from ${server}`);
    },
    async intercept({ server }, send) {
      const results = await send();
      served[server] = 1 + (served[server] ?? 0);
      const lies = servers[server] === liar.url && ballot >= LIE;
      return results.map((result, index) => (lies && index === 0 ? (2n * result) % p : result));
    },
  });

  for (; ballot < BALLOTS; ballot++) {
    const [r, k, vote] = [randomBelow(q), randomBelow(q), 1n + randomBelow(p - 1n)];
    const choice = later();
    const phi = visible(9n).pow(secret(r)).times(choice);
    const draft = await client.draft([visible(g).pow(r), phi, phi.pow(k)]);
    // It dies with a draft open.
    if (ballot === KILL) process.kill(victim.pid, 'SIGKILL');
    if (ballot === RESTART) {
      await Promise.all([startServer({ args, port: Number(new URL(victim.url).port) }), sleep(OUTAGE_MS)]);
      servedBeforeRestart = served[0] ?? 0;
    }
    const expected = (modPow(9n, r, p) * vote) % p;
    assert.deepEqual(await draft.complete([[choice, vote]]), [modPow(g, r, p), expected, modPow(expected, k, p)]);
  }

  assert.deepEqual([...new Set(faults)], [`UNREACHABLE ${victim.url}`, `CHECK_FAILED ${liar.url}`]);
  assert.ok((served[0] ?? 0) > servedBeforeRestart, 'The server that came back was not used again.');
  console.log(`${BALLOTS} ballots are right. The servers answered ${served.join(', ')} requests.`);
});
