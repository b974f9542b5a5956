import { expect, test } from '@playwright/test';
import { chanceRange } from '../../src/inspect/chance';
import { breakEven } from '../../src/sweep/break-even';
import { toCsv } from '../../src/sweep/csv';
import type { Cost } from '../../src/timing';
import { reasonFor } from '../../src/ui/choice';
import { outcomeAt } from '../../src/ui/comparison';
import { formatRatio } from '../../src/ui/format';

test('a verdict never contradicts its figure', () => {
  for (const near of [0.96, 0.999, 1, 1.004, 1.04]) expect(outcomeAt(near).figure).toBeUndefined();
  const said = (speedup: number) => `${outcomeAt(speedup).figure} ${outcomeAt(speedup).words}`;
  expect(said(0.5)).toBe('2.0× as fast in the browser alone as with servers');
  expect(said(1.06)).toBe('1.06× as fast with servers as in the browser alone');
  expect([0.00041, 0.041, 0.41, 41].map(formatRatio)).toEqual([
    '0.00041×',
    '0.041×',
    '0.41×',
    '41.0×',
  ]);
});

test('a forecast is given as the reason only for a choice that it explains', () => {
  const reason = (requests: number, outsourcedMs: number) =>
    reasonFor({ requests, fellBack: false, forecast: { localMs: 50, outsourcedMs } } as Cost);
  expect([reason(0, 5), reason(2, 500)]).toEqual(['', '']);
  expect(reason(0, 500)).toMatch(/50\sms in the browser alone and at least 500\sms with servers/);
  expect(reason(2, 5)).toMatch(/50\sms in the browser alone and 5\sms with servers/);
});

test('the range of chance leaves half a percent on each side', () => {
  // The oracle counts exactly: of the (c+1)^40 series, how many have so many catches.
  for (const c of [1n, 2n, 3n, 7n]) {
    let series = [1n];
    for (let trial = 0; trial < 40; trial++) {
      series = [...series, 0n].map((missed, count, all) => missed + c * (all[count - 1] ?? 0n));
    }
    const tail = (counts: bigint[]) => {
      let sum = 0n;
      return counts.findIndex((count) => {
        sum += count;
        return 200n * sum > (c + 1n) ** 40n;
      });
    };
    const rate = Number(c) / Number(c + 1n);
    expect(chanceRange(40, rate)).toEqual([tail(series), 40 - tail(series.toReversed())]);
  }
  expect([chanceRange(40, 0), chanceRange(40, 1)]).toEqual([
    [0, 0],
    [40, 40],
  ]);
});

test('break-even is where outsourcing starts to win for good', () => {
  const of = (...speedups: number[]) =>
    breakEven(speedups.map((speedup, i) => ({ n: 10 ** i, speedup })));
  expect(of(0.1, 0.5, 2)).toBe(32);
  expect(of(1.1, 0.5, 2)).toBe(32);
  expect(of(2, 3)).toBe(1);
  expect(of(2, 0.9)).toBeUndefined();
});

test('a CSV cell never becomes a formula or two cells', () => {
  const cell = (text: string | number) => toCsv([{ a: text }]).slice('a\r\n'.length, -2);
  for (const start of '=+-@') expect(cell(`${start}1`)).toBe(`'${start}1`);
  expect(cell('\t=1')).toBe(`"'\t'=1"`);
  expect(cell('a;=1')).toBe(`"a;'=1"`);
  expect(cell('a,"b"\nc')).toBe('"a,""b""\nc"');
  expect(cell(-1)).toBe('-1');
});
