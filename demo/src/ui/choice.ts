// Which way a client with `outsource: 'when-faster'` went, and why.

import type { Cost } from '../timing';
import { element } from './dom';
import { formatTime } from './format';
import { paragraph } from './widgets';

export function choiceOf({ requests, fellBack }: Cost): 'servers' | 'browser' {
  return requests > 0 && !fellBack ? 'servers' : 'browser';
}

function describeChoice(chosen: Cost): string {
  return { servers: 'with servers', browser: 'in the browser alone' }[choiceOf(chosen)];
}

/** Each part is some of the work, as in "the draft", with its cost. */
export function choiceParagraph(...parts: [subject: string, chosen: Cost][]): HTMLElement {
  const sentences = parts.flatMap(([subject, chosen]) => [
    ` It computed ${subject} `,
    element('strong', {}, describeChoice(chosen)),
    `, in ${formatTime(chosen.ms)}${reasonFor(chosen)}.`,
  ]);
  const option = element('code', {}, "outsource: 'when-faster'");
  return paragraph('A client with ', option, ' chooses for itself.', ...sentences);
}

/** The forecast of several calls together may not explain the choice of any, and is then left out. */
export function reasonFor(chosen: Cost): string {
  const { forecast, fellBack } = chosen;
  if (fellBack) return ', after it had tried the servers and found them too slow';
  const isSent = choiceOf(chosen) === 'servers';
  if (!forecast || isSent !== forecast.outsourcedMs < forecast.localMs) return '';
  return (
    `, since it expected ${formatTime(forecast.localMs)} in the browser alone and ` +
    `${isSent ? '' : 'at least '}${formatTime(forecast.outsourcedMs)} with servers`
  );
}
