// How long a voter waits for a ballot: node demo/bench/ballots/run.mjs [--runs=N] [--read=SECONDS] [word…]
// The words, in rows.mjs, pick rows and a back end: for example `swiss-post-100 servers plain slowed`.
// It prints Markdown on standard output, and its progress on standard error.

import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { main } from '../../../.scripts/processes.mjs';
import { startServer } from '../../../.scripts/servers.mjs';
import { hasWebKit, LOCKED_DOWN, launchWebKit } from '../../../.scripts/webkit.mjs';
import { describeMachine, inNewPage, MOBILE, withBrowser } from '../browser.mjs';
import { startLink } from '../link.mjs';
import { digits, medians, printTable, speedup, time } from '../report.mjs';
import { ALONE, readRows } from './rows.mjs';

/**
 * @typedef {Parameters<typeof inNewPage>[0]} Site
 * @typedef {Pick<import('../../../.scripts/webkit.mjs').Tab, 'evaluate'>} Page
 * @typedef {<T>(use: (page: Page) => Promise<T>) => Promise<T>} InNewPage
 * @typedef {Awaited<ReturnType<typeof startLink>>} Link
 * @typedef {ReturnType<typeof readRows>} Rows
 */

const SLOWDOWN = 4;
/** Ballots that the servers get before any is timed, as they do in an election. */
const REHEARSALS = 3;
const HEADINGS = [
  'Ballot',
  'Way',
  'Before the vote',
  'After the vote',
  'Against alone',
  'Page busy',
];
const LINK_HEADINGS = ['Server busy', 'Round trips', 'New connections', 'Traffic'];

await main(async () => {
  const rows = readRows(process.argv.slice(2));
  await withBrowser(fileURLToPath(new URL('.', import.meta.url)), async (browser, url) => {
    const site = { browser, url };
    const urls = await startServers(site, rows);
    console.log(
      await describeMachine(browser, /** @type {string} */ (urls[0])),
      `Ballots are at 3072/3071 bits and verified. Each figure is the median of ${rows.runs} runs.`,
    );
    const mobile = await startLink(urls, MOBILE);
    for (const name of rows.links) {
      const link = name === 'mobile' ? mobile : { ...mobile, urls };
      for (const speed of rows.speeds) {
        for (const kernel of rows.kernels) {
          const headings = name === 'mobile' ? [...HEADINGS, ...LINK_HEADINGS] : HEADINGS;
          const place = name === 'mobile' ? `At ${MOBILE.name}` : 'On loopback';
          const device = await openDevice(site, kernel, speed);
          if (!device) continue;
          const lines = await measure(device.inNewPage, link, rows).finally(device.close);
          const cut = lines.map((cells) => cells.slice(0, headings.length));
          printTable(`${place}, ${device.describe()}`, headings, cut);
        }
      }
    }
  });
});

/**
 * Chromium on one of its kernels, or WebKitGTK. Only Chromium can be slowed.
 * @param {Site} site
 * @param {string} kernel
 * @param {string} speed
 * @returns {Promise<{ inNewPage: InNewPage, describe(): string, close?(): unknown } | undefined>}
 */
async function openDevice(site, kernel, speed) {
  const isSlowed = speed === 'slowed';
  if (!kernel.startsWith('webkit')) {
    return {
      inNewPage: (use) => inNewPage(site, { kernel, slowdown: isSlowed ? SLOWDOWN : 1 }, use),
      describe: () =>
        `on the ${kernel} kernel, ${isSlowed ? `slowed ${SLOWDOWN} times` : 'at full speed'}`,
    };
  }
  if (isSlowed) return undefined;
  if (!hasWebKit()) return void console.log(`\nSkipped ${kernel}: WebKitGTK is not installed.`);
  const isLockedDown = kernel === 'webkit-no-wasm';
  const browser = await launchWebKit(isLockedDown ? LOCKED_DOWN : {});
  return {
    async inNewPage(use) {
      const page = await browser.newPage();
      await page.goto(site.url);
      return use(page).finally(page.close);
    },
    describe: () =>
      `in WebKitGTK ${browser.version()}, ${isLockedDown ? 'with no WebAssembly and no JIT' : 'on its kernel'}`,
    close: browser.close,
  };
}

