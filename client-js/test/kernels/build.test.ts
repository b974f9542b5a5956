// The committed modules are what the C source compiles to, and the compiler added no leak.

import { readFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import {
  assemblyOf,
  BUILDS,
  generateModules,
  hasToolchain,
  MODULES,
  NO_TOOLCHAIN,
} from '../../../.scripts/kernels.mjs';

beforeEach(({ skip }) => skip(!hasToolchain(), NO_TOOLCHAIN));

test('the modules are what `npm run build:kernels` makes of the source', () => {
  const upToDate = readFileSync(MODULES, 'utf8') === generateModules();
  expect(upToDate).toBe(true);
});

// Only a 32-bit scalar can be an address or a condition. Residues are loaded as vectors, so they
// reach neither unless an instruction turns a vector into a scalar, or loads a limb as one.
const LEAVES_VECTORS = /\.(extract_lane\w*|any_true|all_true|bitmask)$|^(i64|f32|f64)\.load/;

test.for(Object.entries(BUILDS))('no step of %s takes a value out of a vector', ([, flags]) => {
  const bodies = assemblyOf(flags).matchAll(/^(\w+):.*?end_function/gms);
  const steps = [...bodies].filter(([, name]) => name !== 'twinexp_prepare');
  expect(steps.map(([, name]) => name)).toEqual(
    expect.arrayContaining(['twinexp_run', 'multiply', 'square']),
  );
  const instructions = steps.flatMap(([body]) => body.split(/\s+/));
  expect(instructions).toContain('v128.load');
  expect(instructions.filter((instruction) => LEAVES_VECTORS.test(instruction))).toEqual([]);
});
