// How every screen words and draws the three ways: plain BigInt, the browser alone, with servers.

import type { Statistics } from 'twinexp';
import { WAYS } from '../protocol';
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
  'wasm-fma': 'on the kernel wasm-fma',
  wasm: 'on the kernel wasm',
  bigint: 'on BigInt too, since no kernel runs here',
};

export type Figure = Cost & Spread & { remark?: string };

export interface ThreeWays {
  bigint: Figure;
  local: Figure;
  outsourced: Figure;
}

/** What a comparison comes to. The figure is the winner's lead, so it is never below 1. */
interface Outcome {
  winner: 'servers' | 'browser' | 'neither';
  figure?: string;
  words: string;
}

export function outcomeAt(speedup: number): Outcome {
  if (speedup >= TIE) {
    const words = 'as fast with servers as in the browser alone';
    return { winner: 'servers', figure: formatRatio(speedup), words };
  }
  if (speedup <= 1 / TIE) {
    const words = 'as fast in the browser alone as with servers';
    return { winner: 'browser', figure: formatRatio(1 / speedup), words };
  }
  return { winner: 'neither', words: 'About as fast with servers as in the browser alone' };
}

/** Where nothing was sent both ways did the same, so a difference between them is noise. */
function outcomeOf({ local, outsourced }: ThreeWays): Outcome {
  if (outsourced.requests > 0) return outcomeAt(local.ms / outsourced.ms);
  return { winner: 'neither', words: 'Nothing was sent: the client saw no gain in it' };
}

export function describeOutcome(ways: ThreeWays): string {
  const { figure, words } = outcomeOf(ways);
  return figure ? `${figure} ${words}` : words;
}

export function headline(ways: ThreeWays, detail?: string): HTMLElement {
  const { winner, figure, words } = outcomeOf(ways);
  return element(
    'div',
    { class: 'headline', 'data-winner': winner },
    figure && element('strong', {}, figure),
    element('div', {}, element('p', { class: 'words' }, words), detail && note(detail)),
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
  const { requests, blindingMs, waitingMs, checkingMs } = outsourced;
  return [
    bar(WAYS.bigint, bigint, 'with no WebAssembly', [['grey', bigint.ms]]),
    bar(WAYS.local, local, describeArithmetic(local), [['amber', local.ms]]),
    requests === 0
      ? bar(WAYS.outsourced, outsourced, 'nothing was sent', [['amber', outsourced.ms]])
      : bar(WAYS.outsourced, outsourced, describeServers(servers), [
          ['teal', blindingMs],
          ['accent', waitingMs],
          ['rose', checkingMs],
        ]),
  ];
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
export function costCards({ local, outsourced }: ThreeWays, when = ''): HTMLElement | undefined {
  const { blindingMs, waitingMs, checkingMs, roundTrips, requests, bytesSent, bytesReceived } =
    outsourced;
  if (requests === 0) return undefined;
  return columns(
    card(
      `Time with servers${when}`,
      facts(
        [swatch('teal', 'Blinding'), formatTime(blindingMs)],
        [swatch('accent', 'Waiting'), formatTime(waitingMs)],
        [swatch('rose', 'Checking'), formatTime(checkingMs)],
      ),
    ),
    card(
      `Traffic${when}`,
      facts(
        ['Round trips', `${roundTrips}`],
        ['Requests', `${requests}`],
        ['Sent', plural(bytesSent, 'byte')],
        ['Received', plural(bytesReceived, 'byte')],
      ),
    ),
    mobileCard(local.ms, outsourced),
  );
}

/** An estimate, which takes the link that was measured to cost nothing. */
function mobileCard(
  localMs: number,
  { ms, bytesSent, bytesReceived, roundTrips }: Cost,
): HTMLElement {
  const addedMs =
    (8 * (bytesSent + bytesReceived)) / MOBILE_BITS_PER_MS + roundTrips * MOBILE_ROUND_TRIP_MS;
  const { winner, figure } = outcomeAt(localMs / (ms + addedMs));
  const name = { servers: WAYS.outsourced, browser: WAYS.local, neither: 'Neither' }[winner];
  return card(
    'Mobile link, estimated',
    facts(
      ['Assumed', `${MOBILE_BITS_PER_MS / 1000} Mbit/s, ${MOBILE_ROUND_TRIP_MS} ms`],
      ['Would add', formatTime(addedMs)],
      ['Faster then', figure ? `${name}, ${figure}` : name],
    ),
  );
}
