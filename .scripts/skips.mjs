// Reads the skipped tests out of the runners' reports, for the summary of `npm test`.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** @typedef {{ test: string, reason: string }} Skip */

/**
 * Reads all reports in a folder: JUnit XML, and the JSON of vitest-skips.mjs. A folder with none
 * is an error, since it would look like a run with no skips.
 * @param {string} folder
 * @returns {Skip[]}
 */
export function readSkips(folder) {
  const reports = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /\.(xml|json)$/.test(name))
    .sort();
  if (reports.length === 0) throw new Error(`The tests left no report in ${folder}.`);
  return reports.flatMap((name) => {
    const text = readFileSync(join(folder, name), 'utf8');
    return name.endsWith('.json') ? JSON.parse(text) : skipsInJUnit(text);
  });
}

/**
 * Ends the summary: the verdict, then every skipped test under its suite and reason.
 * @param {Map<string, Skip[]>} bySuite
 */
export function verdict(bySuite) {
  const count = [...bySuite.values()].flat().length;
  if (count === 0) return 'Everything passed, and no test was skipped.';
  const lines = [];
  for (const [suite, skips] of bySuite) {
    for (const reason of new Set(skips.map((skip) => skip.reason))) {
      lines.push(`SKIPPED in "${suite}": ${reason || 'no reason given'}`);
      lines.push(...skips.filter((skip) => skip.reason === reason).map(({ test }) => `  ${test}`));
    }
  }
  const were = count === 1 ? '1 test was' : `${count} tests were`;
  return `${lines.join('\n')}\n\nEvery test that ran passed, but ${were} skipped: see above.`;
}

/**
 * @param {string} xml as Surefire, Playwright and node:test write it
 * @returns {Skip[]}
 */
function skipsInJUnit(xml) {
  // Loaded here, since `npm test` imports this file before it has installed anything.
  /** @type {typeof import('@xmldom/xmldom')} */
  const { DOMParser } = createRequire(import.meta.url)('@xmldom/xmldom');
  const report = new DOMParser().parseFromString(xml, 'text/xml');
  return [...report.getElementsByTagName('testcase')].flatMap((testCase) => {
    const [skipped] = testCase.getElementsByTagName('skipped');
    if (!skipped) return [];
    const annotation = [...testCase.getElementsByTagName('property')].find((property) =>
      ['skip', 'fixme'].includes(property.getAttribute('name') ?? ''),
    );
    const reason =
      skipped.getAttribute('message') ||
      annotation?.getAttribute('value') ||
      /Exception: (.*)/.exec(skipped.textContent ?? '')?.[1] ||
      '';
    const names = ['classname', 'name'].map((name) => testCase.getAttribute(name));
    // node:test writes "true" where a test gave no reason.
    return [{ test: names.filter(Boolean).join(' > '), reason: reason === 'true' ? '' : reason }];
  });
}
