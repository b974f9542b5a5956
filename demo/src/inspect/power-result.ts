import { describeProtocol } from '../protocol';
import { type NamedServer, serverName } from '../servers/servers';
import { type Content, element } from '../ui/dom';
import { capitalise } from '../ui/format';
import { card, facts, note, number, paragraph, type Result, table, verdict } from '../ui/widgets';
import { eventsOf, namesOf, outcomeOf } from './events';
import type { PowerOrder, SentPower } from './send';
import type { Line, Role, Step } from './steps';
import { describeStep, meaningOf, ROLES, TITLES } from './story';

export function powerResult(sent: SentPower, order: PowerOrder): Result {
  const [good, summary] = outcomeOf(sent);
  const { attempts } = sent;
  const numbers = attempts.flatMap(({ steps }) => steps).flatMap(({ lines }) => lines);
  const roles = new Set(
    numbers.flatMap((line) => line.numbers.flatMap((each) => each?.role ?? [])),
  );
  const legend = [...roles].map((role) => element('li', {}, tag(role), ` ${ROLES[role]}`));
  const overview = card(
    `In your browser: ${describeProtocol(order.protocol)}`,
    verdict(good, summary),
    ...eventsOf(sent, order).map((event) => paragraph(event)),
    operands(sent, order),
    legend.length > 0 && element('ul', { class: 'roles' }, ...legend),
    note('All powers and products are taken modulo p. Open a long number to get all its digits.'),
  );
  const cards = attempts.flatMap((attempt) => {
    const steps = attempt.steps.map((step, index) => stepCard(step, index, attempt.asked, order));
    if (attempt === attempts.at(-1) || steps.length === 0) return steps;
    const title = element(
      'summary',
      {},
      `The round that was thrown away: ${namesOf(attempt.asked)}`,
    );
    return element(
      'details',
      { class: 'card abandoned' },
      title,
      element('div', { class: 'stack' }, ...steps),
    );
  });
  return { summary: `${summary}.`, content: [overview, ...cards] };
}

function operands({ base, exponent, result }: SentPower, order: PowerOrder): HTMLElement {
  const { secret } = order.protocol;
  const { p, q } = order.choice.group;
  const operand = (name: 'base' | 'exponent', value: bigint) =>
    number(value, ' ', tag(secret === name || secret === 'both' ? 'secret' : 'public'));
  const rows: [string, Content][] = [
    ['Your number', element('code', {}, `${order.number}`)],
    ['Base', operand('base', base)],
    ['Exponent', operand('exponent', exponent)],
    ['Modulus p', number(p)],
    ['Order q', q !== undefined && number(q)],
    ['Result', result === undefined ? 'none released' : number(result)],
  ];
  return facts(...rows.filter(([, value]) => value));
}

function stepCard(
  { purpose, route, lines }: Step,
  index: number,
  asked: NamedServer[],
  { protocol, number: typed }: PowerOrder,
): HTMLElement {
  const title = `${index + 1}. ${TITLES[purpose]}`;
  const isJoined = purpose !== 'help';
  const rows = lines.map((line) => [
    capitalise(line.operand) + (line.item === undefined ? '' : ` ${line.item + 1}`),
    ...line.numbers.map((each) =>
      each
        ? number(each.value, ' ', tag(each.role))
        : element('small', {}, line.operand === 'answer' ? 'none came' : 'not sent'),
    ),
    ...(isJoined ? [joinedCell(line, meaningOf(line, purpose, protocol, typed))] : []),
  ]);
  const headings = ['Number', ...asked.map(({ field }) => serverName(field))];
  const numbers = table(title, isJoined ? [...headings, 'Put together'] : headings, rows);
  numbers.classList.add('numbers');
  return card(
    title,
    paragraph(describeStep(purpose, protocol)),
    numbers,
    note('Sent as ', element('code', {}, `POST /api/v1/${route}`)),
  );
}

function joinedCell({ joined }: Line, meaning: string): Content {
  return element(
    'div',
    { class: 'joined' },
    joined && element('span', {}, `${joined.how.replace(' − ', '\u00a0−\u00a0')}: `),
    joined && number(joined.value),
    meaning && element('small', {}, meaning),
  );
}

function tag(role: Role | 'secret'): HTMLElement {
  return element('span', { class: 'tag', 'data-role': role }, role);
}
