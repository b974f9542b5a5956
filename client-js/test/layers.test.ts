import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const source = new URL('../src/', import.meta.url);
const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => ({
    name: name.replaceAll('\\', '/'),
    code: readFileSync(new URL(name, source), 'utf8').replace(/\/\*.*?\*\/|\/\/ [^\n]*/gs, ''),
  }));

/** From the top down. The public entries stand in the source folder itself. */
const layers = [
  '.',
  'executors',
  'faults',
  'transport',
  'checks',
  'protocols',
  'formulas',
  'groups',
  'local',
  'arithmetic',
  'core',
];
const layerOf = (name: string) => layers.indexOf(posix.dirname(name).split('/')[0]);
const using = (pattern: RegExp) =>
  files.filter(({ code }) => pattern.test(code)).map(({ name }) => name);

test('every file is in a layer, and no folder holds more than a dozen', () => {
  expect(files.map(({ name }) => name).filter((name) => layerOf(name) < 0)).toEqual([]);
  const folders = files.map(({ name }) => posix.dirname(name));
  expect(folders.filter((folder) => folders.filter((each) => each === folder).length > 12)).toEqual(
    [],
  );
});

test('imports point downward', () => {
  const imports = files.flatMap(({ name, code }) =>
    [...code.matchAll(/from '(\..*)'/g)].map(([, path]) => [
      name,
      posix.join(posix.dirname(name), path),
    ]),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(([from, to]) => layerOf(to) < layerOf(from))).toEqual([]);
});

test('one module touches the network, and one the source of randomness', () => {
  expect(using(/'axios'|\bfetch\(/)).toEqual(['transport/http/attempt.ts']);
  expect(using(/getRandomValues|Math\.random/)).toEqual(['core/random.ts']);
});

test('only the transport knows a route', () => {
  const outside = using(/\broute\b|'(batch|fixed-base|evaluate)'/).filter(
    (name) => !name.startsWith('transport/'),
  );
  expect(outside).toEqual(['core/types.ts']);
});

test('one place picks the arithmetic, and only an entry point makes an engine', () => {
  expect(using(/new (BigInt|Wasm)Arithmetic/)).toEqual(['arithmetic/choice.ts']);
  expect(
    using(/new LocalEngine/).filter((name) => layerOf(name) > 0 && !name.startsWith('groups/')),
  ).toEqual([]);
});

test('none logs, names the global BigInt or uses **', () => {
  expect(using(/console\.|\bBigInt\b|\*\*/)).toEqual([]);
});

test('only code for public numbers multiplies modulo p without an arithmetic', () => {
  expect(using(/ \* [^;]*\) % |\bmod\([^;]* \* /).sort()).toEqual([
    'arithmetic/bigint.ts',
    'arithmetic/known-answers.ts',
    'arithmetic/montgomery.ts',
    'groups/primes.ts',
    'local/mod-pow.ts',
  ]);
});
