// Builds client-js/dist: ES modules, CommonJS in cjs/, the types of both, and one classic script.
// It needs Node alone.

import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const root = dirname(fileURLToPath(import.meta.url));
const [source, dist] = [join(root, 'src'), join(root, 'dist')];
const commonJs = join(dist, 'cjs');

/**
 * Globals that a page may have replaced or may lack, and the export that stands for each.
 * cborg uses them as it loads, so every build holds a copy of it that is bound to these.
 */
const inject = {
  BigInt: [join(source, 'core', 'integers.ts'), 'toBigInt'],
  TextEncoder: [join(source, 'platform.ts'), 'TextEncoder'],
  TextDecoder: [join(source, 'platform.ts'), 'TextDecoder'],
};

/** Parts of axios that a request of bytes through `fetch` never reaches. The script does without. */
const UNUSED_IN_AXIOS = [
  ...['xhr', 'cookies', 'CancelToken', 'HttpStatusCode', 'estimateDataURLDecodedBytes', 'spread'],
  ...[
    'toFormData',
    'formDataToJSON',
    'toURLEncodedForm',
    'createMultipartBody',
    'AxiosURLSearchParams',
  ],
];

/**
 * @param {import('vite').BuildOptions} options
 * @param {import('vite').Alias[]} [alias]
 */
function bundle(options, alias = []) {
  return build({
    root,
    configFile: false,
    logLevel: 'warn',
    resolve: { alias },
    build: {
      ...options,
      target: 'es2020',
      emptyOutDir: false,
      rolldownOptions: { ...options.rolldownOptions, transform: { inject } },
    },
  });
}

/**
 * @param {'es' | 'cjs'} format
 * @param {string} outDir
 * @param {import('vite').Rolldown.OutputOptions} output
 */
function bundleLibrary(format, outDir, output) {
  return bundle({
    lib: { entry: ['src/index.ts', 'src/famodulus.ts'], formats: [format] },
    outDir,
    minify: false,
    rolldownOptions: { external: ['axios'], treeshake: { moduleSideEffects: false }, output },
  });
}

/** A file for each module, so that a page's bundler can leave out the ones it does not use. */
function buildModules() {
  return bundleLibrary('es', dist, {
    preserveModules: true,
    preserveModulesRoot: source,
    // npm packs no folder named node_modules. The compiler's helpers go along with cborg.
    entryFileNames: ({ name }) =>
      `${name.replace(/^.*node_modules|^_virtual.*\/esm/, 'vendor')}.js`,
  });
}

function buildTypes() {
  const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
  const command = [join(typescript, 'bin', 'tsc'), '--project', join(root, 'tsconfig.build.json')];
  for (const outDir of [dist, commonJs]) {
    execFileSync(process.execPath, [...command, '--outDir', outDir], { stdio: 'inherit' });
  }
}

async function buildCommonJs() {
  await bundleLibrary('cjs', commonJs, {
    exports: 'named',
    entryFileNames: '[name].js',
    chunkFileNames: 'shared.js',
  });
  writeFileSync(join(commonJs, 'package.json'), '{ "type": "commonjs" }\n');
  cpSync(join(root, 'commonjs'), commonJs, { recursive: true });
}

/** It defines the global whether a page loads it by a tag, by `import` or by `require`. */
async function buildScript() {
  // It is what axios itself puts in the place of its Node parts.
  const replacement = createRequire(import.meta.url).resolve('axios/unsafe/helpers/null.js');
  const find = new RegExp(`^\\..*/(${UNUSED_IN_AXIOS.join('|')})\\.js$`);
  await bundle(
    {
      lib: {
        entry: 'src/script.ts',
        formats: ['iife'],
        name: 'twinexp',
        fileName: () => 'twinexp.min.js',
      },
      license: { fileName: 'third-party-licenses.md' },
      rolldownOptions: { output: { footer: 'globalThis.twinexp = twinexp;' } },
    },
    [{ find, replacement }],
  );
  cpSync(join(dist, 'twinexp.min.js'), join(commonJs, 'twinexp.min.js'));
  const types = "export {};\ndeclare global {\n  var twinexp: typeof import('./script.js');\n}\n";
  for (const folder of [dist, commonJs]) writeFileSync(join(folder, 'twinexp.min.d.ts'), types);
}

rmSync(dist, { recursive: true, force: true });
await buildModules();
await buildCommonJs();
await buildScript();
buildTypes();
