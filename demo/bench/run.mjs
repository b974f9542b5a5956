// The browser benchmark: node demo/bench/run.mjs [--full | --smoke] [one-server | two-servers] [loopback | mobile] [plain]
// It prints Markdown on standard output, and its progress on standard error.

import { join } from 'node:path';
import { main } from '../../.scripts/processes.mjs';
import { startServer } from '../../.scripts/servers.mjs';
import { Advice, root } from '../../.scripts/system.mjs';
import { describeMachine, inNewPage, MOBILE, withBrowser } from './browser.mjs';
import { ONE_SERVER, TWO_SERVERS, WARM_UP } from './cases.mjs';
import { startLink } from './link.mjs';
import { digits, medians, printTable, speedup, time } from './report.mjs';

const WORDS = ['--full', '--smoke', 'one-server', 'two-servers', 'loopback', 'mobile', 'plain'];
const HEADINGS = [
  'Work',
  'Secret',
  'Alone',
  'Outsourced',
  'Speed-up',
  "`'when-faster'`",
  'Page busy',
  'Requests',
  'Traffic',
  'Longest stall',
];

await main(async () => {
  const words = process.argv.slice(2);
  const unknown = words.find((word) => !WORDS.includes(word));
  if (unknown) throw new Advice(`${unknown} is none of: ${WORDS.join(', ')}.`);
  /** @param {string[]} axis */
  const along = (...axis) =>
    axis.some((word) => words.includes(word)) ? axis.filter((word) => words.includes(word)) : axis;
  const isSmoke = words.includes('--smoke');
  const runs = isSmoke ? 1 : words.includes('--full') ? 7 : 3;
  const kernel = words.includes('plain') ? 'plain' : 'fused';

  await withBrowser(join(root, 'demo', 'bench'), async (browser, url) => {
    const [first, second] = await Promise.all([startServer(), startServer()]);
    const direct = [first.url, second.url];
    const mobile = await startLink(direct, MOBILE);
    console.log(
      await describeMachine(browser, first.url),
      `The page is on the ${kernel} kernel. Each figure is the median of ${runs} runs, after \`prepare\`.`,
    );
    await inNewPage({ browser, url }, { kernel, slowdown: 1 }, async (page) => {
      for (const spec of WARM_UP) await lineFor(page, spec, direct, 3);
      for (const link of along('loopback', 'mobile')) {
        for (const count of along('two-servers', 'one-server')) {
          const isAlone = count === 'one-server';
          const servers = (link === 'mobile' ? mobile.urls : direct).slice(isAlone ? 1 : 0);
          const lines = [];
          for (const spec of isAlone ? ONE_SERVER : TWO_SERVERS)
            lines.push(await lineFor(page, isSmoke ? { ...spec, n: 2 } : spec, servers, runs));
          const place = link === 'mobile' ? `at ${MOBILE.name}` : 'on loopback';
          printTable(`${isAlone ? 'One server' : 'Two servers'}, ${place}`, HEADINGS, lines);
        }
      }
    });
  });
});

/**
 * @param {import('playwright-core').Page} page
 * @param {import('./page').Case} spec
 * @param {string[]} servers
 * @param {number} runs
 */
async function lineFor(page, spec, servers, runs) {
  const { shape, n, group, exponentBits, secret, check } = spec;
  const work = `${shape} of ${n}, \`${group}\`${exponentBits ? `, ${exponentBits} bits` : ''}`;
  console.error(`  ${work}`);
  /** @type {import('./page').Way[]} */
  const ways = [
    { servers: [] },
    { servers, outsource: 'always' },
    { servers, outsource: 'when-faster' },
  ];
  /** @type {Awaited<ReturnType<Window['race']>>[]} */
  const races = [];
  for (let first = 0; first < runs; first++) {
    const given = { spec, ways, first };
    races.push(
      await page.evaluate(({ spec, ways, first }) => window.race(spec, ways, first), given),
    );
  }
  /** @param {number} way */
  const figures = (way) => medians(races.flatMap((race) => race[way] ?? []));
  const [alone, outsourced, chosen] = [figures(0), figures(1), figures(2)];
  return [
    work,
    `${secret}${check === 'verify' ? '' : ', one challenge'}`,
    ...[time(alone.ms), time(outsourced.ms), speedup(alone.ms / outsourced.ms)],
    `${time(chosen.ms)} (${chosen.requests > 0 ? 'sent' : 'here'})`,
    ...[
      time(outsourced.clientMs),
      `${outsourced.requests}`,
      `${digits(outsourced.bytes / 1000)} kB`,
    ],
    time(Math.max(alone.stallMs, outsourced.stallMs)),
  ];
}
