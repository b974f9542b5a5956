// The page of docs/guide.md, as it is printed, against real servers.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { expect, type Page, test } from '@playwright/test';
import { buildSync } from 'esbuild';

test.skip(() => !test.info().project.metadata.installed, 'This browser is not installed.');

const root = new URL('../../../', import.meta.url);
const guide = readFileSync(new URL('docs/guide.md', root), 'utf8');
const blocks = (kind: string) =>
  [...guide.matchAll(new RegExp(`^\`\`\`${kind}\n(.*?)^\`\`\``, 'gms'))]
    .map(([, code]) => code)
    .join('');
const servers = () => process.env.TWINEXP_SERVERS!.split(',');

/** Gives the list of the POST requests that the page makes. */
async function open(page: Page, moreOptions = '') {
  const contents = blocks('js')
    .replace(/http:\/\/127\.0\.0\.1:808([12])/g, (_, number) => servers()[number - 1])
    .replace("  fallback: 'local',\n", (line) => line + moreOptions);
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: fileURLToPath(root) },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const files: Record<string, [string, string]> = {
    '/': ['text/html', blocks('html')],
    '/vote.js': ['text/javascript', outputFiles[0].text],
  };
  const site = createServer(({ url = '' }, response) => {
    const [type, body] = files[url] ?? ['text/plain', ''];
    response.writeHead(200, { 'content-type': type }).end(body);
  });
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  const posts: string[] = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  return posts;
}

async function vote(page: Page) {
  await page.getByRole('combobox').first().selectOption('List A');
  await page.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Go back' }).click();
  await page.getByRole('combobox').last().selectOption('List C');
  await page.getByRole('button', { name: 'Review' }).click();
  await expect(page.locator('#summary')).toHaveText('List A, Blank, List C');
  await page.getByRole('button', { name: 'Seal' }).dblclick();
  await expect(page.getByRole('status')).toHaveText(/its proof is valid/, { timeout: 60_000 });
  return page.getByRole('listitem').allTextContents();
}

test('a ballot is drafted by both servers, and sealed in the page', async ({ page }) => {
  const posts = await open(page);
  expect(await vote(page)).toEqual([]);
  expect(posts.sort()).toEqual(
    servers()
      .map((url) => `${url}/api/v1/evaluate`)
      .sort(),
  );
});

test('an outage is listed, and costs no vote', async ({ page }) => {
  await page.route(`${servers()[1]}/**`, (route) => route.abort());
  await open(page);
  expect(await vote(page)).toEqual([expect.stringContaining(`UNREACHABLE: ${servers()[1]}`)]);
});

test('a liar is named, and costs no vote', async ({ page }) => {
  await open(page, blocks('js lie'));
  expect(await vote(page)).toEqual([expect.stringMatching(`^CHECK_FAILED: .*${servers()[1]}`)]);
});
