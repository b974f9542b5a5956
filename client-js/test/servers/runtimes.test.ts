// The client as it was last built, in the runtimes of test/runtimes and in a Node that is held back.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { afterAll, describe, expect, inject, onTestFinished, type TestContext, test } from 'vitest';
import { groups } from '../../src/groups/named.js';
import { Mock, withMocks } from '../support/mock.js';
import { power } from '../support/oracle.js';
import { installed, NOT_INSTALLED } from '../support/runtimes.js';

const servers = inject('servers');
const users = join(import.meta.dirname, '..', 'users');
const scratch = mkdtempSync(join(tmpdir(), 'twinexp-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const OUTSOURCED = { results: ['243', '1024'] };
const ones = (count = 40) => new Array(count).fill('1');

/** Its environment has none of this machine's proxies. */
function run([command, ...args]: string[], variables = {}) {
  const env = { PATH: process.env.PATH, HOME: scratch, NO_COLOR: '1', ...variables };
  const quiet = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
  const options = { env: { ...env, ...quiet }, maxBuffer: 1 << 24, timeout: 120_000 };
  return promisify(execFile)(command, args, options);
}

/** A program that prints a warning fails too. */
async function reportOf(runtime: string[], scenario: string, options = {}, variables = {}) {
  const program = [join(users, 'run-scenario.mjs'), scenario, JSON.stringify(options)];
  const { stdout, stderr } = await run([...runtime, ...program], variables);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

const need = (path: string, { skip }: TestContext) => installed(path) ?? skip(NOT_INSTALLED);
const bun = (context: TestContext) => [need('.bin/bun', context), '--no-install'];
const DENO_FLAGS = ['--no-lock', '--node-modules-dir=manual', '--allow-net', '--allow-env'];
const deno = (context: TestContext) => [need('.bin/deno', context), 'run', ...DENO_FLAGS];

/** The scenarios as one script for a runtime that loads no packages, followed by `rest`. */
function bundle(rest: string, format: 'esm' | 'iife') {
  const contents = `import { scenarios } from './scenarios.mjs'; ${rest}`;
  const options = { stdin: { contents, resolveDir: users }, bundle: true, format };
  return buildSync({ ...options, write: false }).outputFiles[0].text;
}

describe.each([
  ['Bun', bun],
  ['Deno', deno],
])('in %s', (_, runtime) => {
  test('it outsources, on a kernel', async (context) => {
    expect(await reportOf(runtime(context), 'outsource', { servers })).toEqual({
      ...OUTSOURCED,
      arithmetic: expect.stringMatching('wasm'),
    });
  });

  test('timers run during a long call', async (context) => {
    expect(await reportOf(runtime(context), 'timers')).toBe('aborted by the timer');
  });

  describe('plain HTTP to loopback', () => {
    /** It forwards nothing. */
    async function startProxy() {
      const methods: string[] = [];
      const proxy = createServer(({ method }, response) => {
        methods.push(method!);
        response.writeHead(403).end();
      });
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => proxy.close().closeAllConnections());
      return { methods, url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
    }

    test.for(['HTTP_PROXY', 'http_proxy', 'ALL_PROXY'])(
      'is refused under %s',
      async (name, context) => {
        const { url, methods } = await startProxy();
        const report = await reportOf(runtime(context), 'outsource', { servers }, { [name]: url });
        expect([report.code, methods]).toEqual(['INVALID_CONFIG', []]);
        expect(report.message).toMatch(/proxy/i);
      },
    );

    test('goes straight to servers that NO_PROXY names', async (context) => {
      const { url, methods } = await startProxy();
      const variables = { HTTP_PROXY: url, NO_PROXY: 'example.invalid, 127.0.0.1' };
      expect(await reportOf(runtime(context), 'outsource', { servers }, variables)).toMatchObject(
        OUTSOURCED,
      );
      expect(methods).toEqual([]);
    });

    // Bun and Deno disagree on what these mean.
    test.for([
      { NO_PROXY: '*' },
      { NO_PROXY: '127.0.0.1', no_proxy: 'localhost' },
      { NO_PROXY: 'localhost', no_proxy: '127.0.0.1' },
    ])('never reaches the proxy under %o', async (exceptions, context) => {
      const { url, methods } = await startProxy();
      const variables = { HTTP_PROXY: url, ...exceptions };
      const { code, results } = await reportOf(
        runtime(context),
        'outsource',
        { servers },
        variables,
      );
      expect(['INVALID_CONFIG', OUTSOURCED.results]).toContainEqual(code ?? results);
      expect(methods).toEqual([]);
    });

    test('does reach the proxy with allowInsecureHttp', async (context) => {
      const { url, methods } = await startProxy();
      const options = { servers, allowInsecureHttp: true };
      await reportOf(runtime(context), 'outsource', options, { HTTP_PROXY: url });
      expect(methods).toContain('GET');
    });
  });
});

test("where WebAssembly is interpreted, 'auto' takes BigInt, and 'wasm' the kernel", async (context) => {
  const reportUnder = (arithmetic: string) =>
    reportOf(bun(context), 'local', { arithmetic, count: 2 }, { BUN_JSC_useJIT: '0' });
  expect(await reportUnder('auto')).toEqual({ results: ones(2), arithmetic: 'bigint' });
  expect(await reportUnder('wasm')).toEqual({
    results: ones(2),
    arithmetic: expect.stringMatching('wasm'),
  });
});

test('in workerd, it outsources, computes alone, and follows no redirect', async (context) => {
  const { servers: redirecting, first } = await withMocks();
  const elsewhere = await Mock.start();
  first.respond = (response) =>
    response.writeHead(307, { location: `${elsewhere.url}/api/v1/batch` }).end();
  const worker = `export default { async test() {
    console.log(JSON.stringify([
      await scenarios.outsource(${JSON.stringify({ servers })}),
      await scenarios.local({}),
      await scenarios.outsource(${JSON.stringify({ servers: redirecting })}),
    ]));
  } };`;
  writeFileSync(join(scratch, 'worker.js'), bundle(worker, 'esm'));
  writeFileSync(
    join(scratch, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [
      (name = "internet", network = (allow = ["127.0.0.1/32"])),
      (name = "voter", worker = (
        modules = [(name = "worker.js", esModule = embed "worker.js")],
        compatibilityDate = "2026-01-01",
      )),
    ]);`,
  );
  const { stdout, stderr } = await run([
    need('.bin/workerd', context),
    'test',
    join(scratch, 'config.capnp'),
  ]);
  const [outsourced, local, redirected] = JSON.parse(/\[\{.*\}\]/.exec(stdout + stderr)![0]);
  expect([outsourced, local]).toMatchObject([OUTSOURCED, { results: ones() }]);
  expect(redirected).toMatchObject({ server: first.url });
  expect([first.received.length > 0, elsewhere.received]).toEqual([true, []]);
});

test("in Next.js's edge runtime, whose MessageChannel throws, one call follows another", async (context) => {
  const sandbox = need('next/dist/server/web/sandbox/context.js', context);
  const script = bundle('globalThis.scenarios = scenarios;', 'iife');
  writeFileSync(join(scratch, 'middleware.js'), script);
  // It patches the process that loads it, so it gets one of its own.
  const host = `
    const { getModuleContext } = require(${JSON.stringify(sandbox)});
    const options = { moduleName: 'middleware', edgeFunctionEntry: { env: {} }, distDir: '.' };
    getModuleContext(options).then(async ({ runtime, evaluateInContext }) => {
      evaluateInContext(${JSON.stringify(join(scratch, 'middleware.js'))});
      console.log(JSON.stringify(await runtime.evaluate(\`(async () => [
        await (async () => new MessageChannel())().catch(({ message }) => message),
        await scenarios.local({}),
        await scenarios.outsource(${JSON.stringify({ servers })}),
      ])()\`)));
    });`;
  const { stdout } = await run([process.execPath, '--eval', host], { NODE_ENV: 'production' });
  expect(JSON.parse(stdout)).toMatchObject([
    expect.stringMatching('not supported in the Edge Runtime'),
    { results: ones() },
    OUTSOURCED,
  ]);
});

describe('in Node', () => {
  test("a memory that cannot grow gives way to BigInt, or is an error under 'wasm'", async () => {
    const node = [process.execPath, '--wasm-max-mem-pages=64'];
    const { p, q, g } = groups.electionGuard2;
    const expected = [power(g, q >> 11n, p)];
    while (expected.length < 2000) expected.push((expected.at(-1)! * expected[0]) % p);
    const { results, arithmetic } = await reportOf(node, 'manyPowers');
    expect([arithmetic, results.join() === expected.join()]).toEqual(['bigint', true]);
    expect(await reportOf(node, 'manyPowers', { arithmetic: 'wasm' })).toEqual({
      code: 'INVALID_CONFIG',
      message: expect.stringMatching('memory cannot grow'),
    });
  });

  test.each([3, 8])('prepare with %i servers gives no warning', async (count) => {
    const { servers } = await withMocks({}, count);
    expect(await reportOf([process.execPath], 'outsource', { servers })).toMatchObject(OUTSOURCED);
  });
});
