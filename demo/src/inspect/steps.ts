// Lines up the servers' requests for one power, and recombines the numbers in them. All of it is
// computed from the requests themselves, so the page shows what was sent and not what should be.

import { type Group, modPow, type Route, type ServerRequest } from 'twinexp';
import { productOf } from '../ballots/election';
import type { Protocol } from '../protocol';
import type { Exchange } from './simulation';

/** What a step's requests are for. One server on its own is asked for `help`. */
export type Purpose = 'mask' | 'mask check' | 'power' | 'unmask' | 'check' | 'help';

export type Role = 'public' | 'share' | 'mask' | 'masked' | 'answer' | 'altered' | 'wrong';

export interface Line {
  operand: 'base' | 'exponent' | 'answer';
  /** Its place among the request's numbers of that kind, if there are several. */
  item?: number;
  /** Whether its item shares the exponent 0 or the base 1, and so must give the result 1. */
  isNeutral?: boolean;
  /** What each server has. A round that was cut short has gaps. */
  numbers: ({ value: bigint; role: Role } | undefined)[];
  /** Absent where the servers have the same number up to its sign, and where one is missing. */
  joined?: { how: Joining; value: bigint };
}

export type Joining = 'sum' | 'sum modulo p − 1' | 'sum modulo q' | 'quotient' | 'product';

export interface Step {
  purpose: Purpose;
  route: Route;
  lines: Line[];
}

export interface Round {
  group: Group;
  protocol: Protocol;
  shares: number;
}

/** One step's exchange with each server, if the round got so far. */
type Across = (Exchange | undefined)[];

/** Each server gets requests of the same shapes in the same order, until the round ends. */
export function stepsOf(exchanges: Exchange[], round: Round): Step[] {
  const { protocol } = round;
  const servers = [...new Set(exchanges.map(({ request }) => request.server))].sort();
  const queues = servers.map((own) => exchanges.filter(({ request }) => request.server === own));
  const [longest = []] = queues.toSorted((first, second) => second.length - first.length);
  const powerAt = longest.findIndex(({ request }) => request.route === 'batch');
  const masked = maskedBaseOf(exchanges, protocol);
  return longest.map((exchange, index) => {
    const { request } = exchange;
    const { route } = request;
    if (protocol.hasOneServer)
      return { purpose: 'help', route, lines: helpLines(exchange, protocol) };
    const across = queues.map((queue) => queue[index]);
    const purpose = purposeOf(route, powerAt < 0 || index < powerAt);
    return { purpose, route, lines: sharedLines(request, across, round, masked) };
  });
}

/** Where base and exponent are both secret, all servers get the base times one mask. */
export function maskedBaseOf(exchanges: Exchange[], { secret }: Protocol): bigint | undefined {
  if (secret !== 'both') return undefined;
  return exchanges.find(({ request }) => request.route === 'batch')?.request.bases[0];
}

function purposeOf(route: Route, isBeforePower: boolean): Purpose {
  if (route === 'batch') return 'power';
  if (route === 'product') return isBeforePower ? 'mask check' : 'check';
  return isBeforePower ? 'mask' : 'unmask';
}

/** One server raises one base, whatever the route. */
function helpLines(exchange: Exchange, { secret }: Protocol): Line[] {
  const { exponents } = exchange.request;
  const baseRole = secret === 'base' || secret === 'both' ? 'masked' : 'public';
  const powers = exponents.flatMap((_, i) => [
    operandLine([exchange], 'exponent', i, () => 'public'),
    answerLine([exchange], i),
  ]);
  return [unnumbered(operandLine([exchange], 'base', 0, () => baseRole)), ...powers];
}

function sharedLines(
  { route, bases, exponents }: ServerRequest,
  across: Across,
  { group, protocol: { secret }, shares }: Round,
  masked: bigint | undefined,
): Line[] {
  function joinedBy(line: Line, join: (values: bigint[]) => Line['joined']): Line {
    const values = line.numbers.flatMap((number) => number?.value ?? []);
    return values.length === shares ? { ...line, joined: join(values) } : line;
  }
  function open(i: number): Line {
    if (secret === 'base') return operandLine(across, 'exponent', i, () => 'public');
    return operandLine(across, 'base', i, () => (bases[i] === masked ? 'masked' : 'public'));
  }
  function hidden(i: number): Line {
    if (secret === 'none') return operandLine(across, 'exponent', i, () => 'public');
    if (secret === 'base') {
      const roleAt = (server: number) => (server === shares - 1 ? 'masked' : 'mask');
      return joinedBy(operandLine(across, 'base', i, roleAt), (all) => quotient(all, group));
    }
    const line = operandLine(across, 'exponent', i, () => 'share');
    return joinedBy(line, (all) => sum(all, bases[i] ?? (bases[0] as bigint), group));
  }
  function answer(i: number): Line {
    const line = answerLine(across, i);
    if (secret === 'none') return line;
    return joinedBy(line, (all) => ({ how: 'product', value: productOf(group, all) }));
  }

  const terms = [...exponents.keys()];
  const lines: Line[] = [];
  if (route === 'product') {
    lines.push(...terms.flatMap((i) => [open(i), hidden(i)]), unnumbered(answer(0)));
  } else {
    // The real item and its decoys have the same public operand, so it is shown once.
    lines.push(unnumbered(open(0)));
    for (const i of terms) {
      const shared = hidden(i);
      const isNeutral = shared.joined?.value === (secret === 'base' ? 1n : 0n);
      lines.push({ ...shared, isNeutral }, { ...answer(i), isNeutral });
    }
  }
  return terms.length > 1 ? lines : lines.map(unnumbered);
}

function operandLine(
  across: Across,
  operand: 'base' | 'exponent',
  item: number,
  roleAt: (server: number) => Role,
): Line {
  const numbers = across.map(
    (exchange, server) =>
      exchange && { value: exchange.request[`${operand}s`][item] as bigint, role: roleAt(server) },
  );
  return { operand, item, numbers };
}

function answerLine(across: Across, item: number): Line {
  const numbers = across.map((exchange) => {
    const value = exchange?.answers[item];
    if (!exchange || value === undefined) return undefined;
    const role = exchange.altered === item ? 'altered' : 'answer';
    return { value, role: exchange.wrong.includes(item) ? 'wrong' : role } as const;
  });
  return { operand: 'answer', item, numbers };
}

function unnumbered(line: Line): Line {
  return { ...line, item: undefined };
}

/** A short exponent is split over the integers, which shows in a negative first share. */
function sum(shares: bigint[], base: bigint, { p, q, g }: Group): Line['joined'] {
  const total = shares.reduce((all, share) => all + share);
  if (shares.some((share) => share < 0n)) return { how: 'sum', value: total };
  // Under a safe prime, half of all shares modulo p − 1 are below q by chance.
  if (q && (base === g || q !== p >> 1n) && shares.every((share) => share < q)) {
    return { how: 'sum modulo q', value: total % q };
  }
  return { how: 'sum modulo p − 1', value: total % (p - 1n) };
}

/** The last server has the base times the masks of all the others. */
function quotient(bases: bigint[], group: Group): Line['joined'] {
  const inverse = modPow(productOf(group, bases.slice(0, -1)), -1n, group.p);
  return { how: 'quotient', value: productOf(group, [...bases.slice(-1), inverse]) };
}
