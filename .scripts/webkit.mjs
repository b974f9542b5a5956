// Drives WebKitGTK, which has Safari's JavaScript engine. Playwright cannot, so this speaks W3C
// WebDriver, and offers the few methods of Playwright's browser and page that are needed.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startService } from './processes.mjs';
import { findProgram, freePort, loopback } from './system.mjs';

/** No compiler and no WebAssembly, which resembles Safari's Lockdown Mode. */
export const LOCKED_DOWN = { JSC_useJIT: '0', JSC_useWasm: '0' };

/**
 * @typedef {object} Tab
 * @property {(url: string) => Promise<unknown>} goto
 * @property {(expression: string) => Promise<any>} evaluate awaits its value, which must fit JSON
 * @property {() => Promise<void>} close
 */

export function hasWebKit() {
  return ['WebKitWebDriver', 'xvfb-run', 'xauth'].every((name) => findProgram(name));
}

/**
 * Each page is a browser of its own, and only one can be open at a time.
 * @param {Record<string, string>} [options] those of JavaScriptCore, as environment variables
 */
export async function launchWebKit(options = {}) {
  const port = await freePort();
  const url = `http://${loopback}:${port}`;
  const env = { WEBKIT_DISABLE_COMPOSITING_MODE: '1', ...options };
  // xvfb-run would leave a folder of its own behind when it is stopped.
  const folder = mkdtempSync(join(tmpdir(), 'twinexp-'));
  const driver = await startService(
    'xvfb-run',
    [
      '--auto-servernum',
      `--auth-file=${join(folder, 'auth')}`,
      'WebKitWebDriver',
      `--port=${port}`,
    ],
    `${url}/status`,
    { env, detached: true },
  );
  let version = '';

  /** @type {(method: string, path: string, body?: object) => Promise<any>} */
  async function command(method, path, body) {
    const response = await fetch(url + path, { method, body: JSON.stringify(body) });
    const { value } = /** @type {{ value: any }} */ (await response.json());
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  return {
    /** It is known once a page has been opened. */
    version: () => version,
    close: () => driver.stop().then(() => rmSync(folder, { recursive: true })),
    /** @returns {Promise<Tab>} */
    async newPage() {
      const { sessionId, capabilities } = await command('POST', '/session', {
        capabilities: { alwaysMatch: { timeouts: { script: 300_000 } } },
      });
      const session = `/session/${sessionId}`;
      version = capabilities.browserVersion;
      return {
        goto: (address) => command('POST', `${session}/url`, { url: address }),
        evaluate: (expression) =>
          command('POST', `${session}/execute/sync`, {
            script: `return (${expression});`,
            args: [],
          }),
        close: () => command('DELETE', session),
      };
    },
  };
}
