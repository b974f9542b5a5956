// `npm test`: the quick checks first, and it stops at the first step that fails.

import { chromiumOptions } from './browsers.mjs';
import { checkPrerequisites } from './prerequisites.mjs';
import { main, run, tool } from './processes.mjs';
import { junit, nodeTest, playwright, vitest } from './runners.mjs';
import { verdict } from './skips.mjs';
import { buildPages, install, installRuntimes } from './steps.mjs';
import { Advice, findProgram } from './system.mjs';

/** @typedef {import('./skips.mjs').Skip} Skip */

/** @type {Record<string, () => Promise<Skip[] | void>>} a suite returns what it skipped */
const steps = {
  'npm packages': install,
  Browser: installBrowser,
  'Other runtimes': installRuntimes,
  Biome: () => run(tool('biome'), ['ci', '--error-on-warnings']),
  'Client and demo: build': buildPages,
  'Client: types': () => run('npm', ['run', '--silent', 'typecheck:client']),
  'Demo: types': () => run(tool('tsc'), ['--project', 'demo']),
  'Scripts: types': () => run(tool('tsc'), ['--project', '.scripts']),
  'Server: linters and tests': junit,
  'Client: tests': () => vitest('client-js/vitest.config.ts'),
  'Client: browser tests': () => playwright('client-js/playwright.config.ts'),
  'Demo: tests': () => playwright('demo'),
  'Scripts: tests': () =>
    nodeTest(
      '.scripts/test/skips.test.mjs',
      '.scripts/test/start.test.mjs',
      '.scripts/test/evidence.test.mjs',
    ),
};

await main(async () => {
  checkPrerequisites();
  const summary = [];
  /** @type {Map<string, Skip[]>} */
  const skips = new Map();
  for (const [name, step] of Object.entries(steps)) {
    console.log(`\n== ${name}`);
    const start = performance.now();
    skips.set(name, (await step()) ?? []);
    summary.push(`${((performance.now() - start) / 1000).toFixed(0).padStart(5)} s  ${name}`);
  }
  console.log(`\n${summary.join('\n')}\n\n${verdict(skips)}`);
});

/** Installs Chromium if none is found: the system's package as root, else Playwright's build. */
async function installBrowser() {
  if (!chromiumOptions() && process.getuid?.() === 0 && findProgram('apt-get')) {
    await installDebianChromium().catch((error) => console.warn(error.message));
  }
  if (!chromiumOptions()) {
    await run(tool('playwright'), ['install', '--no-shell', 'chromium']).catch(() => {
      throw new Advice('No browser could be installed: install Chromium, or set CHROMIUM_PATH.');
    });
  }
  console.log(chromiumOptions()?.launchOptions.executablePath);
}

async function installDebianChromium() {
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], env);
  await run(
    'apt-get',
    ['install', '-qq', '--no-install-recommends', 'chromium-headless-shell'],
    env,
  );
}
