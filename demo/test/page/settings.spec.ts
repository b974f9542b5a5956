import { expect } from '@playwright/test';
import { groups } from 'twinexp';
import { button, expectFailure, field, finish, open, SMALL, test } from '../support/fixtures';
import { RFC_5114 } from '../support/rfc5114';
import { urls } from '../support/services';

const { p, q } = groups.modp1024;
const hex = p.toString(16);
const AS_IN_RFC = hex.toUpperCase().replace(/.{8}/g, '$& ').replace(/.{54}/g, '$&\n');
const CUSTOM = { ...SMALL, n: '1', group: 'custom' };

test('a pasted group is measured @firefox', async ({ page }) => {
  await open(page, 'measure', CUSTOM);
  await field(page, 'p').fill(AS_IN_RFC);
  await field(page, 'q').fill(`q = 0x${q.toString(16)}`);
  await field(page, 'g').fill('The generator is: 2.');
  await finish(page, 'Run');
  await expect(page.locator('#measure-output')).toContainText(
    /1024\/160 bits.*verified.*are equal/,
  );
});

test('a bad group says what to change, and marks the field', async ({ page }) => {
  // 2^127 - 1 is prime, but not a safe prime.
  const unsafe = (2n ** 127n - 1n).toString(16);
  for (const [settings, message, ...fields] of [
    [{}, 'Paste a number', 'p'],
    [{ p: '12 xyz' }, '“x” in it', 'p'],
    [{ p: `{"p": "${hex}", "g": "2"}` }, 'one number in each box', 'p'],
    [{ p: `${AS_IN_RFC}\n[Page 4]\nFF` }, 'page break', 'p'],
    [{ p: 'Ag==' }, 'base64', 'p'],
    [{ p: hex.slice(0, -8), q: q.toString(16) }, 'It has 992 bits', 'p'],
    [{ p: `${p}`, q: `${q}` }, 'probably decimal', 'radix'],
    [{ p: hex, radix: 'decimal' }, 'to Hexadecimal', 'radix', 'p'],
    [{ p: hex, q: 'b' }, 'q does not divide', 'q'],
    [{ p: hex, g: '1' }, 'g must lie', 'g'],
    [{ p: hex, work: 'swissPost' }, "needs the group's q and g", 'q', 'g'],
    [{ p: unsafe }, 'Set “Check” to Challenges', 'check'],
    [{ p: unsafe, check: 'none', secret: 'both' }, 'needs a safe prime p', 'secret'],
  ] as [Record<string, string>, string, ...string[]][]) {
    await open(page, 'measure', { ...CUSTOM, ...settings });
    await finish(page, 'Run');
    await expectFailure(page, message, ...fields);
  }
});

test('in a group without verification, the advice leads to a run that works', async ({ page }) => {
  const equal = page.getByText('The results are equal');
  await open(page, 'measure', { ...CUSTOM, ...RFC_5114, server2: '' });
  for (const check of ['verify', 'none', 'challenges']) {
    await field(page, 'check').selectOption(check);
    await finish(page, 'Run');
    await expectFailure(
      page,
      'Name a second server and set “Check” to Challenges',
      'check',
      'server2',
    );
  }
  await field(page, 'server2').fill(urls().server2);
  await finish(page, 'Run');
  await expect(equal).toBeVisible();

  await field(page, 'secret').selectOption('none');
  await field(page, 'check').selectOption('verify');
  await finish(page, 'Run');
  await expect(page.locator('#measure-output')).toContainText(
    /answers compared.*results are equal/,
  );

  const toy = {
    work: 'swissPost',
    radix: 'decimal',
    p: '23',
    q: '11',
    g: '2',
    check: 'challenges',
  };
  await open(page, 'measure', { ...CUSTOM, ...toy });
  await finish(page, 'Run');
  await expect(equal).toBeVisible();
});

test('the test of a huge group can be cancelled @firefox', async ({ page }) => {
  await open(page, 'measure', { ...CUSTOM, p: (2n ** 11213n - 1n).toString(16) });
  await button(page, 'Run').click();
  await expect(page.locator('#measure-form')).toContainText('Testing the group');
  await button(page, 'Cancel').click();
  await expect(page.locator('#measure-form')).toContainText('Cancelled.');
  await expect(button(page, 'Run')).toBeFocused();
  await field(page, 'group').selectOption('modp1024');
  await finish(page, 'Run');
  await expect(page.locator('.headline')).toBeVisible();
});

test('a bad number or address says what to change, and marks the field', async ({ page }) => {
  const { server1, server2 } = urls();
  await open(page, 'measure', { ...SMALL, n: '1,000' });
  await expect(page.locator('#measure-summary')).toContainText('1,000 powers');
  for (const [name, text, message, ...fields] of [
    ['n', '1.000', 'powers must be a whole number from 1 to 10,000', 'n'],
    ['repeats', '0', 'repeats must be', 'repeats'],
    ['server2', server2.replace('http://', ''), 'Server 2 needs a full address', 'server2'],
    ['server2', `${server2}/?key=1`, 'no user name', 'server2'],
    ['server2', `${server2}/api/v1`, 'leave out “/api/v1”', 'server2'],
    ['server2', `${server2}/twinexp`, 'Server 2', 'server2'],
    ['server2', 'http://plain.invalid', 'Allow plain HTTP', 'server2', 'insecure'],
    ['server2', `${server1}/`, 'the same operator', 'server1', 'server2'],
  ] as const) {
    const before = await field(page, name).inputValue();
    await field(page, name).fill(text);
    await finish(page, 'Run');
    await expectFailure(page, message, ...fields);
    await field(page, name).fill(before);
    await expect(page.getByRole('alert').or(page.locator('[aria-invalid]'))).toHaveCount(0);
  }

  await open(page, 'inspect', { ...SMALL, secret: 'base' });
  for (const [text, message] of [
    ['0', 'must be above 0'],
    ['4.2', 'a whole number'],
  ] as const) {
    await field(page, 'number').fill(text);
    await finish(page, 'Send one power');
    await expectFailure(page, message, 'number');
  }
});

test('on a phone the settings come before the results, and open at a fault', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, 'inspect', { ...SMALL, secret: 'both' });
  await finish(page, 'Send one power');
  await page.getByText('secrecy, check, servers').click();
  await expect(field(page, 'secret')).toBeInViewport();

  await open(page, 'measure', { work: 'powers', n: 'many' });
  await expect(field(page, 'n')).toBeHidden();
  await finish(page, 'Run');
  await expect(field(page, 'n')).toBeVisible();
});
