// Node 20 has no relaxed SIMD. The fused build is checked in ../browser/kernels.spec.ts.

import { expect, test } from 'vitest';
import { PLAIN_KERNEL } from '../../src/arithmetic/modules.js';
import { checkNames, runCheck } from './checks.js';
import { longestModulus } from './operands.js';
import { decode, shapeOf } from './raw-kernel.js';

test.for(checkNames)('the plain kernel %s', (name) => {
  expect(runCheck(name, PLAIN_KERNEL)).toBeGreaterThan(0);
});

test('the plain kernel imports nothing and serves 4096 bits', () => {
  const module = new WebAssembly.Module(decode(PLAIN_KERNEL));
  expect(WebAssembly.Module.imports(module)).toEqual([]);
  expect(longestModulus(shapeOf(module))).toBeGreaterThanOrEqual(4096);
});
