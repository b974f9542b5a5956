// One way to open a page in every browser, since Playwright's own `page` cannot be WebKitGTK's.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base } from '@playwright/test';
import { LOCKED_DOWN, launchWebKit, type Tab } from '../../../.scripts/webkit.mjs';

export type { Tab };

/** A test with one of these tags belongs only to the projects that have it. */
export const WASM = { tag: '@wasm' };
export const NO_WASM = { tag: '@no-wasm' };
export const FIREFOX = { tag: '@firefox' };

type Launched = { newPage(): Promise<Tab>; close(): Promise<void> };

/** A new page of WebKitGTK is a new browser, which is slow to start, so the tests share one. */
async function webKitWithOneTab(hasWebAssembly: boolean): Promise<Launched> {
  // Newer versions have relaxed SIMD on by themselves.
  const browser = await launchWebKit(
    hasWebAssembly ? { JSC_useWasmRelaxedSIMD: '1' } : LOCKED_DOWN,
  );
  const tab = await browser.newPage();
  const close = async () => void (await tab.goto('about:blank'));
  return { newPage: async () => ({ ...tab, close }), close: browser.close };
}

export const test = base.extend<{ tab: Tab }, { launched: Launched | undefined }>({
  launched: [
    async ({ playwright, browserName, launchOptions }, use, { project }) => {
      const { installed, tags } = project.metadata;
      if (!installed) return use(undefined);
      const browser = await (browserName === 'webkit'
        ? webKitWithOneTab(tags.includes(WASM.tag))
        : playwright[browserName].launch(launchOptions));
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],
  async tab({ launched }, use) {
    if (!launched) return test.skip(true, 'This browser is not installed.');
    const tab = await launched.newPage();
    await use(tab);
    await tab.close();
  },
});

export function addScript(tab: Tab, text: string) {
  const script = `Object.assign(document.createElement('script'), ${JSON.stringify({ text })})`;
  return tab.evaluate(`document.head.append(${script})`);
}

/** Opens a page that has nothing but these scripts. */
export async function openWith(tab: Tab, ...scripts: string[]) {
  const site = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end('<title>Vote</title>'),
  );
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  await tab.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
  for (const script of scripts) await addScript(tab, script);
}

export const NOT_FUSED = 'This browser has no relaxed SIMD, or rounds its multiply-add twice.';

/** Asks a module of one `f64x2.relaxed_madd`, so that a broken kernel is not skipped. */
export function hasFusedMultiplyAdd(tab: Tab): Promise<boolean> {
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const signature = [1, 8, 1, 0x60, 3, 0x7c, 0x7c, 0x7c, 1, 0x7c, 3, 2, 1, 0];
  const exportAsF = [7, 5, 1, 1, 0x66, 0, 0];
  const splats = [0, 1, 2].flatMap((parameter) => [0x20, parameter, 0xfd, 0x14]);
  const code = [10, 22, 1, 20, 0, ...splats, 0xfd, 0x87, 2, 0xfd, 0x21, 0, 0x0b];
  return tab.evaluate(`(() => {
    const bytes = Uint8Array.of(${[...header, ...signature, ...exportAsF, ...code]});
    if (!WebAssembly.validate(bytes)) return false;
    const x = 1 + 2 ** -30;
    return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.f(x, x, -(x * x)) > 0;
  })()`);
}
