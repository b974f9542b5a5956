// Which way a client with `outsource: 'when-faster'` went, and why.

import type { Cost } from '../timing';
import { element } from './dom';
import { formatTime } from './format';
import { paragraph } from './widgets';

export function choiceOf({ requests, fellBack }: Cost): 'servers' | 'browser' {
  return requests > 0 && !fellBack ? 'servers' : 'browser';
}

export function choiceParagraph(chosen: Cost): HTMLElement {
  const way = { servers: 'uses the servers', browser: 'stays in the browser' }[choiceOf(chosen)];
  return paragraph(
    'Here, ',
    element('code', {}, "outsource: 'when-faster'"),
    ' ',
    element('strong', {}, way),
    `. ${reasonFor(chosen)} One run that way took ${formatTime(chosen.ms)}.`,
  );
}

function reasonFor(chosen: Cost): string {
  const { forecast, fellBack } = chosen;
  if (fellBack) return 'It tried the servers, and gave up at twice the time of local work.';
  if (!forecast) {
    return 'While drafting, it found too little left after the vote to pay for a round trip.';
  }
  const bound = choiceOf(chosen) === 'browser' ? 'at least ' : '';
  return (
    `From its own timing of this device and this link, it expected ${formatTime(forecast.localMs)} ` +
    `alone and ${bound}${formatTime(forecast.outsourcedMs)} outsourced.`
  );
}
