// How every screen words and draws the three ways: plain BigInt, the kernel, the servers.

import type { Statistics } from 'twinexp';
import type { Servers } from '../servers/servers';
import type { Cost, Spread } from '../timing';
import { element } from './dom';
import { formatRatio, formatTime, plural } from './format';
import { type Bar, card, columns, facts, note, swatch } from './widgets';

/** Two times within this factor of each other are a tie: runs differ by as much. */
const TIE = 1.05;
const MOBILE_BITS_PER_MS = 10_000;
const MOBILE_ROUND_TRIP_MS = 50;

const ARITHMETIC: Record<Statistics['arithmetic'], string> = {
  'wasm-fma': 'on the WebAssembly kernel with fused multiply-add, wasm-fma',
  wasm: 'on the plain WebAssembly kernel, wasm',
  bigint: 'on BigInt too, since no kernel runs here',
};

export type Figure = Cost & Spread & { remark?: string };

export interface ThreeWays {
  bigint: Figure;
  local: Figure;
  outsourced: Figure;
}

function winnerAt(speedup: number): 'servers' | 'browser' | 'tie' {
  if (speedup >= TIE) return 'servers';
  return speedup <= 1 / TIE ? 'browser' : 'tie';
}

export function describeSpeedup(speedup: number): string {
  return {
    servers: `Outsourcing is ${formatRatio(speedup)} as fast as this browser alone`,
    browser: `Local wins: the browser alone is ${formatRatio(1 / speedup)} as fast`,
    tie: 'A tie: outsourcing is about as fast as this browser alone',
  }[winnerAt(speedup)];
}

/** Where nothing was sent both ways did the same, so a difference between them is noise. */
export function describeOutcome({ local, outsourced }: ThreeWays): string {
  if (outsourced.requests === 0) return 'No gain: nothing was worth sending';
  return describeSpeedup(local.ms / outsourced.ms);
}

/** The big figure: how many times as fast as the browser alone outsourcing was. */
export function headline(ways: ThreeWays, detail: string): HTMLElement {
  const speedup = ways.local.ms / ways.outsourced.ms;
  const winner = ways.outsourced.requests === 0 ? 'tie' : winnerAt(speedup);
  const title = winner === 'servers' ? 'as fast as this browser alone' : describeOutcome(ways);
  return element(
    'div',
    { class: 'headline', 'data-winner': winner },
    element('strong', { 'data-testid': 'speedup' }, formatRatio(speedup)),
    element('div', {}, element('h3', {}, title), note(detail)),
  );
}

function describeServers({ list, shares }: Servers): string {
  if (list.length === 1) return 'one server';
  const spares = list.length - shares;
  return `${shares} servers${spares > 0 ? ` and ${plural(spares, 'spare')}` : ''}`;
}

export function describeArithmetic({ arithmetic }: Pick<Cost, 'arithmetic'>): string {
  return ARITHMETIC[arithmetic];
}

export function threeBars({ bigint, local, outsourced }: ThreeWays, servers: Servers): Bar[] {
  const bar = (label: string, figure: Figure, detail: string, segments: Bar['segments']) => ({
    label,
    detail: figure.remark ? `${detail}, ${figure.remark}` : detail,
    value: timeOf(figure),
    segments,
  });
  const { requests, roundTrips, blindingMs, waitingMs, checkingMs } = outsourced;
  return [
    bar('Plain BigInt', bigint, 'with no WebAssembly', [['grey', bigint.ms]]),
    bar('Browser alone', local, describeArithmetic(local), [['amber', local.ms]]),
    bar(
      `With ${describeServers(servers)}`,
      outsourced,
      requests > 0 ? plural(roundTrips, 'round trip') : 'nothing was worth sending',
      [
        ['teal', blindingMs],
        ['accent', waitingMs],
        ['rose', checkingMs],
      ],
    ),
  ];
}

/** What each part gains. */
export function describeGains({ bigint, local, outsourced }: ThreeWays): string {
  const [alone, helped] = [local, outsourced].map(({ ms }) => formatRatio(bigint.ms / ms));
  return `Against plain BigInt, the browser alone is ${alone} as fast, and outsourcing ${helped}.`;
}

/** A median, with the range of the runs if they differ. */
export function timeOf({ ms, minMs, maxMs }: { ms: number } & Spread): HTMLElement {
  const [least, most] = [formatTime(minMs), formatTime(maxMs)];
  return element(
    'span',
    { class: 'time' },
    least !== most && element('small', {}, `${least} to ${most}`),
    element('strong', {}, formatTime(ms)),
  );
}

export function describeRuns(runs: number): string {
  return runs > 1 ? `Median and range of ${runs} runs` : 'One run';
}

/** Where an outsourced run's time went, what it sent, and what that would cost on a mobile link. */
export function costCards({ local, outsourced }: ThreeWays, trafficTitle: string): HTMLElement {
  const { blindingMs, waitingMs, checkingMs, roundTrips, requests, bytesSent, bytesReceived } =
    outsourced;
  return columns(
    card(
      'Where the time went',
      facts(
        [swatch('teal', 'Blinding'), formatTime(blindingMs)],
        [swatch('accent', 'Waiting'), formatTime(waitingMs)],
        [swatch('rose', 'Checking'), formatTime(checkingMs)],
      ),
    ),
    card(
      trafficTitle,
      facts(
        ['Round trips', `${roundTrips}`],
        ['Requests', `${requests}`],
        ['Sent', plural(bytesSent, 'byte')],
        ['Received', plural(bytesReceived, 'byte')],
      ),
    ),
    requests > 0 && mobileCard(local.ms, outsourced),
  );
}

/** An estimate, which takes the link that was measured to cost nothing. */
function mobileCard(
  localMs: number,
  { ms, bytesSent, bytesReceived, roundTrips }: Cost,
): HTMLElement {
  const addedMs =
    (8 * (bytesSent + bytesReceived)) / MOBILE_BITS_PER_MS + roundTrips * MOBILE_ROUND_TRIP_MS;
  const speedup = localMs / (ms + addedMs);
  return card(
    'Mobile link, estimated',
    facts(
      ['Assumed', `${MOBILE_BITS_PER_MS / 1000} Mbit/s, ${MOBILE_ROUND_TRIP_MS} ms`],
      ['Would add', formatTime(addedMs)],
      ['Speed-up', formatRatio(speedup)],
      ['Winner', winnerAt(speedup)],
    ),
  );
}
