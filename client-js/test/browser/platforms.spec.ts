// The classic script on pages whose platform is not the plain one, against two real servers.

import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { installed, NOT_INSTALLED } from '../support/runtimes.js';
import { FIREFOX, openWith, type Tab, test } from './browsers.js';

/** The page runs these files first. */
function openClient(tab: Tab, ...earlier: string[]) {
  const files = [...earlier, new URL('../../dist/twinexp.min.js', import.meta.url)];
  const servers = `self.servers = ${JSON.stringify(process.env.TWINEXP_SERVERS!.split(','))}`;
  return openWith(tab, servers, ...files.map((file) => readFileSync(file, 'utf8')));
}

test("under Angular's zone.js, lists and a draft give the right values", async ({ tab }) => {
  const zone = installed('zone.js/bundles/zone.umd.js');
  test.skip(!zone, NOT_INSTALLED);
  await openClient(tab, zone!);
  const report = await tab.evaluate(`(async () => {
    const { createClient, groups, later, visible } = twinexp;
    const client = createClient({ servers, group: groups.modp1024 });
    const vote = later();
    await client.prepare({ masks: 1 });
    const draft = await client.draft([visible(2n).pow(10n), vote.pow(3n)]);
    const values = [
      ...(await client.batchExp([3n], [5n], { secret: 'both' })),
      ...(await draft.complete([[vote, 5n]])),
    ];
    return [Promise.name, values.join()];
  })()`);
  expect(report).toEqual(['ZoneAwarePromise', '243,1024,125']);
});

test(
  "under Firefox's fingerprint protection, the forecast is of the right size",
  FIREFOX,
  async ({ playwright, launchOptions, launched }) => {
    test.skip(!launched, 'This browser is not installed.');
    const firefoxUserPrefs = {
      'privacy.resistFingerprinting': true,
      'privacy.resistFingerprinting.reduceTimerPrecision.microseconds': 100_000,
    };
    const browser = await playwright.firefox.launch({ ...launchOptions, firefoxUserPrefs });
    try {
      const tab = await browser.newPage();
      await openClient(tab);
      const { tickMs, forecastMs, localMs, areRight } = await tab.evaluate<
        Record<string, number>
      >(`(async () => {
      const { createClient, createLocal, groups } = twinexp;
      const group = groups.modp3072;
      const [bases, exponents] = [group.g, group.q].map((value) => Array(64).fill(value));
      let forecastMs;
      const onStatistics = ({ forecast }) => { forecastMs = forecast.localMs; };
      const start = performance.now();
      await createLocal({ group }).batchExp(bases, exponents, { secret: 'both' });
      const localMs = performance.now() - start;
      const client = createClient({ servers, group, outsource: 'when-faster' });
      const results = await client.batchExp(bases, exponents, { secret: 'both', onStatistics });
      let [before, tickMs] = [performance.now(), 0];
      while (tickMs === 0) tickMs = performance.now() - before;
      return { tickMs, forecastMs, localMs, areRight: results.every((result) => result === 1n) };
    })()`);
      expect([Math.round(tickMs) >= 100, areRight]).toEqual([true, true]);
      // Other programs move both figures, so this is loose. arithmetic/estimate.test.ts is exact.
      expect(forecastMs).toBeGreaterThan(localMs / 5);
    } finally {
      await browser.close();
    }
  },
);
