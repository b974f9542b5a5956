// `npm run build:kernels`: rebuilds the client's WebAssembly modules from the C kernel.

import { writeFileSync } from 'node:fs';
import { generateModules, hasToolchain, MODULES, NO_TOOLCHAIN } from './kernels.mjs';

if (hasToolchain()) {
  writeFileSync(MODULES, generateModules());
} else {
  console.error(NO_TOOLCHAIN);
  process.exitCode = 1;
}
