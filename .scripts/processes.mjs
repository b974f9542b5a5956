// Starts child processes and sees to it that none outlives the script.

import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Advice, root } from './system.mjs';

const STOP_TIMEOUT_MS = 5_000;
const START_TIMEOUT_MS = 180_000;
const LOG_TAIL_CHARACTERS = 8_000;

/**
 * @typedef {object} Child
 * @property {import('node:child_process').ChildProcess} process
 * @property {Promise<number | null>} exited its exit code, or null if a signal ended it
 * @property {(signal: NodeJS.Signals) => void} kill
 * @property {() => Promise<void>} stop asks it to end, insists if need be, and waits
 */

/**
 * @typedef {object} Service
 * @property {number} pid
 * @property {() => string} log the end of what it has printed
 * @property {Promise<unknown>} exited settles when the process has ended, for whatever reason
 * @property {() => Promise<void>} stop
 */

/** @type {Set<Child>} */
const children = new Set();
let finishing = false;

process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options a detached child leads a process
 *   group, and signals go to the whole group
 * @returns {Child}
 */
function launch(command, args, options) {
  if (finishing) throw new Error('The script is stopping.');
  const spawned = spawn(command, args, { cwd: root, ...options });
  /** @type {Child} */
  const child = {
    process: spawned,
    exited: new Promise((resolve) => {
      spawned.once('error', () => resolve(127));
      spawned.once('close', resolve);
    }),
    kill(signal) {
      try {
        if (options.detached && spawned.pid) process.kill(-spawned.pid, signal);
        else spawned.kill(signal);
      } catch {
        // The group has ended already.
      }
    },
    async stop() {
      child.kill('SIGTERM');
      const deadline = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
      await child.exited;
      clearTimeout(deadline);
    },
  };
  children.add(child);
  child.exited.then(() => {
    child.kill('SIGTERM'); // reaches whatever it has left behind in its group
    children.delete(child);
  });
  return child;
}

/**
 * Runs a command in the repository's root, with its output on the terminal.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env] additions to the environment
 */
export async function run(command, args, env = {}) {
  const code = await launch(command, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
    detached: true,
  }).exited;
  if (code !== 0) throw new Advice(`\`${[basename(command), ...args].join(' ')}\` failed.`);
}

/**
 * The path of an installed npm package's command.
 * @param {string} name
 */
export function tool(name) {
  return join(root, 'node_modules', '.bin', name);
}

/**
 * Starts a command that serves HTTP and waits until `probe` answers.
 * @param {string} command
 * @param {string[]} args
 * @param {string} probe a URL
 * @param {{ env?: Record<string, string>, detached?: boolean }} [options] additions to the
 *   environment, and whether the processes that it starts must be stopped with it
 * @returns {Promise<Service>}
 */
export async function startService(command, args, probe, { env, detached = false } = {}) {
  const child = launch(command, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached,
  });
  let log = '';
  /** @param {unknown} text */
  const record = (text) => {
    log = `${log}${text}`.slice(-LOG_TAIL_CHARACTERS);
  };
  child.process.stdout?.on('data', record);
  child.process.stderr?.on('data', record);
  child.process.on('error', record);

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (children.has(child) && Date.now() < deadline) {
    if (await answers(probe)) {
      const { exited, stop } = child;
      return { pid: Number(child.process.pid), log: () => log, exited, stop };
    }
    await sleep(200);
  }
  await child.stop();
  throw new Error(`Nothing answered at ${probe}. The log ends:\n${log}`);
}

/** @param {string} url */
async function answers(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(10_000) });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}

/**
 * Runs a script's body, then stops every child and exits, on a signal too.
 * @param {() => Promise<unknown>} body
 */
export async function main(body) {
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => finish(128 + constants.signals[signal]));
  }
  // If npm is killed outright, no signal comes: the script only finds that its parent has changed.
  if (process.env.npm_lifecycle_event) {
    const parent = process.ppid;
    setInterval(() => process.ppid === parent || finish(1), 200).unref();
  }
  try {
    await body();
    await finish(0);
  } catch (error) {
    if (!finishing) console.error(error instanceof Advice ? error.message : error);
    await finish(1);
  }
}

/** Whether the script itself is stopping its children. */
export function isStopping() {
  return finishing;
}

/** @param {number} code */
async function finish(code) {
  if (finishing) return;
  finishing = true;
  await Promise.all([...children].map((child) => child.stop()));
  process.exit(code);
}
