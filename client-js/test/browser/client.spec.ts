// The built client in a real browser, against two real servers.

import { expect } from '@playwright/test';
import { groups } from '../../src/groups/named.js';
import { hex, power } from '../support/oracle.js';
import { test as base, type Tab } from './browsers.js';
import { startSite } from './site.js';

type Site = Awaited<ReturnType<typeof startSite>>;

const test = base.extend<{ site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for dependencies.
  site: async ({}, use) => {
    const site = await startSite(process.env.TWINEXP_SERVERS!.split(','));
    await use(site);
    site.stop();
  },
});

async function reportOf(tab: Tab, site: Site, place: string, scenario: string) {
  await tab.goto(`${site.url}/?${new URLSearchParams({ place, scenario })}`);
  const { report, violations } = await tab.evaluate('outcome');
  expect(violations).toEqual([]);
  return report;
}

const { p, q, g } = groups.modp3072;
const powers = [power(p - 3n, q - 12345n, p), power(5n, -q / 7n, p)].map((z) => z.toString(16));

for (const place of ['page', 'worker', 'module worker']) {
  test(`in a ${place}, outsourced 3072-bit powers are the local ones`, async ({ tab, site }) => {
    const report = await reportOf(tab, site, place, 'outsource');
    expect(report).toMatchObject({
      outsourced: powers,
      local: powers,
      product: '90',
      fixedBase: ['9'],
    });
    expect(hex(report.entry[1])).toBe(power(g, hex(report.entry[0]), p));
  });
}

test('no cookie and no referrer is sent, and no redirect followed', async ({ tab, site }) => {
  const report = await reportOf(tab, site, 'page', 'redirect');
  expect(report).toEqual({ code: 'UNREACHABLE', server: site.url });
  expect([...new Set(site.received.map(({ url }) => url))]).toEqual([
    '/api/v1/info',
    '/api/v1/batch',
  ]);
  expect(JSON.stringify(site.received)).not.toMatch(/voter|referer/);
});

test('an abort rejects with its reason', async ({ tab, site }) => {
  expect(await reportOf(tab, site, 'worker', 'abort')).toBe('the voter left');
});

test("the classic script holds famodulus's client", async ({ tab, site }) => {
  expect(await reportOf(tab, site, 'page', 'famodulus')).toEqual([{ r: '5' }]);
});
