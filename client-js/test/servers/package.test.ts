// The package as a user gets it. The tarball holds the client as it was last built.

import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import webpack from 'webpack';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const servers = inject('servers');
const scratch = mkdtempSync(join(tmpdir(), 'twinexp-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const emptyFolder = () => mkdtempSync(join(scratch, 'folder-'));

/** Gives the output of a command that succeeds, and throws that of one that fails. */
async function run(cwd: string, command: string, ...args: string[]) {
  const env = { ...process.env, SERVERS: servers.join(), NO_COLOR: '1' };
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout;
}

async function install(source: string) {
  const folder = emptyFolder();
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  return folder;
}

/** Runs the JavaScript examples of each document, as one program, against the test's servers. */
async function expectExamplesToRun(folder: string) {
  const documents = ['README.md', 'docs/client.md'].map((name) => join(root, name));
  for (const document of documents.filter(existsSync)) {
    const blocks = readFileSync(document, 'utf8').matchAll(/^```js\n(.*?)^```/gms);
    const example = Array.from(blocks, ([, code]) => code).join('');
    expect(example).toMatch(/127\.0\.0\.1:8081.*127\.0\.0\.1:8082/s);
    const local = example.replace(/http:\/\/127\.0\.0\.1:808([12])/g, (_, n) => servers[n - 1]);
    writeFileSync(join(folder, 'example.mjs'), local);
    expect(await run(folder, process.execPath, 'example.mjs')).toMatch(/^true$/m);
  }
}

describe('from a tarball', () => {
  let tarball: string;
  /** A CommonJS project that holds the package and the programs of test/users. */
  let project: string;
  const node = (...args: string[]) => run(project, process.execPath, ...args);
  const tool = (path: string, ...args: string[]) => node(join(root, 'node_modules', path), ...args);

  beforeAll(async () => {
    const packed = await run(
      root,
      'npm',
      'pack',
      '--ignore-scripts',
      '--pack-destination',
      scratch,
    );
    tarball = join(scratch, packed.trim().split('\n').at(-1)!);
    project = await install(tarball);
    cpSync(new URL('../users', import.meta.url), project, { recursive: true });
  }, 300_000);

  test('the examples run', () => expectExamplesToRun(project));

  test("the README's links lead to files of the package", () => {
    const folder = join(project, 'node_modules', 'twinexp');
    const links = readFileSync(join(folder, 'README.md'), 'utf8').matchAll(/\]\(([^)#]+)/g);
    const paths = Array.from(links, ([, path]) => path);
    expect(paths).toContain('docs/guide.md');
    expect(paths.filter((path) => !existsSync(join(folder, path)))).toEqual([]);
  });

  test('import gives the famodulus client by name and by default', async () => {
    const script = "console.log(Object.keys(await import('twinexp/famodulus')).join())";
    expect(await node('--input-type=module', '--eval', script)).toBe('FamodulusClient,default\n');
  });

  test('require works in a Node that cannot require an ES module', async () => {
    const flag = '--no-experimental-require-module';
    const flags = process.allowedNodeEnvironmentFlags.has(flag) ? [flag] : [];
    expect(await node(...flags, 'required.cjs')).toBe('243 5 5 5 true\n');
  });

  test.each(['node', 'jsdom', './jsdom-with-fetch.cjs'])(
    'Jest works in %s',
    async (environment) => {
      const flags = [`--env=${environment}`, `--cacheDirectory=${emptyFolder()}`, '--json'];
      const report = JSON.parse(await tool('jest/bin/jest.js', ...flags));
      expect(report).toMatchObject({ success: true, numPassedTests: 5 });
    },
  );

  test.each([
    { resolution: 'node16', module: 'node16', files: ['typed.cts', 'typed.mts'] },
    { resolution: 'bundler', module: 'esnext', files: ['typed.mts'] },
  ])('TypeScript finds the types under $resolution', async ({ resolution, module, files }) => {
    const flags = ['--module', module, '--moduleResolution', resolution, '--target', 'es2022'];
    expect(await tool('typescript/bin/tsc', '--noEmit', '--strict', ...flags, ...files)).toBe('');
  });

  /** Each gives a script for a browser, by its default settings: only webpack minifies. */
  const bundlers = {
    async esbuild(entry: string) {
      const entryPoints = [join(project, entry)];
      return buildSync({ entryPoints, bundle: true, write: false }).outputFiles[0].text;
    },
    async webpack(entry: string) {
      const path = emptyFolder();
      const compiler = webpack({
        mode: 'production',
        entry: join(project, entry),
        output: { path },
        performance: false,
      });
      const statistics = await promisify(compiler.run.bind(compiler))();
      expect(statistics!.toString('errors-warnings')).toBe('webpack compiled successfully');
      return readFileSync(join(path, 'main.js'), 'utf8');
    },
  };

  describe.each(Object.entries(bundlers))('%s', (_, bundle) => {
    test('bundles a page that outsources', async () => {
      writeFileSync(join(project, 'bundle.cjs'), await bundle('page.mjs'));
      expect(await node('bundle.cjs', ...servers)).toBe('243 5\n');
    });

    test('bundles modPow alone to under 12 kB', async () => {
      const script = await bundle('mod-pow.mjs');
      expect(runInNewContext(`${script}; result`)).toBe(5n);
      expect(script.length).toBeLessThan(12_000);
    });
  });

  const classicScript = () =>
    readFileSync(join(project, 'node_modules/twinexp/client-js/dist/twinexp.min.js'));

  test('the classic script defines its global, and is under 85 kB gzipped', async () => {
    const script = classicScript();
    expect(runInNewContext(`${script}; twinexp.modPow(2n, 4n, 11n)`)).toBe(5n);
    expect(gzipSync(script).length).toBeLessThan(85_000);
    const loaded = "require('twinexp/twinexp.min.js'); twinexp.modPow(2n, 4n, 11n)";
    expect(await node('--print', loaded)).toBe('5n\n');
  });

  test('the classic script outsources with no built-in that is newer than ES2020', async () => {
    const web = { fetch, Headers, Request, Response, ReadableStream, AbortController, URL, crypto };
    const page = { ...web, performance, setTimeout, clearTimeout, servers };
    const program = `
      for (const [owner, names] of [
        [globalThis, 'WeakRef FinalizationRegistry AggregateError'],
        [Object, 'hasOwn groupBy'],
        [Promise, 'any withResolvers'],
        [String.prototype, 'at replaceAll isWellFormed toWellFormed'],
        [Array.prototype, 'at findLast findLastIndex toReversed toSorted toSpliced with'],
        [Object.getPrototypeOf(Uint8Array.prototype), 'at findLast findLastIndex with'],
      ]) for (const name of names.split(' ')) delete owner[name];
      ${classicScript()};
      const client = twinexp.createClient({ servers, group: twinexp.groups.modp1024 });
      client.productExp([3n], [5n], { secret: 'both' })`;
    expect(await runInNewContext(program, page)).toBe(243n);
  });

  test('publint and arethetypeswrong find no fault', async () => {
    expect(await tool('publint/src/cli.js', '--strict', tarball)).toMatch('All good!');
    expect(await tool('@arethetypeswrong/cli/dist/index.js', tarball)).toMatch('No problems found');
  });
});

test('from a git URL, it builds itself without the server, and the examples run', async () => {
  const repository = emptyFolder();
  const filter = (path: string) => !['dist', 'node_modules'].includes(basename(path));
  for (const name of ['package.json', 'package-lock.json', '.npmrc', '.gitignore', 'client-js']) {
    cpSync(join(root, name), join(repository, name), { recursive: true, filter });
  }
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false'];
  await run(repository, 'git', 'init');
  await run(repository, 'git', 'add', '.');
  await run(repository, 'git', ...settings.flatMap((each) => ['-c', each]), 'commit', '-m', 'Copy');
  await expectExamplesToRun(await install(`git+${pathToFileURL(repository)}`));
});
