// How long the seal takes when the page computes while the voter chooses:
// node demo/bench/seal/run.mjs [--runs=N] [word…]. The words, in AXES, pick rows and a back end.
// It prints Markdown on standard output, and its progress on standard error.

import { fileURLToPath } from 'node:url';
import { main } from '../../../.scripts/processes.mjs';
import { startServer } from '../../../.scripts/servers.mjs';
import { Advice } from '../../../.scripts/system.mjs';
import { describeMachine, inNewPage, MOBILE, withBrowser } from '../browser.mjs';
import { startLink } from '../link.mjs';
import { medians, printTable, time } from '../report.mjs';

/**
 * @typedef {Parameters<typeof inNewPage>[0]} Site
 * @typedef {Parameters<typeof inNewPage>[1]} Device
 * @typedef {import('./page').Voter} Voter
 * @typedef {Pick<Voter, 'anticipate' | 'review'> & { title: string, hasServers: boolean }} Way
 */

const SLOWDOWN = 4;
const HEADINGS = ['Selections', 'Way', 'The seal', 'Requests', 'Longest task', 'Runs'];

/** @type {Record<string, Way>} The first two are the baselines, which ignore the voter's ticks. */
const WAYS = {
  alone: { title: 'alone', hasServers: false, anticipate: false },
  servers: { title: 'two servers', hasServers: true, anticipate: false },
  reviewed: {
    title: '`anticipate`, three seconds of review',
    hasServers: true,
    anticipate: true,
    review: 'three seconds',
  },
  'at-once': { title: '`anticipate`, sealed at once', hasServers: true, anticipate: true },
  idle: {
    title: '`anticipate` with no servers, sealed once the page is idle',
    hasServers: false,
    anticipate: true,
    review: 'until the page is idle',
  },
};

/** Along each axis: all of its words, and those that count if none is named. */
const AXES = {
  sizes: [['3', '37', '100']],
  ways: [Object.keys(WAYS), ['alone', 'servers', 'reviewed', 'at-once']],
  kernels: [['fused', 'plain']],
  speeds: [['full-speed', 'slowed'], ['slowed']],
  backends: [['ifma', 'fma', 'gmp'], ['auto']],
};

await main(async () => {
  const { sizes, ways, kernels, speeds, backend, runs } = readRows(process.argv.slice(2));
  await withBrowser(fileURLToPath(new URL('.', import.meta.url)), async (browser, url) => {
    const site = { browser, url };
    const urls = await startServers(site, sizes, backend);
    console.log(
      await describeMachine(browser, /** @type {string} */ (urls[0])),
      "Swiss Post ballots are at 3072/3071 bits and verified. Each figure is the median of its row's runs.",
    );
    const link = await startLink(urls, MOBILE);
    for (const speed of speeds) {
      for (const kernel of kernels) {
        const device = { kernel, slowdown: speed === 'slowed' ? SLOWDOWN : 1 };
        const lines = [];
        for (const selections of sizes) {
          console.error(`  ${selections} selections`);
          lines.push(
            ...(await measure(site, device, { selections, servers: link.urls }, ways, runs)),
          );
        }
        const pace = speed === 'slowed' ? `slowed ${SLOWDOWN} times` : 'at full speed';
        printTable(`The seal at ${MOBILE.name}, on the ${kernel} kernel, ${pace}`, HEADINGS, lines);
      }
    }
  });
});

/** @param {string[]} args */
function readRows(args) {
  const words = Object.values(AXES).flatMap(([all = []]) => all);
  const unknown = args.find((arg) => !/^--runs=[1-9]\d*$/.test(arg) && !words.includes(arg));
  if (unknown) throw new Advice(`${unknown} is none of: --runs=N, ${words.join(', ')}.`);
  /** @param {string[][]} axis */
  const along = ([all = [], usual = all]) => {
    const named = all.filter((word) => args.includes(word));
    return named.length > 0 ? named : usual;
  };
  return {
    sizes: along(AXES.sizes).map(Number),
    ways: along(AXES.ways).flatMap((name) => WAYS[name] ?? []),
    kernels: along(AXES.kernels),
    speeds: along(AXES.speeds),
    backend: along(AXES.backends)[0],
    runs: Number(args.find((arg) => arg.startsWith('--runs='))?.split('=')[1] ?? 3),
  };
}

/**
 * They know the elections' keys, and meet two ballots of each size before any is timed. Of the one
 * that anticipates, every value is compared.
 * @param {Site} site
 * @param {number[]} sizes
 * @param {string | undefined} backend
 */
function startServers(site, sizes, backend) {
  return inNewPage(site, { kernel: 'fused', slowdown: 1 }, async (page) => {
    const { modulus, bases } = await page.evaluate((given) => window.seal.basesOf(given), sizes);
    const args = bases.flatMap((base, index) => [
      `--twinexp.cache.bases[${index}].modulus=${modulus}`,
      `--twinexp.cache.bases[${index}].base=${base}`,
    ]);
    const pair = [0, 1].map(() => startServer({ args: [...args, `--twinexp.backend=${backend}`] }));
    const servers = (await Promise.all(pair)).map(({ url }) => url);
    for (const selections of sizes) {
      await cast(page, { selections, servers, anticipate: false });
      await cast(page, { selections, servers, anticipate: true, review: 'until the page is idle' });
      await page.evaluate(() => window.seal.compare());
    }
    return servers;
  });
}

/**
 * The ways take turns, so that a busy spell of the machine meets them all.
 * @param {Site} site
 * @param {Device} device
 * @param {Pick<Voter, 'selections' | 'servers'>} ballot
 * @param {Way[]} ways
 * @param {number} runs
 */
async function measure(site, device, { selections, servers }, ways, runs) {
  const rows = ways.map((way) => ({
    way,
    all: /** @type {Awaited<ReturnType<typeof cast>>[]} */ ([]),
  }));
  for (let run = 0; run < runs; run++) {
    for (const { way, all } of rows) {
      const { title: _, hasServers, ...conduct } = way;
      const voter = { ...conduct, selections, servers: hasServers ? servers : [] };
      all.push(await inNewPage(site, device, (page) => cast(page, voter)));
    }
  }
  // Near three seconds of late work, one run may stay in the page and the next use the servers.
  return rows.flatMap(({ way, all }) =>
    [...new Set(all.map(({ requests }) => requests))].map((requests) => {
      const own = all.filter((each) => each.requests === requests);
      const { ms, arithmetic, stallMs } = medians(own);
      const figures = [time(ms), `${requests}`, time(stallMs), `${own.length}`];
      return [`${selections}`, `${way.title} (\`${arithmetic}\`)`, ...figures];
    }),
  );
}

/**
 * @param {import('playwright-core').Page} page
 * @param {Voter} voter
 */
function cast(page, voter) {
  return page.evaluate((given) => window.seal.cast(given), voter);
}
