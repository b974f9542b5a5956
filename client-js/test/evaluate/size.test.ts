// Long chains, and trees that are too large.

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { Operands } from '../../src/formulas/operands.js';
import * as trees from '../../src/formulas/tree.js';
import { createLocal, type Formula, later, secret, visible } from '../../src/index.js';
import { safeGroup as group } from '../support/groups.js';
import { failure, power, range } from '../support/oracle.js';

const { p, q, g } = group;
const local = createLocal({ group });
const exponentsOf = (i: bigint) => [q - 3n * i - 1n, 2n * i + 5n];

/** c_i = b_i^(r_i)·c_(i-1)^(u_i), as in the proof of a shuffle. */
function chainOf(links: number, first: Formula, baseOf = (_: bigint) => g) {
  let last = first;
  return range(links).map((i) => {
    const [r, u] = exponentsOf(i);
    last = visible(baseOf(i)).pow(r).times(last.pow(u));
    return last;
  });
}

function valuesOfChain(links: number) {
  let last = 9n;
  return range(links).map((i) => {
    const [r, u] = exponentsOf(i);
    last = (power(g, r, p) * power(last, u, p)) % p;
    return last;
  });
}

test('each link of a chain takes the same few operations on exponents, in any order', async () => {
  const combine = vi.spyOn(Operands.prototype, 'combine');
  for (const links of [20, 200]) {
    combine.mockClear();
    const values = await local.evaluate(chainOf(links, visible(9n)).reverse());
    expect(values.reverse()).toEqual(valuesOfChain(links));
    expect(combine.mock.calls.length).toBe(3 * (links - 1));
  }
});

test('a chain of 6,000 links, from a later base, overflows no stack', async () => {
  const [first, two, minusOne] = [later(), secret(2n), secret(-1n)];
  const last = range(6000).reduce<Formula>((c) => c.pow(two).times(c.pow(minusOne)), first);
  const draft = await local.draft(last, { anticipate: true });
  await draft.anticipate([[first, 7n]]);
  expect(await draft.complete([[first, 9n]])).toBe(9n);
});

test('a chain whose bases all differ is refused before any of its exponents is computed', async () => {
  const combine = vi.spyOn(Operands.prototype, 'combine');
  // With a thousandth of the limit, 100 links are too many.
  const { requireWithinLimit } = trees;
  vi.spyOn(trees, 'requireWithinLimit').mockImplementation((parts) =>
    requireWithinLimit(1000 * parts),
  );
  expect(await local.evaluate(chainOf(100, visible(9n)))).toHaveLength(100);
  combine.mockClear();
  const { message } = await failure(local.evaluate(chainOf(100, visible(9n), (i) => i + 2n)));
  expect([message, combine.mock.calls.length]).toEqual([
    expect.stringContaining('4000000 parts'),
    0,
  ]);
});

test('an array that doubles, and a long one, are refused before they are copied', () => {
  const program = `
    import { createLocal, visible } from './index.js';
    const formula = visible(3n).pow(2n);
    let doubled = formula;
    for (let i = 0; i < 22; i++) doubled = [doubled, doubled];
    for (const tree of [doubled, new Array(5_000_000).fill(formula)]) {
      createLocal({ group: { p: 23n }, arithmetic: 'bigint' }).evaluate(tree).catch(({ message }) => console.log(message));
    }`;
  const resolveDir = fileURLToPath(new URL('../../src', import.meta.url));
  const [script] = buildSync({
    stdin: { contents: program, resolveDir },
    bundle: true,
    platform: 'node',
    write: false,
  }).outputFiles;
  const output = execFileSync(process.execPath, ['--max-old-space-size=96'], {
    input: script.text,
  });
  expect(`${output}`.match(/more than 4000000 parts/g)).toHaveLength(2);
});