/**
 * They know the elections' keys. Every value of the ballots that they rehearse is compared.
 * @param {Site} site
 * @param {Rows} rows
 */
async function startServers(site, { ballots, ways, backend }) {
  const device = { kernel: 'fused', slowdown: 1 };
  const { modulus, bases } = await inNewPage(site, device, (page) =>
    page.evaluate((choices) => window.ballots.basesOf(choices), ballots),
  );
  const args = bases.flatMap((base, index) => [
    `--twinexp.cache.bases[${index}].modulus=${modulus}`,
    `--twinexp.cache.bases[${index}].base=${base}`,
  ]);
  /** @type {string[]} */
  const servers = [];
  while (servers.length < Math.max(2, ...ways.map(({ count }) => count))) {
    const pair = [0, 1].map(() => startServer({ args: [...args, `--twinexp.backend=${backend}`] }));
    servers.push(...(await Promise.all(pair)).map(({ url }) => url));
  }
  for (const ballot of ballots) {
    await inNewPage(site, device, async (page) => {
      for (let run = 0; run < REHEARSALS; run++) {
        await page.evaluate((given) => window.ballots.beforeVote(given.ballot, given.way), {
          ballot,
          way: { servers, hasDraft: true },
        });
        await page.evaluate(() => window.ballots.afterVote());
      }
      await page.evaluate(() => window.ballots.compare());
    });
  }
  return servers;
}

/**
 * The ways take turns, so that a busy spell of the machine meets them all.
 * @param {InNewPage} inNewPage
 * @param {Link} link
 * @param {Rows} rows
 */
async function measure(inNewPage, link, { ballots, ways, runs, readingMs }) {
  /** @type {(ballot: import('./page').Choice, way: import('./rows.mjs').Way) => ReturnType<typeof castIn>} */
  const cast = (ballot, { title: _, count, ...options }) => {
    const way = { hasDraft: true, ...options, servers: link.urls.slice(0, count) };
    return inNewPage((page) => castIn(page, { ballot, way }, link, readingMs));
  };
  const lines = [];
  for (const ballot of ballots) {
    console.error(`  ${ballot.title}`);
    const rows = [ALONE, ...ways].map((way) => ({
      way,
      all: /** @type {Awaited<ReturnType<typeof cast>>[]} */ ([]),
    }));
    for (let run = 0; run < runs; run++) {
      for (const { way, all } of rows) all.push(await cast(ballot, way));
    }
    const aloneMs = medians(rows[0]?.all ?? []).ms;
    for (const { way, all } of rows) {
      const run = medians(all);
      lines.push([
        ...[ballot.title, `${way.title} (\`${run.arithmetic}\`)`, time(run.beforeMs), time(run.ms)],
        ...[speedup(aloneMs / run.ms), time(run.clientMs), time(run.serverMs)],
        ...[`${run.roundTrips}`, `${run.connections}`, `${digits(run.bytes / 1000)} kB`],
      ]);
    }
  }
  return lines;
}

/**
 * @param {Page} page
 * @param {{ ballot: import('./page').Choice, way: import('./page').Way }} given
 * @param {Link} link
 * @param {number} readingMs
 */
async function castIn(page, { ballot, way }, link, readingMs) {
  /** @type {number} */
  const beforeMs = await page.evaluate(`ballots.beforeVote(...${JSON.stringify([ballot, way])})`);
  await sleep(readingMs);
  link.read();
  /** @type {Awaited<ReturnType<Window['ballots']['afterVote']>>} */
  const after = await page.evaluate('ballots.afterVote()');
  return { beforeMs, ...after, ...link.read() };
}
