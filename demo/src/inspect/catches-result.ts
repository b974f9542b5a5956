import type { Check } from 'twinexp';
import { catchRate, describeCheck } from '../protocol';
import { type Content, element } from '../ui/dom';
import { capitalise, formatPercent } from '../ui/format';
import { card, note, type Result, table, verdict } from '../ui/widgets';
import { type Catches, TRIALS } from './catches';
import { chanceRange } from './chance';

const METHOD = 'Each call hides one 64-bit exponent in a 1024-bit group, on the real servers.';

export function catchesResult(counts: Catches[], cheating: boolean): Result {
  return cheating ? withCheat(counts) : withoutCheat(counts);
}

/** The count ends as a failure at the first refusal or wrong result, so there was none. */
function withoutCheat(counts: Catches[]): Result {
  const summary = `All ${counts.length * TRIALS} calls got the right answers, and none was refused`;
  const advice = 'Turn on “Make it lie” to see how often each check catches a lie.';
  const content = card('With nobody cheating', verdict(true, summary), note(`${METHOD} ${advice}`));
  return { summary: `${summary}.`, content: [content] };
}

function withCheat(counts: Catches[]): Result {
  const rows = counts.map(({ check, refused }) => {
    const [least, most] = chanceRange(TRIALS, catchRate(check));
    return { check, refused, least, most };
  });
  const outside = rows.filter(({ refused, least, most }) => refused < least || refused > most);
  const summary = outside.length
    ? `Outside the range of chance: ${outside.map(({ check }) => describeCheck(check)).join(', ')}`
    : 'Every count is within the range that chance gives';
  const cells = rows.map(({ check, refused, least, most }) => [
    capitalise(describeCheck(check)),
    `${refused} of ${TRIALS}`,
    expectedRate(check),
    element(
      'span',
      { class: 'chance' },
      least === most ? `${least}` : `${least} to ${most}`,
      rangeBar(refused, least, most),
    ),
  ]);
  const content = card(
    'How often the simulated cheat was caught',
    verdict(outside.length === 0, summary),
    table('Catch rates', ['Check', 'Caught', 'Expected', 'Chance gives'], cells),
    note(
      'With c challenges the real item hides among c decoys, and the cheat must guess it. The dot ' +
        'is the count, and 99 of 100 counts fall in the band by chance alone. ' +
        METHOD,
    ),
  );
  return { summary: `${summary}.`, content: [content] };
}

function expectedRate(check: Check): Content {
  if (check !== 'verify') return formatPercent(catchRate(check));
  return element('span', {}, '1 − 2', element('sup', {}, '−64'));
}

function rangeBar(count: number, least: number, most: number): HTMLElement {
  const bar = element('span', { class: 'range' });
  for (const [name, value] of Object.entries({ count, least, most })) {
    bar.style.setProperty(`--${name}`, `${(100 * value) / TRIALS}%`);
  }
  return bar;
}
