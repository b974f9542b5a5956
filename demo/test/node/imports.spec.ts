import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';

const source = fileURLToPath(new URL('../../src', import.meta.url));
const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((file) =>
  file.endsWith('.ts'),
);

/** Imports of types count too. */
function importsOf(file: string): string[] {
  const paths = readFileSync(join(source, file), 'utf8').matchAll(/ from '(\.[^']*)'/g);
  return [...paths]
    .map(([, path]) => join(dirname(file), path!))
    .map((path) => (files.includes(`${path}.ts`) ? `${path}.ts` : join(path, 'index.ts')));
}

function reachableFrom(file: string): string[] {
  const reached = new Set(importsOf(file));
  for (const each of reached) for (const next of importsOf(each)) reached.add(next);
  return [...reached];
}

test('no imports go in a circle', () => {
  expect(files.filter((file) => reachableFrom(file).includes(file))).toEqual([]);
});

test('the life cycle and its prover need nothing else of the demo', () => {
  expect(reachableFrom(join('ballot', 'voting.ts')).toSorted()).toEqual(
    ['hash', 'prover', 'types', 'verifier'].map((name) => join('ballot', `${name}.ts`)),
  );
});
