import { vi } from 'vitest';
import { BigIntArithmetic } from '../../src/arithmetic/bigint.js';
import { bits } from './oracle.js';

/** How many multiplications BigInt does while the action runs, for each pair of operand lengths. */
export async function tallyOf(action: () => unknown): Promise<Record<string, number>> {
  const tally: Record<string, number> = {};
  const { open } = BigIntArithmetic.prototype;
  const spy = vi.spyOn(BigIntArithmetic.prototype, 'open');
  spy.mockImplementation(function (this: BigIntArithmetic, secret) {
    const lanes = open.call(this, secret);
    const { cells } = lanes as unknown as { cells: bigint[] };
    const words = (register: number) => Math.ceil(bits(cells[register]) / 32);
    const multiply = lanes.multiply.bind(lanes);
    lanes.multiply = (target, left, right) => {
      const key = `${words(left)} by ${words(right)} words`;
      tally[key] = (tally[key] ?? 0) + 1;
      multiply(target, left, right);
    };
    return lanes;
  });
  try {
    await action();
  } finally {
    spy.mockRestore();
  }
  return tally;
}
