import { expect, type Locator, type Page } from '@playwright/test';
import { modPow } from 'bigint-mod-arith';
import { groups } from 'twinexp';
import {
  button,
  expectAccessible,
  expectFailure,
  field,
  finish,
  open,
  SMALL,
  test,
  through,
} from '../support/fixtures';

const { p, q } = groups.modp1024;

const output = (page: Page) => page.locator('#inspect-output');
const table = (page: Page, step = 'Compute the power') => page.getByRole('table', { name: step });
const row = (page: Page, name: string, step?: string) =>
  table(page, step).getByRole('row', { name: new RegExp(`^${name} `) });
const fact = (page: Page, name: string) => output(page).locator(`dt:text-is("${name}") + dd`);

async function send(page: Page, settings: Record<string, string> = {}) {
  for (const [name, value] of Object.entries(settings)) await field(page, name).selectOption(value);
  await finish(page, 'Send one power');
}

/** The long numbers in a part of the page. Each is given in decimal and in hex, which must agree. */
async function digitsIn(part: Locator): Promise<bigint[]> {
  const numbers = (await part.locator('.digits').allTextContents()).map(BigInt);
  const inRadix = (first: number) => numbers.filter((_, index) => index % 2 === first);
  expect(inRadix(0)).toEqual(inRadix(1));
  return inRadix(0);
}

test('a sceptic can redo the sum and the power from the page alone', async ({ page, relays }) => {
  const typed = 123456789012345678901234567890n;
  await open(page, 'inspect', { ...SMALL, ...through(relays) });
  await field(page, 'number').fill(typed.toLocaleString('en'));
  await send(page, { check: 'none' });
  await expect(fact(page, 'Your number')).toHaveText(`${typed}`);
  await fact(page, 'Modulus p').locator('summary').click();
  await expect(page.getByText(`${p}`, { exact: true })).toBeVisible();

  const [base] = await digitsIn(fact(page, 'Base'));
  expect(await digitsIn(fact(page, 'Result'))).toEqual([modPow(base!, typed, p)]);
  const shares = await digitsIn(row(page, 'Exponent'));
  expect(shares.pop()).toBe(typed);
  expect(shares.reduce((sum, share) => sum + share) % q).toBe(typed);
  await expect(row(page, 'Exponent').locator('.tag')).toHaveText(Array(4).fill('share'));
  expect(await digitsIn(row(page, 'Answer'))).toEqual(
    [...shares, typed].map((exponent) => modPow(base!, exponent, p)),
  );
  await expectAccessible(page);
});

test('the shares are fresh, and recombine under each check', async ({ page }) => {
  await open(page, 'inspect', SMALL);
  const seen = new Set<bigint>();
  for (const [check, joined] of [
    ['none', ': 42your number'],
    ['verify', ': 21half of your number, rounded down'],
  ] as const) {
    await send(page, { check });
    await expect(row(page, 'Exponent')).toContainText(joined);
    for (const share of await digitsIn(row(page, 'Exponent'))) seen.add(share);
  }
  expect(seen.size).toBe(4);

  await send(page, { check: 'challenges' });
  const meanings = await row(page, 'Exponent \\d').locator('.joined').allTextContents();
  expect(meanings.map((text) => text.split(': ')[1]).toSorted()).toEqual([
    '0a decoy',
    '42your number',
  ]);
});

test('each number is marked, under every kind of secrecy', async ({ page, relays }) => {
  await open(page, 'inspect', { ...SMALL, ...through(relays.slice(0, 3)) });
  await send(page, { secret: 'none' });
  await expect(row(page, 'Exponent')).toContainText(/(42 public){3}your number, in the clear/);

  await send(page, { secret: 'base' });
  const [first, second, masked] = await digitsIn(row(page, 'Base'));
  expect((42n * first! * second!) % p).toBe(masked);
  await expect(row(page, 'Base').locator('.tag')).toHaveText(['mask', 'mask', 'masked']);
  await expect(row(page, 'Base')).toContainText('quotient: 42your number');

  await send(page, { secret: 'both', group: 'electionGuard1' });
  await expect(row(page, 'Exponent')).toContainText('sum: 21half of your number');
  await expect(row(page, 'Base')).toContainText('your base times the mask');
  await expect(row(page, 'Base', 'Take the mask off')).toContainText('the constant h');
  await expect(output(page).locator('h3')).toHaveText([
    /In your browser/,
    /Make a mask/,
    /Check the mask/,
    /Compute the power/,
    /Take the mask off/,
    /Check the answers/,
  ]);

  await open(page, 'inspect', { group: 'modp2048', server2: '' });
  await send(page);
  await expect(output(page)).toContainText(/equals the local one.*One server gets no share/);
  await expect(table(page, 'Ask the one server').locator('[data-role=share]')).toHaveCount(0);
});

