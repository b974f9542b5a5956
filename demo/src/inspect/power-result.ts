import { describeProtocol } from '../protocol';
import { type NamedServer, serverName } from '../servers/servers';
import { type Content, element } from '../ui/dom';
import { capitalise } from '../ui/format';
import type { Result } from '../ui/panel';
import { card, facts, note, number, paragraph, table, verdict } from '../ui/widgets';
import type { Attempt, PowerOrder, SentPower } from './send';
import type { Line, Role, Step } from './steps';
import { describeStep, meaningOf, ROLES, TITLES } from './story';

const inWords = new Intl.ListFormat('en');

export function powerResult(sent: SentPower, order: PowerOrder): Result {
  const [good, summary] = outcomeOf(sent);
  const { attempts } = sent;
  const numbers = attempts.flatMap(({ steps }) => steps).flatMap(({ lines }) => lines);
  const roles = new Set(numbers.flatMap((line) => line.numbers.map(({ role }) => role)));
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

function outcomeOf({ result, isRight, attempts }: SentPower): [good: boolean, text: string] {
  if (result === undefined) {
    return attempts.at(-1)?.fault?.kind === 'lie'
      ? [true, 'Caught: the check failed and the call was refused']
      : [false, 'The call failed: too few servers were left'];
  }
  if (!isRight) return [false, 'Missed: a wrong result was accepted'];
  const wasSaved = attempts.some(({ fault }) => fault);
  return [true, `${wasSaved ? 'A spare took over, and the' : 'The'} result equals the local one`];
}

/** What happened on the way, in order. */
function eventsOf({ attempts, result, hasStruck }: SentPower, order: PowerOrder): string[] {
  const { simulation, servers, protocol } = order;
  const events = attempts.flatMap(({ fault, asked }, index) => [
    ...(index > 0 && asked.length > 0
      ? [`The client started over with ${namesOf(asked)}, and with fresh random numbers for each.`]
      : []),
    ...(fault ? [describeFault(fault)] : []),
  ]);
  if (attempts.length === 0)
    events.push('Nothing was sent: one server cannot speed this power up.');
  if (simulation && !hasStruck) {
    events.push(
      `${serverName(simulation.server.field)} was not asked, so its fault did not matter.`,
    );
  } else if (simulation && !attempts.some(({ fault }) => fault?.isSimulated)) {
    events.push(`${serverName(simulation.server.field)} lied, as simulated in this page.`);
  }
  if (result === undefined) {
    const hasSpare = servers.list.length > servers.shares;
    const isRuledOut =
      hasSpare && typeof protocol.check === 'object' && simulation?.fault === 'lie';
    events.push(
      isRuledOut
        ? 'No spare is asked after a failed challenge: that would give an accomplice another try.'
        : 'There was no spare left to take over.',
    );
  }
  return events;
}

function describeFault({ kind, server, isSimulated }: NonNullable<Attempt['fault']>): string {
  const who = server ? serverName(server.field) : 'A server';
  if (!isSimulated) return `${who} really did not answer. That was not simulated.`;
  const what = kind === 'outage' ? 'was switched off' : 'lied';
  const named = kind === 'lie' && server ? ' The client found out who it was.' : '';
  return `${who} ${what}, as simulated in this page.${named}`;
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
    ...line.numbers.map(({ value, role }) => number(value, ' ', tag(role))),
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

function namesOf(servers: NamedServer[]): string {
  return inWords.format(servers.map(({ field }) => serverName(field)));
}

function tag(role: Role | 'secret'): HTMLElement {
  return element('span', { class: 'tag', 'data-role': role }, role);
}
