import { expect } from '@playwright/test';
import {
  button,
  expectAccessible,
  expectFailure,
  field,
  finish,
  open,
  SMALL,
  SMALL_BALLOT,
  test,
  through,
} from '../support/fixtures';

test('the first button gives the wait for a Swiss Post ballot, three ways', async ({ page }) => {
  await open(page, '');
  await expect(page.locator('#server1-status')).toHaveText(/Ready: \w+ back end/);
  await expect(page.locator('button').first()).toHaveText('Run');
  await field(page, 'repeats').fill('1');
  await finish(page, 'Run');
  const card = page.locator('#measure-output > .card').first();
  await expect(page.getByTestId('speedup')).toHaveText(/^\d+\.\d+×$/);
  await expect(card).toContainText('a Swiss Post ballot: 10 selections, 3072 bits, verified');
  await expect(card.locator('li')).toHaveText([
    /^Plain BigInt.*\d\sm?s$/,
    /^Browser alone.*WebAssembly kernel.*wasm.*\d\sm?s$/,
    /^With 2 servers1 round trip.*\d\sm?s$/,
  ]);
  await expect(card).toContainText(/'when-faster' (uses the servers|stays in the browser)\. \w/);
  await expect(card).toContainText('The results are equal');
  await expectAccessible(page);
});

test('one server is enough, under verification', async ({ page }) => {
  await open(page, 'measure', { ...SMALL_BALLOT, repeats: '2', server2: '' });
  const output = page.locator('#measure-output');
  await finish(page, 'Run');
  await expect(output).toContainText(/With one server.*results are equal.*2 runs/);

  await open(page, 'measure', { ...SMALL, bits: '', server2: '' });
  await finish(page, 'Run');
  await expect(output).toContainText(/With one server1 round trip.*results are equal/);
  for (const [check, message] of [
    ['challenges', 'Challenges need two servers'],
    ['none', 'always verified'],
  ] as const) {
    await field(page, 'check').selectOption(check);
    await finish(page, 'Run');
    await expectFailure(page, message, 'check');
  }
});

test('of four servers, as many are asked as there are shares', async ({ page, relays }) => {
  await open(page, 'measure', { ...SMALL_BALLOT, ...through(relays), shares: '3' });
  await finish(page, 'Run');
  await expect(page.locator('#measure-output')).toContainText(/3 servers and 1 spare.*are equal/);
  const wasAsked = relays.map(({ seen }) => seen.some(([line]) => line.startsWith('POST')));
  expect(wasAsked).toEqual([true, true, true, false]);

  // A spare would save the call, but spoil its time.
  relays[0].conduct = 'dies';
  await finish(page, 'Run');
  await expectFailure(page, /Server 1 .* did not answer/, 'server1');

  await field(page, 'server1').fill('');
  await field(page, 'server4').fill('');
  await finish(page, 'Run');
  await expectFailure(page, '3 shares need as many servers', 'shares');
});

test('on a phone, the verdict comes into view @firefox', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 560 });
  for (const [screen, start, verdict] of [
    ['measure', 'Run', '.headline'],
    ['sweep', 'Start sweep', '.outcome'],
    ['inspect', 'Send one power', '.verdict'],
  ] as const) {
    await open(page, screen, { ...SMALL, n: '1' });
    await finish(page, start);
    await expect(page.locator(verdict)).toBeInViewport({ ratio: 1 });
  }
});

test('each operation, secret and check gives the local results', async ({ page }) => {
  await open(page, 'measure', { ...SMALL, n: '3', repeats: '2' });
  const output = page.locator('#measure-output');
  for (const [group, operation, secret, check, expected] of [
    ['modp1024', 'product', 'base', 'challenges', '1024/160 bits, secret bases, 1 challenge'],
    ['modp1024', 'fixedBase', 'none', 'verify', 'base at 1024/160 bits, nothing secret, answers'],
    ['electionGuard1', 'batch', 'both', 'none', '4096/160 bits, secret bases and exponents'],
  ] as const) {
    for (const [name, value] of Object.entries({ group, operation, secret, check })) {
      await field(page, name).selectOption(value);
    }
    await finish(page, 'Run');
    await expect(output).toContainText(expected);
    await expect(output).toContainText(/results are equal.*Median and range of 2 runs/);
  }
  await expect(output).toContainText(
    /Blinding.*Round trips2.*Sent[\d,]+ bytes.*Would add[\d.]+\sms/,
  );
  await expectAccessible(page);
});

test('it says so when local wins, and when the baseline is a sample', async ({ page, relay }) => {
  relay.conduct = 'slow';
  await open(page, 'measure', { ...SMALL, n: '1', bits: '2', server2: relay.url });
  await finish(page, 'Run');
  await expect(page.getByRole('heading', { name: 'Local wins' })).toBeVisible();
  await expect(page.locator('#measure-form').getByRole('status')).toContainText('Local wins');
  await expect(page.getByTestId('speedup')).toHaveText(/^0\.\d*[1-9]\d*×$/);
  await expect(page.locator('#measure-output')).toContainText(/stays in the browser.*expected/);
  await expect(page.locator('#measure-output')).not.toContainText('scaled up');

  await open(page, 'measure', { n: '80', secret: 'none', check: 'none', repeats: '1' });
  await finish(page, 'Run');
  await expect(page.locator('#measure-output')).toContainText(/scaled up from \d+ powers/);
});

test('it works by keyboard', async ({ page }) => {
  await open(page, '', SMALL);
  await page.getByRole('link', { name: 'Cast a ballot' }).focus();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'Enter');
  await expect(page.getByTestId('speedup')).toBeVisible();
  await expect(button(page, 'Run')).toBeFocused();

  await press('Shift+Tab', 'Shift+Tab', 'Enter');
  await expect(page).toHaveTitle(/See it work/);
  await button(page, 'Send one power').focus();
  await press('Tab', 'Tab', 'Tab', 'Space', 'Enter');
  await expect(page.locator('#inspect-output')).toContainText('Caught');
});
