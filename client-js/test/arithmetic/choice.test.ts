import { describe, expect, test, vi } from 'vitest';
import { Kernel } from '../../src/arithmetic/kernel.js';
import { FUSED_KERNEL, PLAIN_KERNEL } from '../../src/arithmetic/modules.js';
import { safeGroup, twoPrimeGroup } from '../support/groups.js';
import { libraryWatchedBy, libraryWith } from './copies.js';
import { compute, jobsOf, randomSecrets, resultsOf } from './jobs.js';

function Forbidden() {
  throw new WebAssembly.CompileError('Refused to compile');
}

const { p } = safeGroup;
const ballot = jobsOf(randomSecrets(1))['a ballot'];
const refusal = (cause: string) =>
  expect.objectContaining({ code: 'INVALID_CONFIG', message: expect.stringContaining(cause) });

describe.each([
  ['missing', () => libraryWith(undefined), "'wasm-unsafe-eval'"],
  ['forbidden', () => libraryWith({ Module: Forbidden }), "'wasm-unsafe-eval'"],
  // A product that is rounded twice loses its lowest bits.
  ['inexact', () => libraryWatchedBy(({ spoil }) => spoil(1)), 'a wrong answer'],
])('where WebAssembly is %s', (_, library, cause) => {
  test("'auto' computes on BigInt", () => {
    const engine = new (library().LocalEngine)(p);
    expect([engine.arithmetic, compute(engine, ballot)]).toEqual(['bigint', resultsOf(ballot, p)]);
  });

  test("'wasm' is refused", () => {
    expect(() => new (library().LocalEngine)(p, 'wasm')).toThrow(refusal(cause));
  });
});

describe('on a made-up clock, which only the kernels move', () => {
  function engineClassWith(msOfStep: (kernel: number) => number) {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    return libraryWatchedBy(({ kernel }) => {
      now += msOfStep(kernel);
    }).LocalEngine;
  }

  test("'auto' passes over a slow kernel, and 'wasm' does not", () => {
    const LocalEngine = engineClassWith(() => 1);
    const chosen = [new LocalEngine(p), new LocalEngine(p, 'wasm'), new LocalEngine(p)];
    expect(chosen.map(({ arithmetic }) => arithmetic)).toEqual(['bigint', 'wasm-fma', 'bigint']);
    expect(new (engineClassWith((kernel) => 1 - kernel))(p).arithmetic).toBe('wasm');
  });

  test('a kernel that is slow only at first is kept', () => {
    let steps = 0;
    expect(new (engineClassWith(() => (steps++ < 50 ? 1 : 0)))(p).arithmetic).toBe('wasm-fma');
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
