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

const SECTIONS = ['local', 'shapes', 'costs', 'secrets'];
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

const settings = {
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

function bundle(file, globalName) {
  const entryPoints = [fileURLToPath(new URL(file, import.meta.url))];
  const options = { entryPoints, globalName, bundle: true, target: 'es2020', write: false };
  return buildSync(options).outputFiles[0].text;
}

async function open(name) {
  if (name === 'node') {
    return { version: `Node ${process.versions.node}`, evaluate: runInThisContext, close() {} };
  }
  const options = BROWSERS[name]();
  if (!options) return undefined;
  const browser = await { chromium, firefox }[name].launch(options.launchOptions);
  const page = await browser.newPage();
  page.on('console', (message) => console.log(message.text()));
  return {
    version: `${name} ${browser.version()}`,
    evaluate: (code) => page.evaluate(code),
    close: () => browser.close(),
  };
}
