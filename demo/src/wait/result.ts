// A voter's wait, three ways, with the work before the vote shown apart.

import type { Servers } from '../servers/servers';
import { type Cost, medianRun } from '../timing';
import { choiceParagraph } from '../ui/choice';
import {
  costCards,
  describeGains,
  describeOutcome,
  describeRuns,
  headline,
  type ThreeWays,
  threeBars,
} from '../ui/comparison';
import { element } from '../ui/dom';
import { formatBytes, formatTime, plural } from '../ui/format';
import type { Result } from '../ui/panel';
import { bars, card, note, paragraph, verdict } from '../ui/widgets';
import type { Race, Side } from './race';

export interface Waits {
  races: Race[];
  /** The wait of a client that chose its own way. */
  chosen?: Cost;
}

/** `agreement` says what was compared. */
export function waitResult(
  { races, chosen }: Waits,
  servers: Servers,
  subject: string,
  agreement: string,
): Result {
  const after = mediansOf(races, 'after');
  const comparison = element(
    'div',
    { class: 'card' },
    headline(after, `The wait after the vote, for ${subject}.`),
    bars(...threeBars(after, servers)),
    paragraph(describeGains(after)),
    chosen && choiceParagraph(chosen),
    verdict(true, agreement),
    note(`${describeRuns(races.length)}, with no rehearsal. The browser computes in one thread.`),
  );
  return {
    summary: `After the vote: ${describeOutcome(after)}. ${describeGains(after)}`,
    content: [
      comparison,
      costCards(after, 'Traffic after the vote'),
      draftCard(mediansOf(races, 'before'), after, servers),
    ],
  };
}

function mediansOf(races: Race[], stage: keyof Side): ThreeWays {
  const of = (way: keyof Race) => medianRun(races.map((race) => race[way][stage]));
  return { bigint: of('bigint'), local: of('local'), outsourced: of('outsourced') };
}

function draftCard(before: ThreeWays, after: ThreeWays, servers: Servers): HTMLElement {
  const { requests, bytesSent, bytesReceived } = before.outsourced;
  const traffic = `${plural(requests, 'request')}, ${formatBytes(bytesSent + bytesReceived)}`;
  const outsourced = { ...before.outsourced, remark: requests > 0 ? traffic : undefined };
  const total = (way: keyof Race) => formatTime(before[way].ms + after[way].ms);
  return card(
    'Before the vote, while the voter reads',
    bars(...threeBars({ ...before, outsourced }, servers)),
    note(
      'All three ways draft the ballot: they compute every power that does not need the vote. ' +
        `A voter who votes at once waits for both parts: ${total('bigint')} on BigInt, ` +
        `${total('local')} alone and ${total('outsourced')} outsourced.`,
    ),
  );
}
