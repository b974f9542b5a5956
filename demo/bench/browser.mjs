// What the benchmarks in Chromium have in common.

import { cpus } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { build as bundle } from 'vite';
import { chromiumOptions } from '../../.scripts/browsers.mjs';
import { startSite } from '../../.scripts/servers.mjs';
import { build } from '../../.scripts/steps.mjs';
import { Advice } from '../../.scripts/system.mjs';

/** @typedef {import('playwright-core').Browser} Browser */

/** The latency is that of a round trip. */
export const MOBILE = { bytesPerSecond: 10e6 / 8, latencyMs: 50, name: '10 Mbit/s, 50 ms' };

/**
 * Builds and serves the page in a folder, and lends out a browser for it.
 * @param {string} folder
 * @param {(browser: Browser, url: string) => Promise<void>} use
 */
export async function withBrowser(folder, use) {
  const options = chromiumOptions();
  if (!options) throw new Advice('Chromium is missing: install it, or set CHROMIUM_PATH.');
  await build();
  await bundle({ root: folder, logLevel: 'warn' });
  const site = await startSite({ folder: join(folder, 'dist') });
  const browser = await chromium.launch(options.launchOptions);
  try {
    await use(browser, site.url);
  } finally {
    await browser.close();
  }
}

/**
 * @param {Browser} browser
 * @param {string} server its URL
 */
export async function describeMachine(browser, server) {
  const { backend } = await (await fetch(`${server}/api/v1/info`)).json();
  return (
    `Chromium ${browser.version()} and the servers, on the \`${backend}\` back end, share ` +
    `${cpus().length} cores (${cpus()[0]?.model.trim()}).`
  );
}

/**
 * Lends out a page that has no connection, preflight or compiled code from any other.
 * @template T
 * @param {{ browser: Browser, url: string }} site
 * @param {{ kernel: string, slowdown: number }} device `plain` refuses the first module that the
 *   client offers, as a browser without relaxed SIMD does
 * @param {(page: import('playwright-core').Page) => Promise<T>} use
 */
export async function inNewPage({ browser, url }, { kernel, slowdown }, use) {
  const page = await browser.newPage();
  if (kernel === 'plain') {
    await page.addInitScript(() => {
      const { Module } = WebAssembly;
      WebAssembly.Module = new Proxy(Module, {
        construct() {
          WebAssembly.Module = Module;
          throw new WebAssembly.CompileError('invalid opcode');
        },
      });
    });
  }
  await page.goto(url);
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  return use(page).finally(() => page.close());
}
