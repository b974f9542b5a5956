// Compiles the C kernel into the client's two WebAssembly modules. `npm run build:kernels` writes
// the result, which is committed so that installing needs no compiler.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from './system.mjs';

const SOURCES = fileURLToPath(new URL('../server/src/main/c', import.meta.url));
export const MODULES = fileURLToPath(
  new URL('../client-js/src/arithmetic/modules.ts', import.meta.url),
);

const COMPILER = 'clang-19';
const LINKER = 'wasm-ld-19';

/** The flags that set each build apart, under the name that the client imports. */
export const BUILDS = {
  FUSED_KERNEL: ['-mrelaxed-simd'],
  PLAIN_KERNEL: ['-DTWINEXP_PLAIN'],
};

const COMPILER_FLAGS = [
  ...['--target=wasm32', '-mcpu=mvp', '-msimd128', '-mbulk-memory', '-ffreestanding'],
  ...['-std=c11', '-O2', '-Wall', '-Wextra', '-Werror'],
  // The loops that matter are unrolled and in vectors already. More would only add bytes.
  ...['-fno-unroll-loops', '-fno-vectorize', '-fno-slp-vectorize'],
  // An engine allocates registers in the order of the code. Clang's own order makes it spill.
  ...['-mllvm', '-pre-RA-sched=source'],
  // Strength reduction takes the constant offsets out of loads, at an instruction for each.
  ...['-mllvm', '-disable-lsr'],
];

const EXPORTS = [
  ...['twinexp_kernel_shape', 'twinexp_context_bytes', 'twinexp_prepare', 'twinexp_run'],
  ...['__heap_base', '__stack_low', '__stack_high'],
];

/** The stack comes first in memory, so that an overflow would trap and not overwrite data. */
const LINKER_FLAGS = [
  ...['--no-entry', '--strip-all', '--fatal-warnings', '--stack-first', '-z', 'stack-size=4096'],
  ...EXPORTS.map((name) => `--export=${name}`),
];

const HEADER = `// Generated from server/src/main/c by \`npm run build:kernels\`. Do not edit.
// Two WebAssembly modules, for relaxed and for plain SIMD. kernel.h has their contract.
// They are in hexadecimal, which gzip makes a fifth smaller than it does base64.
`;

export const NO_TOOLCHAIN = "Debian's clang 19.1.7 is missing: apt-get install clang-19 lld-19.";

/** Whether this machine has the compiler that gives the committed bytes. Others differ. */
export function hasToolchain() {
  if (!findProgram(COMPILER) || !findProgram(LINKER)) return false;
  const version = execFileSync(COMPILER, ['--version'], { encoding: 'utf8' });
  return version.startsWith('Debian clang version 19.1.7');
}

/** Returns the text of modules.ts. */
export function generateModules() {
  const constants = Object.entries(BUILDS).map(
    ([name, flags]) => `\nexport const ${name} =\n  '${compile(flags).toString('hex')}';\n`,
  );
  return HEADER + constants.join('');
}

/**
 * Returns a build of the kernel as WebAssembly instructions in text.
 * @param {string[]} flags
 */
export function assemblyOf(flags) {
  const command = [...COMPILER_FLAGS, ...flags, '-S', join(SOURCES, 'kernel.c'), '-o', '-'];
  return execFileSync(COMPILER, command, { encoding: 'utf8' });
}

/** @param {string[]} flags */
function compile(flags) {
  const folder = mkdtempSync(join(tmpdir(), 'twinexp-kernel-'));
  /** @type {import('node:child_process').ExecFileSyncOptions} */
  const options = { cwd: folder, stdio: 'inherit' };
  try {
    const sources = ['kernel.c', 'wasm.c'].map((name) => join(SOURCES, name));
    execFileSync(COMPILER, [...COMPILER_FLAGS, ...flags, '-c', ...sources], options);
    // Linking through the compiler would also run whatever wasm-opt is on the PATH.
    execFileSync(LINKER, [...LINKER_FLAGS, 'kernel.o', 'wasm.o', '-o', 'kernel.wasm'], options);
    return readFileSync(join(folder, 'kernel.wasm'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
