// The steps of the build. Each one does nothing if its output is up to date.

import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { writeEvidence } from './evidence.mjs';
import { checkPrerequisites } from './prerequisites.mjs';
import { run, tool } from './processes.mjs';
import { jar } from './servers.mjs';
import { findProgram, root } from './system.mjs';

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {string[]} paths its sources and its output, relative to the root
 * @property {string} [toolchain] anything else that the output depends on
 */

/** @type {Part} */
const server = {
  name: 'server',
  paths: ['pom.xml', 'server/pom.xml', 'server/src/main', relative(root, jar)],
  toolchain: `${process.env.CC} ${findProgram('cc', 'gcc', 'clang')}`,
};
/** @type {Part} */
const client = {
  name: 'client',
  paths: ['package.json', 'package-lock.json', 'client-js', '.scripts/evidence.mjs'],
};
/** @type {Part} */
const demo = { name: 'demo', paths: ['package-lock.json', 'client-js/dist', 'demo'] };

/** Folders that no output depends on. */
const UNRELATED = new Set(['test', 'bench', 'test-results', 'playwright-report', 'node_modules']);

/** Unlike --quiet, this keeps the warning that the kernel could not be built. */
const WARNINGS_ONLY = '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn';

/** The validator of the bill of materials warns about keywords in CycloneDX's own schema. */
const QUIET_SCHEMA = '-Dorg.slf4j.simpleLogger.log.com.networknt=error';

/** Installs the npm packages and builds the client, the demo and the server. */
export async function build() {
  checkPrerequisites();
  await install();
  await buildPages();
  await ifStale(server, () => maven(WARNINGS_ONLY, '-Dmaven.test.skip', 'package'));
}

/** Installs the npm packages, unless they are those of the lock file. */
export async function install() {
  if (isInstalled('.')) return;
  console.log('Installing the npm packages');
  await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error']);
}

/** Installs Bun, Deno and the like, whose scripts put their binaries in place. They are large. */
export async function installRuntimes() {
  const folder = 'client-js/test/runtimes';
  if (isInstalled(folder)) return;
  console.log('Installing the runtimes that the client is tested in');
  await run('npm', ['ci', `--prefix=${folder}`, '--include=dev', '--loglevel=error']).catch(() =>
    console.warn('They could not be installed, so their tests will be skipped.'),
  );
}

/** @param {string} folder one with a lock file, relative to the root */
function isInstalled(folder) {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson(join(folder, 'package-lock.json')).packages;
  return Object.entries(locked).every(
    ([path, { version, optional }]) =>
      !path || optional || readJson(join(folder, path, 'package.json'))?.version === version,
  );
}

/** Builds the client and the demo. */
export async function buildPages() {
  await ifStale(client, async () => {
    await run('npm', ['run', '--silent', 'build:client']);
    writeEvidence();
  });
  await ifStale(demo, () => run(tool('vite'), ['build', 'demo', '--logLevel', 'warn']));
}

/** Lints, tests and packages the server, up to date or not. */
export async function verifyServer() {
  await maven('-Plint', 'verify');
  stamp(server);
}

/** @param {...string} args */
async function maven(...args) {
  // Error Prone runs inside the compiler, which Maven skips where it finds classes.
  for (const folder of ['classes', 'test-classes', 'generated-test-sources', 'maven-status']) {
    fs.rmSync(join(dirname(jar), folder), { recursive: true, force: true });
  }
  // Spring Boot's repackaging writes the time zone into the jar.
  await run('mvn', ['--batch-mode', '--no-transfer-progress', QUIET_SCHEMA, ...args], {
    TZ: 'UTC',
  });
}

/**
 * @param {Part} part
 * @param {() => Promise<void>} make
 */
async function ifStale(part, make) {
  const file = stampFile(part);
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === fingerprint(part)) return;
  console.log(`Building the ${part.name}`);
  await make();
  stamp(part);
}

/** @param {Part} part */
function stamp(part) {
  fs.mkdirSync(dirname(stampFile(part)), { recursive: true });
  fs.writeFileSync(stampFile(part), fingerprint(part));
}

/** @param {Part} part */
function stampFile({ name }) {
  return join(root, 'node_modules', '.cache', 'twinexp', name);
}

/**
 * Hashes names and contents. Unlike a time stamp, this notices a deleted file.
 * @param {Part} part
 */
function fingerprint({ paths, toolchain = '' }) {
  const hash = createHash('sha256').update(toolchain);
  for (const file of paths.flatMap(filesUnder)) {
    hash.update(`\0${file}\0`).update(fs.readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

/**
 * @param {string} path relative to the root
 * @returns {string[]}
 */
function filesUnder(path) {
  const status = fs.statSync(join(root, path), { throwIfNoEntry: false });
  if (!status?.isDirectory()) return status ? [path] : [];
  const names = fs.readdirSync(join(root, path)).filter((name) => !UNRELATED.has(name));
  return names.sort().flatMap((name) => filesUnder(join(path, name)));
}

/** @param {string} path relative to the root */
function readJson(path) {
  const file = join(root, path);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}
