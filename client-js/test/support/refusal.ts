import { FUSED_KERNEL } from '../../src/arithmetic/modules.js';
import { decode } from '../kernels/raw-kernel.js';

/**
 * Acts as an engine without relaxed SIMD. The library tries each build once, so a copy of it that
 * makes its first engine in here stays on the plain build.
 */
export function withoutFusedKernel<T>(action: () => T): T {
  const { Module } = WebAssembly;
  const fused = decode(FUSED_KERNEL);
  WebAssembly.Module = new Proxy(Module, {
    construct(_, [bytes]: [Uint8Array<ArrayBuffer>]) {
      const isFused = bytes.every((byte, index) => byte === fused[index]);
      if (isFused) throw new WebAssembly.CompileError('invalid opcode');
      return new Module(bytes);
    },
  });
  try {
    return action();
  } finally {
    WebAssembly.Module = Module;
  }
}
