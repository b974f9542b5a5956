import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { findJava, freePort, loopback, root } from '../system.mjs';

const script = join(root, '.scripts', 'start.mjs');

/** @param {number} first */
const portsFrom = (first) => Promise.all([0, 1, 2, 3].map((step) => freePort(first + step)));

/** @returns {Promise<number>} */
async function fourFreePorts() {
  const first = await freePort();
  return portsFrom(first).then(() => first, fourFreePorts);
}

/**
 * Runs the script where it must give up, and returns its one line.
 * @param {Record<string, string>} env
 */
async function advice(env) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script], {
    env: { TWINEXP_PORT: `${await fourFreePorts()}`, ...env },
    encoding: 'utf8',
  });
  assert.equal(status, 1);
  assert.match(stdout + stderr, /^.+\n$/);
  return stderr;
}

test('a missing prerequisite gets one line of advice', async (context) => {
  const PATH = mkdtempSync(join(tmpdir(), 'twinexp-'));
  context.after(() => rmSync(PATH, { recursive: true }));
  const java = join(PATH, 'java');
  assert.match(await advice({ PATH }), /Java is missing: install/);
  assert.match(await advice({ PATH, JAVA_HOME: PATH }), /JAVA_HOME holds no Java/);

  writeFileSync(java, '#!/bin/sh\necho jdk.compiler@11.0.2\n', { mode: 0o755 });
  assert.match(await advice({ PATH }), /too old.*install JDK 17/);

  rmSync(java);
  symlinkSync(String(findJava()), java);
  assert.match(await advice({ PATH }), /Maven is missing: install/);
});

test('a busy port gets one line of advice', async (context) => {
  const port = await fourFreePorts();
  const occupant = createServer().listen(port + 2, loopback);
  context.after(() => occupant.close());
  await once(occupant, 'listening');
  const line = await advice({ TWINEXP_PORT: `${port}` });
  assert.match(line, new RegExp(`Port ${port + 2} is in use: stop.*TWINEXP_PORT`));
});

test('it outsources a batch, serves the demo, outlives a server and leaves no process', async (context) => {
  const port = await fourFreePorts();
  const child = spawn(process.execPath, [script], {
    env: { ...process.env, TWINEXP_PORT: `${port}` },
    stdio: ['ignore', 'pipe', 'inherit'],
    detached: true,
  });
  context.after(() => child.kill());
  const exited = once(child, 'exit');
  let output = '';
  const printed = child.stdout[Symbol.asyncIterator]();
  /** @param {string} text */
  async function waitFor(text) {
    while (!output.includes(text)) {
      const { done, value } = await printed.next();
      assert.ok(!done, output);
      output += value;
    }
  }
  await waitFor('Ctrl-C');
  assert.match(output, /OK: .* verified/);

  process.kill(Number(/Server 2 .* is process (\d+)/.exec(output)?.[1]));
  await waitFor(`--server.port=${port + 2}`);
  assert.match(output, /Server 2 has ended.* The rest go on/);
  for (const step of [1, 3])
    assert.ok((await fetch(`http://${loopback}:${port + step}/api/v1/info`)).ok);
  assert.match(output, new RegExp(`Open http://${loopback}:${port}/\n`));
  const page = await (await fetch(`http://${loopback}:${port}/`)).text();
  assert.deepEqual(page.match(/(?<=127\.0\.0\.1:)\d+/g), [`${port + 1}`, `${port + 2}`]);

  child.kill('SIGTERM');
  await exited;
  assert.throws(() => process.kill(-Number(child.pid), 0), { code: 'ESRCH' });
  await portsFrom(port);
});
