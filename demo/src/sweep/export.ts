import type { Figures, Measurement } from '../measure/measure';
import { BROWSER_ALONE, describeProtocol, PLAIN_BIGINT } from '../protocol';
import type { Servers } from '../servers/servers';
import { SERVER_SETTINGS } from '../settings/names';
import { setting } from '../settings/store';
import { choiceOf } from '../ui/choice';
import { element } from '../ui/dom';
import { bitLength } from '../workload';
import { breakEvenOf } from './break-even';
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
    const row = (method: string, figures: Figures, breakEvenN?: number): Row => ({
      ...figuresOf(point, method, figures),
      ...context,
      whenFaster: point.chosen ? choiceOf(point.chosen) : '',
      breakEvenN: breakEvenN ?? '',
      complete,
      link,
    });
    return [
      row(PLAIN_BIGINT, point.bigint),
      row(BROWSER_ALONE, point.local),
      ...point.outsourced.map((figures, method) =>
        row(describeProtocol(figures.protocol), figures, breakEvenOf(points, method)),
      ),
    ];
  });
}

function columnsOf({ list, shares }: Servers): Row {
  const pairs = list.flatMap(({ field, url, backend }) => [
    [field, url],
    [`backend${SERVER_SETTINGS.indexOf(field) + 1}`, backend],
  ]);
  return { ...Object.fromEntries(pairs), shares };
}

function figuresOf({ workload, runs, local }: Measurement, method: string, figures: Figures): Row {
  const { arithmetic, requests, roundTrips, bytesSent, bytesReceived } = figures;
  // The phases are those of outsourcing. The client books local work as checking.
  const phase = (ms: number) => (requests > 0 ? round(ms) : 0);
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
    speedup: Number((local.ms / figures.ms).toPrecision(4)),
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
