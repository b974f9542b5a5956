// Finds the browsers for Playwright. Each function gives the `use` of a Playwright project, or
// undefined if there is no such browser; `launchOptions` also suits `browserType.launch`.

import { createRequire } from 'node:module';
import { findProgram, isExecutable } from './system.mjs';

/**
 * @typedef {object} BrowserOptions
 * @property {'chromium' | 'firefox'} browserName
 * @property {string} [channel]
 * @property {{ executablePath: string, channel?: string, args?: string[] }} launchOptions
 */

/**
 * CHROMIUM_PATH, else the system's Chromium or Chrome, else the one that Playwright downloaded.
 * The headless shell comes first: the full browser spends two seconds on a window for each context.
 * @returns {BrowserOptions | undefined}
 */
export function chromiumOptions() {
  const executablePath =
    process.env.CHROMIUM_PATH ||
    findProgram('chromium-headless-shell') ||
    findProgram('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ||
    [
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      createRequire(import.meta.url)('playwright-core').chromium.executablePath(),
    ].find(isExecutable);
  if (!executablePath) return undefined;
  const args = ['--disable-gpu', '--disable-quic'];
  return { browserName: 'chromium', launchOptions: { executablePath, args } };
}

/**
 * FIREFOX_PATH, else the system's Firefox, which Playwright drives over WebDriver BiDi.
 * @returns {BrowserOptions | undefined}
 */
export function firefoxOptions() {
  const executablePath =
    process.env.FIREFOX_PATH ||
    findProgram('firefox-esr', 'firefox') ||
    ['/Applications/Firefox.app/Contents/MacOS/firefox'].find(isExecutable);
  if (!executablePath) return undefined;
  const channel = 'moz-firefox';
  return { browserName: 'firefox', channel, launchOptions: { executablePath, channel } };
}
