// Measures the client's arithmetic, and prints Markdown tables.
//
// Usage: node client-js/bench/run.mjs [section…] [place…] [--rounds=5] [--rows=pattern]
//                                     [--baseline=twinexp.min.js of another build]

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { runInThisContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { chromium, firefox } from 'playwright-core';
import { chromiumOptions, firefoxOptions } from '../../.scripts/browsers.mjs';
import { startServer } from '../../.scripts/servers.mjs';

const SECTIONS = ['local', 'shapes', 'costs', 'checks', 'secrets'];
const BROWSERS = { chromium: chromiumOptions, firefox: firefoxOptions };
const PLACES = [...Object.keys(BROWSERS), 'node'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '5' },
    rows: { type: 'string', default: '' },
    baseline: { type: 'string' },
  },
});
const unknown = positionals.find((name) => ![...SECTIONS, ...PLACES].includes(name));
if (unknown) throw new Error(`${unknown} is none of: ${[...SECTIONS, ...PLACES].join(', ')}.`);
const chosen = (names, otherwise) =>
  names.some((name) => positionals.includes(name))
    ? names.filter((name) => positionals.includes(name))
    : otherwise;

const needsServers = chosen(SECTIONS, SECTIONS).includes('checks');
const servers = needsServers ? await Promise.all([startServer(), startServer()]) : [];

const settings = {
  servers: servers.map(({ url }) => url),
  rounds: Number(values.rounds),
  rows: values.rows,
  library: bundle('library.js', 'library'),
  baseline: values.baseline && readFileSync(values.baseline, 'utf8'),
};

for (const name of chosen(PLACES, ['chromium', 'node'])) {
  const place = await open(name);
  if (!place) {
    console.log(`\n${name} is not installed.`);
    continue;
  }
  try {
    await place.evaluate(`${bundle('sections.js', 'bench')}; globalThis.bench = bench; 0`);
    for (const section of chosen(SECTIONS, SECTIONS)) {
      console.log(`\n### ${section}, in ${place.version}\n`);
      await place.evaluate(`bench.run('${section}', ${JSON.stringify(settings)})`);
    }
  } finally {
    await place.close();
  }
}

await Promise.all(servers.map((server) => server.stop()));

function bundle(file, globalName) {
  const entryPoints = [fileURLToPath(new URL(file, import.meta.url))];
  const options = { entryPoints, globalName, bundle: true, target: 'es2020', write: false };
  const alias = { twinexp: fileURLToPath(new URL('../src/index.ts', import.meta.url)) };
  return buildSync({ ...options, alias }).outputFiles[0].text;
}

async function open(name) {
  if (name === 'node') {
    return { version: `Node ${process.versions.node}`, evaluate: runInThisContext, close() {} };
  }
  const options = BROWSERS[name]();
  if (!options) return undefined;
  const browser = await { chromium, firefox }[name].launch(options.launchOptions);
  const page = await browser.newPage();
  // A blank page may not reach loopback.
  if (needsServers) await page.goto(`${servers[0].url}/api/v1/info`);
  page.on('console', (message) => message.type() === 'log' && console.log(message.text()));
  return {
    version: `${name} ${browser.version()}`,
    evaluate: (code) => page.evaluate(code),
    close: () => browser.close(),
  };
}
