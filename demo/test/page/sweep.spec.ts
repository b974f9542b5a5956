import { expect } from '@playwright/test';
import { toCsv } from '../../src/sweep/csv';
import {
  button,
  download,
  ended,
  expectAccessible,
  field,
  finish,
  open,
  SMALL,
  test,
} from '../support/fixtures';
import { urls } from '../support/services';

test('a sweep shows and exports what it measured, whatever is edited meanwhile', async ({
  page,
  relay,
}) => {
  relay.conduct = 'slow';
  await open(page, 'sweep', { ...SMALL, operation: 'product', n: '3', server2: relay.url });
  await button(page, 'Start sweep').click();
  await field(page, 'server2').fill(urls().server2);
  await ended(page, 'Start sweep');
  const output = page.locator('#sweep-output');
  await expect(output.getByRole('heading')).toHaveText(
    'A product of powers in the group modp1024, 1024/160 bits',
  );
  await expect(output).toContainText(/no break-even up to N\s=\s3.*One run at each point/);
  await expect(page.getByText('The settings have changed')).toBeVisible();
  await expect(page.getByRole('img', { name: 'against N' }).locator('canvas')).toHaveCount(2);
  await expect(output.locator('td:first-child')).toHaveText(['1 power', '2 powers', '3 powers']);

  await page.getByLabel('Name of this device').fill('=SUM(1,"2")');
  const rows = JSON.parse((await download(page, 'Export JSON')).text);
  expect(rows).toHaveLength(3 * 4);
  const [bigint, local, chosen] = rows.slice(-4);
  expect([bigint.arithmetic, local.arithmetic]).toEqual(['bigint', expect.stringMatching(/^wasm/)]);
  expect(chosen).toMatchObject({
    n: 3,
    operation: 'product',
    group: 'modp1024',
    method: 'With servers: secret exponents, verified',
    breakEvenN: '',
    roundTrips: 1,
    whenFaster: 'browser',
    complete: true,
    server2: relay.url,
    backend1: expect.stringMatching(/\w/),
    device: '=SUM(1,"2")',
  });
  expect(new URL(chosen.link).searchParams.get('server2')).toBe(relay.url);
  expect(chosen.speedup).toBeCloseTo(local.medianMs / chosen.medianMs, 2);
  const headings = await output.locator('th').allTextContents();
  expect(headings.slice(1, -1).map((text) => text.toLowerCase())).toEqual(
    rows.slice(-4).map(({ method }: { method: string }) => method.toLowerCase()),
  );
  expect(await download(page, 'Export CSV')).toEqual({
    name: 'twinexp-sweep.csv',
    text: toCsv(rows),
  });
  await expectAccessible(page);
});

test('the famodulus grid keeps its points when it is cancelled, marked as incomplete', async ({
  page,
}) => {
  await open(page, 'sweep', { preset: 'famodulus', repeats: '1' });
  await button(page, 'Start sweep').click();
  await expect(page.locator('#sweep-form')).toContainText(/Point [2-9] of 12/);
  await button(page, 'Cancel').click();
  await expect(page.getByText('The run stopped early')).toBeVisible();
  await expect(page.locator('#sweep-output thead').first()).toContainText(
    /1 challenge.*unchecked.*nothing secret/,
  );
  const rows = JSON.parse((await download(page, 'Export JSON')).text);
  expect(rows[0]).toMatchObject({ n: 50, modulusBits: 1024, exponentBits: 1023 });
  for (const row of rows) expect(row.complete).toBe(false);
  const csv = { name: 'twinexp-sweep-incomplete.csv', text: toCsv(rows) };
  expect(await download(page, 'Export CSV')).toEqual(csv);
});

test('the NIST and RSA sizes need no server', async ({ page }) => {
  await open(page, 'sweep', { preset: 'sizes', repeats: '1', server1: '', server2: '' });
  await finish(page, 'Start sweep');
  const sizes = '2048/224 3072/256 7680/384 15360/512 1024/2048 1536/3072 3840/7680 7680/15360';
  const rows = sizes
    .split(' ')
    .map((size) => new RegExp(`^${size} bits([\\d.]+\\sm?s){2}[\\d.]+×$`));
  await expect(page.locator('#sweep-output tbody tr')).toHaveText(rows);
});
