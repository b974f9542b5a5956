// `npm start`: the demo on TWINEXP_PORT (8080) and a server on each of the next two ports.
// A third server, which the demo can add as a spare, gets the port after those if it is free.

import { randomBytes } from 'node:crypto';
import { main } from './processes.mjs';
import { startServer, startSite } from './servers.mjs';
import { build } from './steps.mjs';
import { Advice, freePort } from './system.mjs';

const DEFAULT_PORT = 8080;
const TRIAL_POWERS = 8;

await main(async () => {
  const port = Number(process.env.TWINEXP_PORT || DEFAULT_PORT);
  await checkPorts(port);
  await build();

  console.log('Starting two servers and the demo');
  const args = await namedBases();
  // It has no warm-up, so as to leave the cores to the two that are measured.
  const spare = startServer({ port: port + 3, args: ['--twinexp.warm-up=0'] }).then(
    ({ url }) => `Spare at ${url}, for “See it work”`,
    () => `No spare for “See it work”: it could not start on port ${port + 3}`,
  );
  const services = await Promise.all([
    startSite({ port }),
    startServer({ port: port + 1, args }),
    startServer({ port: port + 2, args }),
  ]);
  const [site, first, second] = services;
  for (const { url } of [first, second]) {
    const answer = await fetch(`${url}/api/v1/info`);
    const { backend } = /** @type {{ backend: string }} */ (await answer.json());
    console.log(`Server at ${url}, on the ${backend} back end`);
  }
  console.log(await spare);
  await outsourceOneBatch([first.url, second.url]);

  const query = port === DEFAULT_PORT ? '' : `?server1=${first.url}&server2=${second.url}`;
  console.log(`\nOpen ${site.url}/${query}\nCtrl-C stops everything.`);

  const ended = await Promise.race(services.map((service) => service.exited.then(() => service)));
  throw new Advice(`${ended.log()}\nThe process at ${ended.url} has ended; its log is above.`);
});

/** The generator and the mask base of the demo's default group, as an operator would name them. */
async function namedBases() {
  const { p, g } = (await import('twinexp')).groups.modp3072;
  return [g, p - g].flatMap((base, index) => [
    `--twinexp.cache.bases[${index}].modulus=0x${p.toString(16)}`,
    `--twinexp.cache.bases[${index}].base=0x${base.toString(16)}`,
  ]);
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
