// One oracle at the wire, for every method on every executor, with every `outsource`, check and k.

import { expect, test } from 'vitest';
import { expectLiesCaught } from './answers.js';
import { type Cell, cells } from './matrix.js';
import { type Conditions, observe, type Run } from './observe.js';
import { expectBlindViews, type Runs } from './views.js';

const PLAIN: Conditions = { randomness: { seed: 1 }, secrets: 'plain' };

test.each(cells.map((cell) => [cell.name, cell] as const))('%s', async (_name, cell) => {
  // A second use shows what a client uses again. Its choice of where to compute has no part in that.
  const usual = { ...PLAIN, uses: cell.outsource === 'when-faster' ? 1 : 2 };
  const plain = await observe(cell, { ...usual, isTraced: true });
  const otherSecrets = await observe(cell, { ...usual, secrets: 'random', isTraced: true });
  expect([plain.outcome, otherSecrets.outcome]).toEqual(['right', 'right']);
  await expectOneTrace(cell, plain, otherSecrets);
  if (plain.requests.length === 0) return expect(cell.mayStayLocal, 'nothing was sent').toBe(true);

  const runs: Runs = {
    plain,
    otherSecrets,
    reseeded: await observe(cell, { ...usual, randomness: { seed: 2 } }),
    zeros: await observe(cell, { ...usual, randomness: { byte: 0 } }),
    ones: await observe(cell, { ...usual, randomness: { byte: 0x11 } }),
  };
  expectBlindViews(cell, runs);
  await expectLiesCaught(cell);
});

/** No step or address follows a secret. One may follow a weight, once its round's answers are in. */
async function expectOneTrace(cell: Cell, plain: Run, otherSecrets: Run): Promise<void> {
  const differing = plain.stages.filter(({ trace }, i) => trace !== otherSecrets.stages[i]?.trace);
  if (cell.check === 'verify' && !cell.method.fields.includes('none'))
    expect(
      plain.stages.some(({ trace }) => trace),
      'the kernel is traced',
    ).toBe(true);
  expect(differing.length, 'stages whose trace follows a secret').toBe(0);

  for (const [index, { use, call, requests, trace }] of plain.stages.entries()) {
    const isLastCheck = requests.length === 0 && plain.stages[index - 1]?.call === call;
    if (use > 0 || isLastCheck) continue;
    const { stages } = await observe(cell, {
      ...PLAIN,
      isTraced: true,
      reseededAt: index,
    });
    expect(stages[index].trace === trace, `stage ${index} has one trace for all weights`).toBe(
      true,
    );
  }
}
