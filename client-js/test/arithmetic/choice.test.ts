// The library tries each build once, so every test here loads a copy of its own.

import { buildSync } from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import { Kernel } from '../../src/arithmetic/kernel.js';
import { FUSED_KERNEL, PLAIN_KERNEL } from '../../src/arithmetic/modules.js';
import type { defineGroup, isMember } from '../../src/groups/validation.js';
import type { LocalEngine } from '../../src/local/engine.js';
import { safeGroup, twoPrimeGroup } from '../support/groups.js';
import { compute, jobsOf, randomSecrets, resultsOf } from './jobs.js';

const contents = "export * from './local/engine.js'; export * from './groups/validation.js';";
const { text } = buildSync({
  stdin: { contents, resolveDir: `${import.meta.dirname}/../../src` },
  bundle: true,
  globalName: 'library',
  write: false,
}).outputFiles[0];

/** A copy of the library that sees this in place of the global `WebAssembly`. */
function libraryWith(webAssembly: unknown) {
  type Library = {
    LocalEngine: typeof LocalEngine;
    defineGroup: typeof defineGroup;
    isMember: typeof isMember;
  };
  return new Function('WebAssembly', `${text}; return library;`)(webAssembly) as Library;
}

/** Kernels that lose the lowest bit of the last step's target, as a twice-rounded product would. */
function Inexact(module: WebAssembly.Module) {
  const { exports } = new WebAssembly.Instance(module);
  const twinexp_run = (context: number, steps: number, count: number) => {
    (exports.twinexp_run as CallableFunction)(context, steps, count);
    const words = new Int32Array((exports.memory as WebAssembly.Memory).buffer);
    words[words[steps / 4 + 13 * (count - 1) + 2] / 4 + 2] ^= 1;
  };
  return { exports: { ...exports, twinexp_run } };
}

function Forbidden() {
  throw new WebAssembly.CompileError('Refused to compile');
}

const { p } = safeGroup;
const ballot = jobsOf(randomSecrets(1))['a ballot'];
const refusal = (cause: string) =>
  expect.objectContaining({ code: 'INVALID_CONFIG', message: expect.stringContaining(cause) });

describe.each([
  ['missing', undefined],
  ['forbidden', { Module: Forbidden }],
  ['inexact', { Module: WebAssembly.Module, Instance: Inexact }],
])('where WebAssembly is %s', (_, webAssembly) => {
  test("'auto' computes on BigInt", () => {
    const engine = new (libraryWith(webAssembly).LocalEngine)(p);
    expect([engine.arithmetic, compute(engine, ballot)]).toEqual(['bigint', resultsOf(ballot, p)]);
  });

  test("'wasm' is refused", () => {
    expect(() => new (libraryWith(webAssembly).LocalEngine)(p, 'wasm')).toThrow(
      refusal("'wasm-unsafe-eval'"),
    );
  });
});

test("a modulus that no kernel serves gets BigInt, or is refused under 'wasm'", () => {
  const { LocalEngine } = libraryWith(WebAssembly);
  const builds =
    new LocalEngine(p).arithmetic === 'wasm' ? [PLAIN_KERNEL] : [PLAIN_KERNEL, FUSED_KERNEL];
  const shapes = builds.map((hex) => new Kernel(hex).shape);
  const longest = BigInt(
    Math.max(...shapes.map((shape) => shape.mostLimbs * shape.limbBits - shape.spareBits)),
  );
  expect(new LocalEngine((1n << longest) - 1n, 'wasm').arithmetic).toMatch('wasm');
  for (const modulus of [1n, 100n, (1n << longest) + 1n]) {
    expect(new LocalEngine(modulus).arithmetic).toBe('bigint');
    expect(() => new LocalEngine(modulus, 'wasm')).toThrow(refusal('the modulus is'));
  }
});

test("'bigint' never touches WebAssembly, in validating a group either", () => {
  const get = vi.fn(Reflect.get);
  const { LocalEngine, defineGroup, isMember } = libraryWith(new Proxy(WebAssembly, { get }));
  compute(new LocalEngine(p, 'bigint'), ballot);
  defineGroup(safeGroup, { arithmetic: 'bigint' });
  isMember(twoPrimeGroup, 5n, { arithmetic: 'bigint' });
  expect(get).toHaveBeenCalledTimes(0);
  isMember(twoPrimeGroup, 5n);
  expect(get).toHaveBeenCalled();
});
