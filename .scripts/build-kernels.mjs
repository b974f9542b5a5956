// `npm run build:kernels`: rebuilds the client's WebAssembly modules after a change to the C kernel.

import { writeFileSync } from 'node:fs';
import { generateModules, hasToolchain, MODULES } from './kernels.mjs';

if (hasToolchain()) {
  writeFileSync(MODULES, generateModules());
} else {
  console.error("The kernels need Debian's clang 19.1.7: apt-get install clang-19 lld-19");
  process.exitCode = 1;
}
