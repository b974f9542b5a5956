import { defineConfig, type Project } from '@playwright/test';
import { chromiumOptions, firefoxOptions } from '../.scripts/browsers.mjs';
import { hasWebKit } from '../.scripts/webkit.mjs';

/**
 * A browser that is not installed keeps its project, whose tests then show as skipped. It leaves out
 * the tests with a tag other than its own.
 */
function project(name: string, use: Project['use'], ...tags: string[]): Project {
  const grepInvert = new RegExp(` (?!${tags.join('|')})@`);
  // The guide's page is driven by Playwright's own clicks, and one browser is enough for it.
  const testIgnore = name === 'chromium' ? [] : 'guide.spec.ts';
  return { name, use, grepInvert, testIgnore, metadata: { installed: use !== undefined, tags } };
}

const webkit = hasWebKit() ? ({ browserName: 'webkit' } as const) : undefined;

export default defineConfig({
  testDir: 'test/browser',
  globalSetup: './test/browser/start.ts',
  timeout: 180_000,
  workers: 2,
  reporter: 'list',
  projects: [
    project('chromium', chromiumOptions(), '@wasm'),
    project('firefox', firefoxOptions(), '@wasm', '@firefox'),
    project('webkit', webkit, '@wasm'),
    project('webkit without WebAssembly', webkit, '@no-wasm'),
  ],
});
