import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { Relay } from './relay';
import { urls } from './services';

/** Settings for tests in which size is not the point. */
export const SMALL = { work: 'powers', group: 'modp1024', bits: '160', n: '8', repeats: '1' };

export const SMALL_BALLOT = { work: 'chVote', group: 'modp1024', selections: '2', repeats: '1' };

/**
 * Firefox logs this when a call is aborted in the middle of an answer, even though the rejection is
 * handled. Playwright reports it as if it were uncaught.
 */
const ABORTED_READ = /^Failed to read data from the ReadableStream: .*operation was aborted/;
/** And this when a server is down. */
const FAILED_REQUEST = /^Cross-Origin Request Blocked: .*CORS request did not succeed/;

type Relays = [Relay, Relay, Relay, Relay];

export const test = base.extend<{ installed: undefined; relays: Relays; relay: Relay }>({
  installed: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use, { project, skip }) => {
      skip(!project.metadata.installed, 'This browser is not installed.');
      await use(undefined);
    },
    { auto: true },
  ],

  /** A page that fails its test on an uncaught error, a breach of its policy or a foreign request. */
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', ({ name, message }) => {
      const text = `${name}: ${message}`;
      if (!ABORTED_READ.test(text) && !FAILED_REQUEST.test(text)) faults.push(text);
    });
    page.on('console', (message) => {
      if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
    });
    page.on('request', (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  /** Four operators, in front of the two real servers by turns. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  relays: async ({}, use) => {
    const targets = [...urls().servers, ...urls().servers];
    const relays = await Promise.all(targets.map((target) => new Relay(target).start()));
    for (const relay of relays.slice(2)) relay.info = { operator: relay.url };
    await use(relays as Relays);
    for (const relay of relays) relay.stop();
  },

  /** In front of server 2. */
  relay: ({ relays }, use) => use(relays[1]),
});

/** The settings that name these relays as the servers. */
export function through(relays: Relay[]): Record<string, string> {
  return Object.fromEntries(relays.map(({ url }, index) => [`server${index + 1}`, url]));
}

export function addressOf(screen: string, settings: Record<string, string>): string {
  const { site, server1, server2 } = urls();
  const query = new URLSearchParams({ server1, server2, ...settings });
  return `${site}/?${query}${screen && `#${screen}`}`;
}

export async function open(page: Page, screen: string, settings: Record<string, string> = {}) {
  await page.goto(addressOf(screen, settings));
}

export function button(page: Page, name: string) {
  return page.getByRole('button', { name });
}

export function field(page: Page, name: string) {
  return page.locator(`[name=${name}]`);
}

/** Presses a button that starts a run, and waits until the run has ended. */
export async function finish(page: Page, name: string) {
  await button(page, name).click();
  await ended(page, name);
}

export async function ended(page: Page, name: string) {
  // Waits on the change itself. An assertion would poll, at up to a second's delay.
  await page.waitForFunction(
    (start) => start?.getAttribute('aria-disabled') === 'false',
    await button(page, name).elementHandle(),
    { polling: 20 },
  );
}

/** The page shows this failure, and marks these fields and no others. */
export async function expectFailure(page: Page, text: string | RegExp, ...fields: string[]) {
  await expect(page.getByRole('alert')).toContainText(text);
  const marked = page.locator('[aria-invalid]');
  expect(await marked.evaluateAll((all) => all.map((one) => one.getAttribute('name')))).toEqual(
    fields,
  );
}

export async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
}

/** The page as it stands passes axe and hides nothing sideways: wide and light, narrow and dark. */
export async function expectAccessible(page: Page) {
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 320],
  ] as const) {
    await page.setViewportSize({ width, height: 800 });
    // The rules are the same in every browser, so one is enough.
    if (test.info().project.name === 'chromium') {
      await page.emulateMedia({ colorScheme });
      // The legacy mode opens no second page, which would double the time.
      expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
    }
    const overflowing = () =>
      [...document.querySelectorAll('html, .card, .table')]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.textContent?.slice(0, 40));
    await expect.poll(() => page.evaluate(overflowing)).toEqual([]);
  }
}
