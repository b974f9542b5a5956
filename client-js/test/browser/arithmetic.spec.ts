// Both builds of the kernel in a real browser, on a page with a strict Content Security Policy.

import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { buildSync } from 'esbuild';
import { checks, VECTOR_FILES } from '../arithmetic/suite.js';
import { sharedData } from '../support/oracle.js';
import {
  test as base,
  hasFusedMultiplyAdd,
  NO_WASM,
  NOT_FUSED,
  type Tab,
  WASM,
} from './browsers.js';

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

const test = base.extend<{ open: (policy: string, choice: string) => Promise<Tab> }>({
  open: async ({ tab }, use) => {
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
      await tab.goto(`http://127.0.0.1:${port}/?${new URLSearchParams({ policy, choice })}`);
      return tab;
    });
    server.close().closeAllConnections();
  },
});

const [STRICT, ALLOWING] = ["'self'", "'self' 'wasm-unsafe-eval'"];

for (const [build, choice] of [
  ['wasm-fma', 'auto'],
  ['wasm', 'plain'],
]) {
  test.describe(`the ${build} build`, WASM, () => {
    test.beforeEach(async ({ open }) => {
      const tab = await open(ALLOWING, choice);
      test.skip(build === 'wasm-fma' && !(await hasFusedMultiplyAdd(tab)), NOT_FUSED);
      expect(await tab.evaluate('[picked, violations]')).toEqual([build, []]);
    });

    test('passes every check', async ({ tab }) => {
      for (const name of Object.keys(checks)) {
        expect(
          await tab.evaluate(`suite.checks[${JSON.stringify(name)}]('wasm')`),
          name,
        ).toBeGreaterThan(100);
      }
    });

    test('passes the published vectors', async ({ tab }) => {
      const cases = VECTOR_FILES.flatMap((name) => sharedData(name)?.cases ?? []);
      test.skip(cases.length === 0, 'The published vectors are not here.');
      expect(
        await tab.evaluate(`suite.checkVectors('auto', ${JSON.stringify(cases)})`),
      ).toBeGreaterThan(cases.length);
    });
  });
}

test("'auto' takes the fused kernel only where a multiply-add is fused", WASM, async ({ open }) => {
  const tab = await open(ALLOWING, 'auto');
  expect(await tab.evaluate('picked')).toBe((await hasFusedMultiplyAdd(tab)) ? 'wasm-fma' : 'wasm');
});

test(
  "without 'wasm-unsafe-eval', 'auto' gives the same results on BigInt",
  WASM,
  async ({ open, browserName }) => {
    const tab = await open(STRICT, 'auto');
    expect(await tab.evaluate("[picked, pick('wasm')]")).toEqual(['bigint', 'INVALID_CONFIG']);
    expect(await tab.evaluate("suite.checks['random jobs']('auto')")).toBeGreaterThan(100);
    // WebKit refuses the module without a report.
    if (browserName === 'webkit') return;
    await expect.poll(() => tab.evaluate('violations')).toContain('wasm-eval');
  },
);

test("'bigint' violates no policy", async ({ open }) => {
  const tab = await open(STRICT, 'bigint');
  expect(await tab.evaluate("suite.checks['random jobs']('bigint')")).toBeGreaterThan(100);
  expect(await tab.evaluate('[picked, violations]')).toEqual(['bigint', []]);
});

test("with no WebAssembly at all, 'auto' does too", NO_WASM, async ({ open }) => {
  const tab = await open(ALLOWING, 'auto');
  expect(await tab.evaluate("[typeof WebAssembly, picked, pick('wasm')]")).toEqual([
    'undefined',
    'bigint',
    'INVALID_CONFIG',
  ]);
  expect(await tab.evaluate("suite.checks['random jobs']('auto')")).toBeGreaterThan(100);
});