test('with no spare, a lie passes or is refused', async ({ page }) => {
  await open(page, 'inspect', { ...SMALL, cheat: 'on' });
  await send(page, { check: 'none' });
  await expect(output(page)).toContainText(/Missed.*Server 2 lied, as simulated/);
  await expect(row(page, 'Answer').locator('.tag')).toHaveText(['answer', 'altered']);
  await send(page, { check: 'verify' });
  await expect(output(page)).toContainText(/Caught.*no spare.*none released/);
  await expect(page.locator('#server2-status')).toContainText('Ready');

  await send(page, { secret: 'none', check: 'none' });
  await expect(output(page)).toContainText(/equals the local one.*no answer of Server 2's/);
});

test('the shares that left before an outage are shown, and no switch is ignored', async ({
  page,
  relays,
}) => {
  const pair = relays.slice(0, 2);
  await open(page, 'inspect', {
    ...SMALL,
    ...through(pair),
    check: 'none',
    cheat: 'on',
    outage: 'on',
  });
  await send(page);
  await expectFailure(page, 'switched off cannot lie', 'cheat', 'outage');
  await page.getByLabel('Switch it off').uncheck();
  await page.getByLabel('Switch it off').check();
  await expect(page.getByLabel('Make it lie')).not.toBeChecked();

  await send(page);
  await expect(output(page)).toContainText(/The call failed.*Server 2 was switched off.*no spare/);
  const shown = await digitsIn(row(page, 'Exponent'));
  await expect.poll(() => pair.flatMap(({ exponents }) => exponents)).toEqual(shown);
  await expect(row(page, 'Answer')).toContainText('none came');

  await finish(page, 'Count the catches');
  await expectFailure(page, 'A count needs every server to answer', 'outage');
});

test('a spare takes over from a liar or an outage, with fresh shares', async ({ page, relays }) => {
  await open(page, 'inspect', { ...SMALL, cheat: 'on', ...through(relays.slice(0, 2)) });
  // The port after the relay's is not this test's, so the page must not reach it.
  const next = `http://127.0.0.1:${Number(new URL(relays[1].url).port) + 1}`;
  await page.route(`${next}/**`, (route) => route.abort());
  await button(page, 'Add a spare').click();
  await expect(button(page, 'Remove the spare')).toBeFocused();
  await expect(page.locator('#spare-note')).toHaveText(`Server 3, at ${next}, is now the spare.`);
  await expect(field(page, 'shares')).toHaveValue('2');
  await expect(field(page, 'server3')).toHaveValue(next);
  await field(page, 'server3').fill(relays[2].url);
  await page.unrouteAll();

  await send(page);
  await expect(output(page)).toContainText(
    /A spare took over.*Server 2 lied.*Server 1 and Server 3/,
  );
  await page.getByText('The round that was thrown away').click();
  expect(new Set(await digitsIn(row(page, 'Exponent'))).size).toBe(4);
  await expectAccessible(page);

  await page.setViewportSize({ width: 1280, height: 800 });
  await page.getByLabel('Switch it off').check();
  await send(page, { faulty: 'server1', secret: 'both' });
  await expect(output(page)).toContainText(/A spare took over.*Server 1 was switched off/);
  await expect(table(page).locator('th')).toContainText(['Server 2', 'Server 3']);
  await expect(output(page)).not.toContainText('kept the masked base');

  // The lie comes once the mask is made, so the second round has the same masked base.
  await page.getByLabel('Make it lie').check();
  await send(page);
  await expect(output(page)).toContainText(/A spare took over.*It kept the masked base/);
  await page.getByText('The round that was thrown away').click();
  expect(new Set(await digitsIn(row(page, 'Base'))).size).toBe(1);
});

test('the client decides which servers to use, whatever is really wrong with one', async ({
  page,
  relays,
}) => {
  await open(page, 'inspect', { ...SMALL, ...through(relays.slice(0, 3)), shares: '2' });
  for (const [conduct, event, status] of [
    ['lies', 'Server 2 really lied', 'gave a wrong answer'],
    ['refuses', 'HTTP 403', 'refused a request'],
    ['broken', 'HTTP 503', 'refused a request'],
    ['dies', 'did not answer', 'did not answer'],
  ] as const) {
    relays[1].conduct = conduct;
    await send(page);
    await expect(output(page)).toContainText(
      new RegExp(`A spare took over.*${event}.*not simulated.*Server 1 and Server 3`),
    );
    await expect(page.locator('#server2-status')).toContainText(status);
  }

  relays[1].conduct = 'honest';
  relays[2].conduct = 'broken';
  await send(page);
  await expect(output(page).locator('.verdict')).toHaveText('The result equals the local one');
  await expect(page.locator('#server2-status')).toContainText('Ready');
});

test('the catch rate follows c/(c+1), beside the range of chance', async ({ page }) => {
  await open(page, 'inspect', { cheat: 'on' });
  await finish(page, 'Count the catches');
  const column = (index: number) => page.locator(`#trials-output td:nth-child(${index})`);
  const cells = await column(2).allTextContents();
  const [none, c1, c2, c3, c7, verified] = cells.map((text) => Number.parseInt(text, 10));
  expect([none, verified]).toEqual([0, 40]);
  // The mean is 111.7 and the deviation 5.5, so these bounds fail once in ten million runs.
  expect(c1! + c2! + c3! + c7!).toBeGreaterThan(80);
  expect(c1! + c2! + c3! + c7!).toBeLessThan(142);
  await expect(column(4).nth(1)).toHaveText('12 to 28');
  await expectAccessible(page);
});
