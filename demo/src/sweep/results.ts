import type { Figures, Measurement } from '../measure/measure';
import { describeProtocol, describeWay, type Protocol, WAYS } from '../protocol';
import { chart, type Series } from '../ui/chart';
import { choiceOf } from '../ui/choice';
import { describeArithmetic } from '../ui/comparison';
import { element } from '../ui/dom';
import { formatNumber, formatRatio, formatTime, plural } from '../ui/format';
import { card, note, type Result, table } from '../ui/widgets';
import { bitLength, OPERATIONS } from '../workload';
import { breakEvenOf, sentAt, speedupOf } from './break-even';
import type { MeasuredCurve } from './sweep';

const sizeOf = ({ workload }: Measurement) =>
  `${bitLength(workload.group.p)}/${workload.exponentBits} bits`;

/** One card for each group. */
export function againstN(curves: MeasuredCurve[], protocols: Protocol[]): Result {
  const outcomes = curves.map(({ points }) => describeBreakEven(points));
  return {
    summary: `The sweep has ended. ${outcomes.join(' ')}`,
    content: curves.map(({ choice, points }, index) => {
      const first = points[0] as Measurement;
      return card(
        `${OPERATIONS[first.workload.operation]} in ${choice.label}, ${sizeOf(first)}`,
        element('p', { class: 'outcome' }, outcomes[index]),
        charts(points, protocols),
        pointTable(points, protocols),
        note(
          describeMethod(points),
          ` The results were equal at the ${plural(points.length, 'point')} shown.`,
          points.some((point) =>
            [point.bigint, point.local].some((way) => isSampled(way, point)),
          ) && ' *\u00a0Scaled up from a sample.',
        ),
      );
    }),
  };
}

/** The browser alone. */
export function bySize(curves: MeasuredCurve[]): Result {
  const points = curves.flatMap((curve) => curve.points);
  const rows = points.map((point) => [
    sizeOf(point),
    formatTime(point.bigint.ms),
    formatTime(point.local.ms),
    formatRatio(point.bigint.ms / point.local.ms),
  ]);
  const times = table('Times by size', ['Size', WAYS.bigint, WAYS.local, 'Gain'], rows);
  const title = 'One power in this browser, by the length of modulus and exponent';
  return {
    summary: `The sweep has timed ${plural(points.length, 'size')}.`,
    content: [card(title, times, note(describeMethod(points)))],
  };
}

function describeBreakEven(points: Measurement[]): string {
  const counts = points.map(({ workload }) => workload.n);
  const even = breakEvenOf(points, 0);
  const protocol = describeProtocol(points[0]?.outsourced[0]?.protocol as Protocol);
  const subject = `With servers (${protocol})`;
  const upTo = `up to N\u00a0=\u00a0${counts.at(-1)}`;
  if (!points.some((point) => sentAt(point, 0))) return `${subject}, nothing was sent ${upTo}.`;
  if (even === undefined) return `${subject}, there is no break-even ${upTo}.`;
  const from = even === counts[0] ? 'the first point,' : 'about';
  return `${subject}, it is faster than in the browser alone from ${from} N\u00a0=\u00a0${even}.`;
}

function describeMethod(points: Measurement[]): string {
  const arithmetics = new Set(points.map(({ local }) => describeArithmetic(local)));
  return `${describeRuns(points)} The browser alone computes ${[...arithmetics].join(', or ')}.`;
}

function describeRuns(points: Measurement[]): string {
  const runs = points.map((point) => point.runs);
  const [least, most] = [Math.min(...runs), Math.max(...runs)];
  if (most === 1) return 'One run at each point.';
  if (least === most) return `Medians of ${most} runs.`;
  return `Medians of up to ${most} runs; the slowest points ran ${least === 1 ? 'once' : `${least} times`}.`;
}

function charts(points: Measurement[], protocols: Protocol[]): HTMLElement {
  const counts = points.map(({ workload }) => workload.n);
  const even = breakEvenOf(points, 0);
  const marker = even && even !== counts[0] ? { x: even, label: 'break-even' } : undefined;
  const lines = (value: (point: Measurement, method: number) => number | undefined) =>
    protocols.map(
      (protocol, method): Series => ({
        label: describeWay(protocol),
        colour: method === 0 ? 'accent' : protocol.secret === 'none' ? 'rose' : 'teal',
        values: points.map((point) => value(point, method) ?? null),
      }),
    );
  const plot = (title: string, format: (value: number) => string, series: Series[]) =>
    element(
      'div',
      {},
      note(title),
      chart({
        description: `${title} against N. The table below has the values.`,
        x: { label: 'Powers, N', values: counts, format: String },
        y: { log: title === 'Time', format },
        series,
        marker,
      }),
    );
  return element(
    'div',
    { class: 'columns wide' },
    plot('Time', formatTime, [
      { label: WAYS.bigint, colour: 'grey', values: points.map(({ bigint }) => bigint.ms) },
      { label: WAYS.local, colour: 'amber', values: points.map(({ local }) => local.ms) },
      ...lines((point, method) => sentAt(point, method)?.ms),
    ]),
    plot('Speed-up over the browser alone', (ratio) => `${formatNumber(ratio)}×`, [
      { label: WAYS.local, colour: 'amber', values: counts.map(() => 1), isReference: true },
      ...lines(speedupOf),
    ]),
  );
}

function pointTable(points: Measurement[], protocols: Protocol[]): HTMLElement {
  const rows = points.map((point) => [
    plural(point.workload.n, 'power'),
    ...[point.bigint, point.local].map(
      (way) => `${isSampled(way, point) ? '*\u00a0' : ''}${formatTime(way.ms)}`,
    ),
    ...point.outsourced.map(({ ms }, method) => {
      const speedup = speedupOf(point, method);
      if (speedup === undefined) return element('small', {}, 'nothing sent');
      return element(
        'span',
        {},
        formatTime(ms),
        element('small', {}, `\u00a0${formatRatio(speedup)}`),
      );
    }),
    point.chosen && { servers: WAYS.outsourced, browser: WAYS.local }[choiceOf(point.chosen)],
  ]);
  const name = `Times and speed-ups at ${sizeOf(points[0] as Measurement)}`;
  return table(
    name,
    ['N', WAYS.bigint, WAYS.local, ...protocols.map(describeWay), "'when-faster' picks"],
    rows,
  );
}

function isSampled({ sample }: Figures, { workload }: Measurement): boolean {
  return sample < workload.n;
}
