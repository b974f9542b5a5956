// Runs the built server and the built demo, for `npm start`, the tests and the benchmarks.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startService, tool } from './processes.mjs';
import { Advice, findJava, freePort, loopback, root } from './system.mjs';

export const jar = join(root, 'server', 'target', 'twinexp-server.jar');
export const builtDemo = join(root, 'demo', 'dist');

/** @typedef {import('./processes.mjs').Service & { url: string }} Server */

/**
 * Starts one server on loopback and waits until it answers. It ends when this process exits.
 * @param {{ port?: number, args?: string[], jvmArgs?: string[] }} [options] a free port by
 *   default; `args` are settings such as `--twinexp.backend=gmp`
 * @returns {Promise<Server>}
 */
export async function startServer({ port = 0, args = [], jvmArgs = [] } = {}) {
  if (!existsSync(jar)) throw new Advice('The server is not built: run `npm run build`.');
  const chosenPort = await freePort(port);
  const url = `http://${loopback}:${chosenPort}`;
  const address = [`--server.address=${loopback}`, `--server.port=${chosenPort}`];
  const command = [...jvmArgs, '-jar', jar, ...address, ...args];
  return { url, ...(await startService(findJava() ?? 'java', command, `${url}/api/v1/info`)) };
}

/**
 * Serves a folder of static files on loopback.
 * @param {{ port?: number, folder?: string }} [options] a free port and the demo by default
 * @returns {Promise<Server>}
 */
export async function startSite({ port = 0, folder = builtDemo } = {}) {
  if (!existsSync(folder)) throw new Advice('The demo is not built: run `npm run build`.');
  const chosenPort = await freePort(port);
  const url = `http://${loopback}:${chosenPort}`;
  const address = ['--host', loopback, '--port', `${chosenPort}`, '--strictPort'];
  const command = ['preview', '--outDir', folder, ...address];
  return { url, ...(await startService(tool('vite'), command, url)) };
}
