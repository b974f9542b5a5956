import type { Figures, Measurement } from '../measure/measure';
import { describeWay, WAYS } from '../protocol';
import type { Servers } from '../servers/servers';
import { backendAt } from '../servers/status';
import { SERVER_SETTINGS } from '../settings/names';
import { setting } from '../settings/store';
import { choiceOf } from '../ui/choice';
import { element } from '../ui/dom';
import { bitLength } from '../workload';
import { breakEvenOf, speedupOf } from './break-even';
import { type Row, toCsv } from './csv';
import type { MeasuredCurve } from './sweep';

/** Where a sweep ran, as it was at the start, and whether it has reached its last point. */
export interface Origin {
  servers: Servers | undefined;
  link: string;
  complete: boolean;
}

export function exportButtons(curves: MeasuredCurve[], origin: Origin): HTMLElement {
  const name = origin.complete ? 'twinexp-sweep' : 'twinexp-sweep-incomplete';
  const rows = () => curves.flatMap((curve) => rowsOf(curve, origin));
  const json = () => `${JSON.stringify(rows(), null, 2)}\n`;
  return element(
    'div',
    { class: 'actions' },
    downloadButton('Export CSV', `${name}.csv`, 'text/csv', () => toCsv(rows())),
    downloadButton('Export JSON', `${name}.json`, 'application/json', json),
  );
}

/** One row for each method at each point. */
function rowsOf({ choice, points }: MeasuredCurve, { servers, link, complete }: Origin): Row[] {
  const context = {
    ...(servers && columnsOf(servers)),
    // The device's name is no input to the sweep, so it may be typed afterwards.
    device: setting('device'),
    browser: navigator.userAgent,
    group: choice.name,
  };
  return points.flatMap((point) => {
    const row = (method: string, figures: Figures, speedup?: number, breakEvenN?: number): Row => ({
      ...figuresOf(point, method, figures, speedup),
      ...context,
      whenFaster: point.chosen ? choiceOf(point.chosen) : '',
      breakEvenN: breakEvenN ?? '',
      complete,
      link,
    });
    return [
      row(WAYS.bigint, point.bigint, point.local.ms / point.bigint.ms),
      row(WAYS.local, point.local, 1),
      ...point.outsourced.map((figures, method) =>
        row(
          describeWay(figures.protocol),
          figures,
          speedupOf(point, method),
          breakEvenOf(points, method),
        ),
      ),
    ];
  });
}

function columnsOf({ list, shares }: Servers): Row {
  const pairs = list.flatMap(({ field, url }) => [
    [field, url],
    [`backend${SERVER_SETTINGS.indexOf(field) + 1}`, backendAt(url) ?? ''],
  ]);
  return { ...Object.fromEntries(pairs), shares };
}

function figuresOf(
  { workload, runs }: Measurement,
  method: string,
  figures: Figures,
  speedup?: number,
): Row {
  const { arithmetic, requests, roundTrips, bytesSent, bytesReceived } = figures;
  // The phases are those of outsourcing. The client books local work as checking.
  const phase = (ms: number) => (requests > 0 ? round(ms) : '');
  return {
    modulusBits: bitLength(workload.group.p),
    exponentBits: workload.exponentBits,
    operation: workload.operation,
    n: workload.n,
    method,
    arithmetic,
    powersComputed: figures.sample,
    runs,
    medianMs: round(figures.ms),
    minMs: round(figures.minMs),
    maxMs: round(figures.maxMs),
    speedup: speedup === undefined ? '' : Number(speedup.toPrecision(4)),
    blindingMs: phase(figures.blindingMs),
    waitingMs: phase(figures.waitingMs),
    checkingMs: phase(figures.checkingMs),
    requests,
    roundTrips,
    bytesSent,
    bytesReceived,
  };
}

function downloadButton(
  label: string,
  file: string,
  type: string,
  text: () => string,
): HTMLElement {
  const button = element('button', { type: 'button' }, label);
  button.addEventListener('click', () => {
    const href = URL.createObjectURL(new Blob([text()], { type }));
    element('a', { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  return button;
}

function round(value: number): number {
  return Math.round(value * 1000) / 1000;
}
