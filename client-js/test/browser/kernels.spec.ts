// Both WebAssembly builds of the kernel against BigInt, in a real browser.

import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { buildSync } from 'esbuild';
import { FUSED_KERNEL, PLAIN_KERNEL } from '../../src/arithmetic/modules.js';
import { checkNames } from '../kernels/checks.js';

declare const checks: typeof import('../kernels/checks.js');

const [script] = buildSync({
  entryPoints: [fileURLToPath(new URL('../kernels/checks.ts', import.meta.url))],
  bundle: true,
  globalName: 'checks',
  write: false,
}).outputFiles;

test.skip(() => !test.info().project.metadata.installed, 'This browser is not installed.');

for (const [build, hex] of Object.entries({ fused: FUSED_KERNEL, plain: PLAIN_KERNEL })) {
  test(`the ${build} kernel agrees with BigInt`, async ({ page }) => {
    await page.addScriptTag({ content: script.text });
    test.skip(
      build === 'fused' && !(await page.evaluate(() => checks.hasRelaxedSimd())),
      'This browser has no relaxed SIMD.',
    );
    for (const name of checkNames) {
      await test.step(name, async () => {
        const compared = page.evaluate((check) => checks.runCheck(...check), [name, hex] as const);
        expect(await compared).toBeGreaterThan(0);
      });
    }
  });
}
