import { expect } from '@playwright/test';
import {
  button,
  download,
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

test("the first button times Zurich's ballot three ways, before the vote and after", async ({
  page,
}) => {
  await open(page, '');
  await expect(page.locator('#server1-status')).toHaveText(/Ready: \w+ back end/);
  await expect(page.locator('button').first()).toHaveText('Run');
  await expect(field(page, 'group')).toHaveValue('modp3072');
  await field(page, 'group').selectOption('modp1024');
  await field(page, 'repeats').fill('1');
  await finish(page, 'Run');
  const output = page.locator('#measure-output');
  await expect(output).toContainText('a Swiss Post ballot: 37 selections, 1024 bits, verified');
  for (const title of ['The work before the vote', 'The wait after the vote']) {
    const card = output.locator('.card', { hasText: title });
    await expect(card.locator('.headline')).toHaveText(/^([1-9][\d.]+×|About )as fast .* as /);
    await expect(card.locator('li')).toHaveText([
      /^Plain BigInt.*\d\sm?s$/,
      /^Browser alone.*kernel wasm.*\d\sm?s$/,
      /^With servers2 servers.*\d\sm?s$/,
    ]);
  }
  await expect(output).toContainText(
    /the rest (with servers|in the browser alone).*results are equal/,
  );
  await expectAccessible(page);
});

test('where nothing is sent there is no ratio, no phase and no forecast of a gain', async ({
  page,
}) => {
  const output = page.locator('#measure-output');
  const settings = { ...SMALL, server2: '', operation: 'fixedBase', n: '4', bits: '' };
  await open(page, 'measure', { ...settings, repeats: '3' });
  await finish(page, 'Run');
  await expect(output).toContainText(/^Nothing was sent.*computed this in the browser alone/);
  await expect(output).not.toContainText(/×|Blinding|Mobile/);

  await page.getByRole('link', { name: 'Sweep' }).click();
  await finish(page, 'Start sweep');
  await expect(page.locator('#sweep-output .outcome')).toContainText('nothing was sent');
  await expect(page.locator('#sweep-output td:nth-child(4)')).toHaveText(
    Array(3).fill('nothing sent'),
  );
  const rows = JSON.parse((await download(page, 'Export JSON')).text);
  const none = { speedup: '', blindingMs: '', waitingMs: '', checkingMs: '', breakEvenN: '' };
  for (const row of [rows[2], rows[6], rows[10]])
    expect(row).toMatchObject({ requests: 0, ...none });

  // With so many powers of each base, one server is never asked, however this device is priced.
  await open(page, 'measure', { ...SMALL_BALLOT, selections: '8', server2: '' });
  await finish(page, 'Run');
  await expect(output.locator('.headline')).toHaveText(Array(2).fill(/^Nothing was sent/));
  await expect(output).not.toContainText(/×|Traffic/);
});

test('one server is enough, under verification', async ({ page }) => {
  const output = page.locator('#measure-output');
  await open(page, 'measure', { ...SMALL, group: 'modp2048', bits: '', server2: '' });
  await finish(page, 'Run');
  await expect(output).toContainText(/With serversone server.*results are equal.*Round trips1/);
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
  // The spare is never needed, so its state does not matter.
  relays[3].conduct = 'broken';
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
    ['sweep', 'Start sweep', '.output .outcome'],
    ['inspect', 'Send one power', '.output .verdict'],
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

test('it says so when the browser alone wins, and when the baseline is a sample', async ({
  page,
  relay,
}) => {
  relay.conduct = 'slow';
  await open(page, 'measure', { ...SMALL, n: '1', bits: '2', server2: relay.url });
  await finish(page, 'Run');
  const lead = /^[1-9][\d.]+× ?as fast in the browser alone as with servers/;
  await expect(page.locator('.headline')).toHaveText(lead);
  await expect(page.locator('#measure-form').getByRole('status')).toHaveText(lead);
  await expect(page.locator('#measure-output')).toContainText(/in the browser alone, .*expected/);
  await expect(page.locator('#measure-output')).not.toContainText('scaled up');

  await open(page, 'measure', {
    work: 'powers',
    n: '80',
    secret: 'none',
    check: 'none',
    repeats: '1',
  });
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
  await expect(page.locator('.headline')).toBeVisible();
  await expect(button(page, 'Run')).toBeFocused();

  await press('Shift+Tab', 'Shift+Tab', 'Enter');
  await expect(page).toHaveTitle(/See it work/);
  await button(page, 'Send one power').focus();
  await press('Tab', 'Tab', 'Tab', 'Space', 'Enter');
  await expect(page.locator('#inspect-output')).toContainText('Caught');
});
