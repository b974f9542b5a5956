// A ballot's two parts, each three ways: the work before the vote, and the wait after it.

import { WAYS } from '../protocol';
import type { Servers } from '../servers/servers';
import { medianRun } from '../timing';
import { choiceParagraph } from '../ui/choice';
import {
  costCards,
  describeOutcome,
  describeRuns,
  headline,
  type ThreeWays,
  threeBars,
} from '../ui/comparison';
import { element } from '../ui/dom';
import { formatTime } from '../ui/format';
import { bars, card, facts, note, type Result, verdict } from '../ui/widgets';
import type { Race, Side, Waits } from './race';

export function waitResult({ races, chosen }: Waits, servers: Servers, subject: string): Result {
  const [before, after] = [mediansOf(races, 'before'), mediansOf(races, 'after')];
  const part = (title: string, ways: ThreeWays) =>
    card(title, headline(ways), bars(...threeBars(ways, servers)));
  const totals = (['bigint', 'local', 'outsourced'] as const).map((way): [string, string] => [
    WAYS[way],
    formatTime(before[way].ms + after[way].ms),
  ]);
  return {
    summary: `Before the vote: ${describeOutcome(before)}. After it: ${describeOutcome(after)}.`,
    content: [
      element(
        'div',
        { class: 'columns wide' },
        part('The work before the vote', before),
        part('The wait after the vote', after),
      ),
      card(
        'Both together, for a voter who votes at once',
        facts(...totals),
        chosen && choiceParagraph(['the draft', chosen.before], ['the rest', chosen.after]),
        verdict(true, 'The results are equal'),
        note(
          `${subject}. ${describeRuns(races.length)}, with no rehearsal, and nothing computed while ` +
            'the voter ticks. The browser computes in one thread.',
        ),
      ),
      costCards(before, ' before the vote'),
      costCards(after, ' after the vote'),
    ],
  };
}

function mediansOf(races: Race[], stage: keyof Side): ThreeWays {
  const of = (way: keyof Race) => medianRun(races.map((race) => race[way][stage]));
  return { bigint: of('bigint'), local: of('local'), outsourced: of('outsourced') };
}
