import { expect, type Page } from '@playwright/test';
import { expectAccessible, field, finish, open, SMALL, test } from '../support/fixtures';

const MARKUP = '<img src=x id=injected>';
const TABS = {
  measure: 'Measure',
  sweep: 'Sweep',
  inspect: 'See it work',
  ballot: 'Cast a ballot',
};

const tab = (page: Page, name: string) => page.getByRole('link', { name });
const address = async (page: Page) => new URL(await page.evaluate(() => location.href));

/** The screen, the tab, the title, the form and the address all say the same. */
async function expectAt(page: Page, screen: keyof typeof TABS, n: string) {
  await expect(page.locator(`#${screen}-form`)).toBeVisible();
  await expect(page.locator('[aria-current=page]')).toHaveText(TABS[screen]);
  await expect(page).toHaveTitle(`${TABS[screen]} · twinexp`);
  await expect(field(page, 'n')).toHaveValue(n);
  const { hash, searchParams } = await address(page);
  expect([hash || '#measure', searchParams.get('n')]).toEqual([`#${screen}`, n]);
}

test('Back, Forward and reload keep the screen, the form and the address together @firefox', async ({
  page,
}) => {
  await open(page, '', SMALL);
  await field(page, 'n').fill('5');
  await tab(page, 'Sweep').click();
  await field(page, 'n').fill('77');
  await expectAt(page, 'sweep', '77');

  await page.evaluate(() => history.back());
  await expectAt(page, 'measure', '5');
  await page.evaluate(() => history.forward());
  await expectAt(page, 'sweep', '77');
  await page.reload();
  await expectAt(page, 'sweep', '77');
  await page.evaluate(() => history.back());
  await expectAt(page, 'measure', '5');
  for (const screen of ['sweep', 'inspect', 'ballot'] as const) {
    await tab(page, TABS[screen]).click();
    await expectAt(page, screen, '5');
  }
});

test("the visitor's number and vote stay out of the address", async ({ page }) => {
  await open(page, 'inspect');
  await page.getByLabel('Your number').fill('918273645');
  await tab(page, 'Cast a ballot').click();
  await page.getByLabel('A park').check();
  expect([...(await address(page)).searchParams.keys()]).toEqual(['server1', 'server2']);
});

test('what a link holds that the page does not know is named', async ({ page }) => {
  await open(page, 'nowhere', {
    work: 'powers',
    group: 'ffdhe2048',
    secret: 'all',
    cheat: 'yes',
    size: '3',
  });
  await expect(page.locator('#link-notice')).toContainText(
    '“secret=all”, “cheat=yes”, “size=3”, “#nowhere” in the link',
  );
  await expect(page.locator('#measure-summary')).toContainText('2048/2047 bits, secret exponents');
  expect([...(await address(page)).searchParams.keys()]).toEqual([
    'work',
    'group',
    'server1',
    'server2',
  ]);
});

test('a result is marked while a setting that it used differs', async ({ page }) => {
  await open(page, 'measure', SMALL);
  const notice = page.getByText('The settings have changed');
  await finish(page, 'Run');
  await expect(notice).toBeHidden();
  await field(page, 'check').selectOption('none');
  await expect(notice).toBeVisible();
  await expectAccessible(page);
  await page.getByText('secrecy, check, servers').click();
  await field(page, 'check').selectOption('verify');
  await expect(notice).toBeHidden();

  await tab(page, 'See it work').click();
  await finish(page, 'Send one power');
  await page.getByLabel('Your number').fill('43');
  await expect(notice).toBeVisible();
  await tab(page, 'Measure').click();
  await expect(notice).toBeHidden();
});

test('text from a link or a server stays text', async ({ page, relay }) => {
  relay.info = { backend: MARKUP };
  const names = ['n', 'bits', 'c', 'p', 'secret', 'preset', 'device', 'server1', MARKUP];
  await open(page, MARKUP, {
    ...Object.fromEntries(names.map((name) => [name, MARKUP])),
    server2: relay.url,
    work: 'powers',
  });
  await expect(page.locator('#link-notice')).toContainText(MARKUP);
  await expect(page.locator('#server2-status')).toContainText(MARKUP);
  await finish(page, 'Run');
  await expect(field(page, 'n')).toHaveValue(MARKUP);
  await expect(page.locator('#injected')).toHaveCount(0);
  await expectAccessible(page);
});
