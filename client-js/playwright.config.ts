import { defineConfig, type Project } from '@playwright/test';
import { chromiumOptions, firefoxOptions } from '../.scripts/browsers.mjs';

/** A browser that is not installed keeps its project, whose tests then show as skipped. */
function project(name: string, use: Project['use']): Project {
  return { name, use, metadata: { installed: use !== undefined } };
}

export default defineConfig({
  testDir: 'test/browser',
  globalSetup: './test/browser/start.ts',
  timeout: 180_000,
  workers: 2,
  reporter: 'list',
  projects: [project('chromium', chromiumOptions()), project('firefox', firefoxOptions())],
});
