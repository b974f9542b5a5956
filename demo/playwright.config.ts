import { defineConfig, type Project } from '@playwright/test';
import { chromiumOptions, firefoxOptions } from '../.scripts/browsers.mjs';
import { hasWebKit } from '../.scripts/webkit.mjs';

/** A browser that is not installed keeps its project, whose tests then show as skipped. */
function browser(name: string, use: Project['use'], grep?: RegExp): Project {
  return {
    name,
    use,
    testMatch: 'page/*.spec.ts',
    grep,
    metadata: { installed: use !== undefined },
  };
}

export default defineConfig({
  testDir: 'test',
  outputDir: 'test-results',
  globalSetup: './test/support/services.ts',
  // More than two cores' worth, since the tests of silent servers mostly wait.
  workers: 3,
  forbidOnly: true,
  reporter: 'list',
  // Generous, since they only bound a failure: a test never asserts on speed.
  timeout: 180_000,
  expect: { timeout: 90_000 },
  projects: [
    { name: 'node', testMatch: 'node/*.spec.ts' },
    browser('chromium', chromiumOptions()),
    // To keep the suite short, a second browser gets the tagged tests, where browsers differ: history,
    // forms, the worker and its requests.
    browser('firefox', firefoxOptions(), /@firefox/),
    { name: 'webkit', testMatch: 'webkit/*.spec.ts', metadata: { installed: hasWebKit() } },
  ],
});
