// Both builds of the kernel in a real browser, on a page with a strict Content Security Policy.

import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base, expect, type Page } from '@playwright/test';
import { buildSync } from 'esbuild';
import { checks, VECTOR_FILES } from '../arithmetic/suite.js';
import { sharedData } from '../support/oracle.js';

/** It picks an arithmetic as it loads, so that the page's policy applies. */
const contents = `
  import { LocalEngine } from '../../src/local/engine.js';
  import * as suite from '../arithmetic/suite.js';
  import { withoutFusedKernel } from '../support/refusal.js';

  self.suite = suite;
  self.violations = [];
  addEventListener('securitypolicyviolation', ({ blockedURI }) => violations.push(blockedURI));
  self.pick = (choice) => {
    try {
      return new LocalEngine(23n, choice).arithmetic;
    } catch ({ code }) {
      return code;
    }
  };
  const choice = new URLSearchParams(location.search).get('choice');
  self.picked = choice === 'plain' ? withoutFusedKernel(() => pick('auto')) : pick(choice);
`;
const script = buildSync({
  stdin: { contents, resolveDir: import.meta.dirname },
  bundle: true,
  target: 'es2020',
  write: false,
}).outputFiles[0].text;

const test = base.extend<{ open: (policy: string, choice: string) => Promise<Page> }>({
  open: async ({ page }, use) => {
    const server = createServer(({ url }, response) => {
      const { pathname, searchParams } = new URL(url!, 'http://127.0.0.1');
      const isScript = pathname === '/suite.js';
      response.writeHead(200, {
        'content-type': isScript ? 'text/javascript; charset=utf-8' : 'text/html',
        'content-security-policy': `script-src ${searchParams.get('policy') ?? "'none'"}`,
      });
      response.end(isScript ? script : '<!doctype html><script src="/suite.js"></script>');
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const { port } = server.address() as AddressInfo;
    await use(async (policy, choice) => {
      await page.goto(`http://127.0.0.1:${port}/?${new URLSearchParams({ policy, choice })}`);
      return page;
    });
    server.close().closeAllConnections();
  },
});

test.skip(() => !test.info().project.metadata.installed, 'This browser is not installed.');

const [STRICT, ALLOWING] = ["'self'", "'self' 'wasm-unsafe-eval'"];

for (const [build, choice] of [
  ['wasm-fma', 'auto'],
  ['wasm', 'plain'],
]) {
  test.describe(`the ${build} build`, () => {
    test.beforeEach(async ({ open }) => {
      const page = await open(ALLOWING, choice);
      test.skip(
        build === 'wasm-fma' && !(await page.evaluate(hasRelaxedSimd)),
        'This browser has no relaxed SIMD.',
      );
      expect(await page.evaluate('[picked, violations]')).toEqual([build, []]);
    });

    test('passes every check', async ({ page }) => {
      for (const name of Object.keys(checks)) {
        expect(
          await page.evaluate(`suite.checks[${JSON.stringify(name)}]('wasm')`),
          name,
        ).toBeGreaterThan(100);
      }
    });

    test('passes the published vectors', async ({ page }) => {
      const cases = VECTOR_FILES.flatMap((name) => sharedData(name)?.cases ?? []);
      test.skip(cases.length === 0, 'The published vectors are not here.');
      expect(
        await page.evaluate(`suite.checkVectors('auto', ${JSON.stringify(cases)})`),
      ).toBeGreaterThan(cases.length);
    });
  });
}

/** Validates a function whose unreachable end is `f64x2.relaxed_madd`. */
function hasRelaxedSimd() {
  const header = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0];
  return WebAssembly.validate(new Uint8Array([...header, 10, 8, 1, 6, 0, 0, 253, 135, 2, 11]));
}

test("without 'wasm-unsafe-eval', 'auto' gives the same results on BigInt", async ({ open }) => {
  const page = await open(STRICT, 'auto');
  expect(await page.evaluate("[picked, pick('wasm')]")).toEqual(['bigint', 'INVALID_CONFIG']);
  expect(await page.evaluate("suite.checks['random jobs']('auto')")).toBeGreaterThan(100);
  await expect.poll(() => page.evaluate('violations')).toContain('wasm-eval');
});

test("'bigint' violates no policy", async ({ open }) => {
  const page = await open(STRICT, 'bigint');
  expect(await page.evaluate("suite.checks['random jobs']('bigint')")).toBeGreaterThan(100);
  expect(await page.evaluate('[picked, violations]')).toEqual(['bigint', []]);
});
