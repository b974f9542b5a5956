// Runs the built client on arm64 JavaScriptCore of Safari 16.4's time, under emulation. That engine
// passes the kernel's first test, and compiles it wrongly once it is hot. Every result must be right.
//
// Needs Debian on x86-64 with qemu-user-static and libc6-arm64-cross. The engine is that of Bun 0.5.6.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { main } from '../../.scripts/processes.mjs';
import { startServer } from '../../.scripts/servers.mjs';
import { Advice, root } from '../../.scripts/system.mjs';

const work = mkdtempSync(join(tmpdir(), 'twinexp-'));
process.on('exit', () => rmSync(work, { recursive: true }));

function outputOf(command, ...args) {
  const env = { ...process.env, QEMU_LD_PREFIX: '/usr/aarch64-linux-gnu' };
  return execFileSync(command, args, { cwd: work, env, encoding: 'utf8' }).trim();
}

await main(async () => {
  outputOf('tar', 'xf', outputOf('npm', 'pack', '--silent', '@oven/bun-linux-aarch64@0.5.6'));
  const servers = await Promise.all([0, 1].map(() => startServer({ args: ['--twinexp.warm-up=0'] })));
  buildSync({
    entryPoints: [join(root, 'client-js/test/users/hot-kernel.mjs')],
    define: { SERVERS: JSON.stringify(servers.map(({ url }) => url)) },
    bundle: true,
    format: 'esm',
    outfile: join(work, 'rounds.js'),
  });

  const output = outputOf('qemu-aarch64-static', 'package/bin/bun', 'rounds.js');
  console.log(output);
  const right = output.match(/alone right on \S+, outsourced right/g) ?? [];
  if (right.length !== 50) throw new Advice(`Only ${right.length} of 50 rounds were right.`);
  if (!output.includes('on wasm') || !output.includes('on bigint')) {
    throw new Advice('The client never left the kernel, or never used it, so this shows nothing.');
  }
  console.log('All 50 rounds were right, before and after the kernel was retired.');
});
