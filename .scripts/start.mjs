// `npm start`: the demo on TWINEXP_PORT (8080) and a server on each of the next two ports.
// A third server, which the demo can add as a spare, gets the port after those if it is free.
// Any server may be stopped, to try a real outage: the rest go on.

import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { isStopping, main } from './processes.mjs';
import { builtDemo, jar, startServer, startSite } from './servers.mjs';
import { build } from './steps.mjs';
import { Advice, freePort, loopback, root } from './system.mjs';

const DEFAULT_PORT = 8080;
const TRIAL_POWERS = 8;
/** The default of the demo's Measure screen. */
const SELECTIONS = 37;
const WARM_UP_BALLOTS = 2;

/** @typedef {import('./servers.mjs').Server} Server */

await main(async () => {
  const port = Number(process.env.TWINEXP_PORT || DEFAULT_PORT);
  await checkPorts(port);
  await build();

  console.log('Starting the demo, two servers and a spare');
  const args = await namedBases();
  const [site, first, second, spare] = await Promise.all([
    startSite({ port, folder: demoFor(port) }),
    startServer({ port: port + 1, args }),
    startServer({ port: port + 2, args }),
    // It has no warm-up, so as to leave the cores to the two that are measured.
    startServer({ port: port + 3, args: ['--twinexp.warm-up=0'] }).catch(() => undefined),
  ]);
  await announce('Server 1', first);
  await announce('Server 2', second);
  if (spare) await announce('Spare', spare);
  else console.log(`No spare: it could not start on port ${port + 3}`);
  await outsourceOneBatch([first.url, second.url]);
  await warmUp([first.url, second.url]);

  console.log(`\nOpen ${site.url}/`);
  console.log("To try an outage, end a server's process. Ctrl-C stops everything.");
  await site.exited;
  throw new Advice(`${site.log()}\nThe demo at ${site.url} has ended; its log is above.`);
});

/**
 * Says where a server is, and later that it has ended.
 * @param {string} name
 * @param {Server} server
 */
async function announce(name, { url, pid, exited, log }) {
  const answer = await fetch(`${url}/api/v1/info`);
  const { backend } = /** @type {{ backend: string }} */ (await answer.json());
  console.log(`${name} at ${url}, on the ${backend} back end, is process ${pid}`);

  const address = `--server.address=${loopback} --server.port=${new URL(url).port}`;
  exited.then(() => {
    if (isStopping()) return;
    console.log(
      `${log()}\n${name} has ended; its log is above. The rest go on. To start it again:`,
    );
    console.log(`java -jar ${relative(root, jar)} ${address}`);
  });
}

/**
 * A copy of the built demo whose default servers are those on the two ports after its own.
 * @param {number} port
 */
function demoFor(port) {
  const folder = mkdtempSync(join(tmpdir(), 'twinexp-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  cpSync(builtDemo, folder, { recursive: true });
  const page = join(folder, 'index.html');
  const moved = readFileSync(page, 'utf8').replace(
    /(?<=value="http:\/\/127\.0\.0\.1:)\d+/g,
    (usual) => `${Number(usual) - DEFAULT_PORT + port}`,
  );
  writeFileSync(page, moved);
  return folder;
}

/**
 * A module of the demo's sources, which are TypeScript.
 * @param {string} path
 * @returns {Promise<any>}
 */
async function fromDemo(path) {
  const { runnerImport } = await import('vite');
  return (await runnerImport(join(root, 'demo', 'src', path))).module;
}

/** The bases that the demo's ballots send by default, as an operator would name them. */
async function namedBases() {
  const group = (await import('twinexp')).groups.modp3072;
  const { swissPostBases } = await fromDemo('ballots/swiss-post.ts');
  const { sampleElection } = await fromDemo('ballot/sample.ts');
  /** @type {bigint[]} */
  const bases = [...swissPostBases(group, SELECTIONS), sampleElection().publicKey];
  return bases.flatMap((base, index) => [
    `--twinexp.cache.bases[${index}].modulus=0x${group.p.toString(16)}`,
    `--twinexp.cache.bases[${index}].base=0x${base.toString(16)}`,
  ]);
}

/**
 * The servers' own warm-up lasts a fixed time, in which these had to share the cores. Left so, each
 * JVM's compiler would take as much processor time during the first ballot as its powers do.
 * @param {[string, string]} servers
 */
async function warmUp(servers) {
  const { createClient, groups } = await import('twinexp');
  const { swissPostBallot } = await fromDemo('ballots/swiss-post.ts');
  const { drafted } = await fromDemo('ballots/casting.ts');
  const group = groups.modp3072;
  const client = createClient({ servers, group });
  for (let count = 0; count < WARM_UP_BALLOTS; count++) {
    const cast = await drafted(client, swissPostBallot(group, SELECTIONS));
    await cast();
  }
}

/** @param {number} first */
async function checkPorts(first) {
  if (!Number.isInteger(first) || first < 1 || first > 65533) {
    throw new Advice('TWINEXP_PORT is not a port: set it to a number from 1 to 65533.');
  }
  for (const port of [first, first + 1, first + 2]) {
    await freePort(port).catch((/** @type {Error} */ error) => {
      throw new Advice(`${error.message} Or set TWINEXP_PORT to the first of three free ports.`);
    });
  }
}

/** @param {[string, string]} servers */
async function outsourceOneBatch(servers) {
  const { createClient, createLocal, groups } = await import('twinexp');
  const group = groups.modp3072;
  const randomNumbers = () =>
    Array.from({ length: TRIAL_POWERS }, () => BigInt(`0x${randomBytes(383).toString('hex')}`));
  const [bases, exponents] = [randomNumbers(), randomNumbers()];

  const client = createClient({ servers, group });
  const results = await client.batchExp(bases, exponents, { secret: 'exponent', check: 'verify' });
  const expected = await createLocal({ group }).batchExp(bases, exponents);
  if (expected.some((power, i) => power !== results[i])) {
    throw new Error('The outsourced powers differ from the local ones.');
  }
  console.log(
    `OK: ${TRIAL_POWERS} 3072-bit powers with secret exponents were outsourced and verified, ` +
      'and equal the local results',
  );
}
