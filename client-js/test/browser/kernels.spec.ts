// Both WebAssembly builds of the kernel against BigInt, in a real browser.

import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { buildSync } from 'esbuild';
import { FUSED_KERNEL, PLAIN_KERNEL } from '../../src/arithmetic/modules.js';
import { checkNames } from '../kernels/checks.js';
import { hasFusedMultiplyAdd, NOT_FUSED, openWith, test, WASM } from './browsers.js';

const [script] = buildSync({
  entryPoints: [fileURLToPath(new URL('../kernels/checks.ts', import.meta.url))],
  bundle: true,
  globalName: 'checks',
  write: false,
}).outputFiles;

for (const [build, hex] of Object.entries({ fused: FUSED_KERNEL, plain: PLAIN_KERNEL })) {
  test(`the ${build} kernel agrees with BigInt`, WASM, async ({ tab }) => {
    await openWith(tab, script.text);
    test.skip(build === 'fused' && !(await hasFusedMultiplyAdd(tab)), NOT_FUSED);
    for (const name of checkNames) {
      await test.step(name, async () => {
        const compared = tab.evaluate(`checks.runCheck(${JSON.stringify(name)}, '${hex}')`);
        expect(await compared).toBeGreaterThan(0);
      });
    }
  });
}
