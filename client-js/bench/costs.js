// The ratios by which the engine plans, for the tables in arithmetic/choice.ts and bigint.ts.

import { randomBelow } from '../src/core/random.js';
import { groups } from '../src/groups/named.js';
import { figure, medians } from './timing.js';

const REPEATS = 100;
const ENTRIES = 64;

export async function* costs(subjects, { rounds, isWanted }) {
  yield [
    'Group',
    'Arithmetic',
    'µs to multiply',
    'square',
    'select',
    'scan',
    'move',
    'load',
    'read',
    'invert',
  ];
  for (const name of ['modp2048', 'modp3072'].filter(isWanted)) {
    for (const { library, arithmetic: choice } of subjects) {
      const { p } = groups[name];
      const arithmetic = library.chooseArithmetic(p, choice);
      const lanes = arithmetic.open(true);
      const operations = operationsOn(library, lanes, p, arithmetic.width);
      const batches = Object.values(operations).map(([operation, count = REPEATS]) => () => {
        for (let repeat = 0; repeat < count; repeat++) operation();
        lanes.flush();
      });
      await medians(batches, 1);
      const [multiply, ...others] = (await medians(batches, rounds)).map((time, index) => {
        const [, count = REPEATS, units = 1] = Object.values(operations)[index];
        return time / count / units;
      });
      lanes.close();
      yield [
        name,
        arithmetic.name,
        ...[1000 * multiply, ...others.map((time) => time / multiply)].map(figure),
      ];
    }
  }
}

/** Each with how often to repeat it, and the number of units that its cost is stated for. */
function operationsOn(library, lanes, p, width) {
  const values = [randomBelow(p), randomBelow(p)];
  const [target, ...bank] = lanes.newBank(1 + ENTRIES);
  const table = lanes.newTable(ENTRIES);
  const digits = [5, 9];
  for (const register of [target, ...bank]) lanes.load(register, values);
  for (let entry = 0; entry < ENTRIES; entry += 2)
    lanes.scatterVarTime(table, [entry, entry + 1], target);
  const [scratch] = lanes.newBank(1);
  return {
    multiply: [() => lanes.multiply(target, target, bank[0])],
    square: [() => lanes.square(target, 1)],
    select: [() => lanes.select(scratch, bank, ENTRIES, digits), 10 * REPEATS, ENTRIES],
    scan: [() => lanes.scan(scratch, table, 0, ENTRIES, digits), 10 * REPEATS, ENTRIES],
    move: [() => lanes.gatherVarTime(scratch, table, digits), 100 * REPEATS],
    load: [() => lanes.load(scratch, values)],
    read: [() => lanes.read(target, width)],
    invert: [() => library.inverseVarTime(values[0], p), 2],
  };
}
