// Lines up the servers' requests for one power, and recombines the numbers in them. All of it is
// computed from the requests themselves, so the page shows what was sent and not what should be.

import { type Group, modPow, type Route, type ServerRequest } from 'twinexp';
import { productOf } from '../ballots/election';
import type { Protocol } from '../protocol';

export interface Exchange {
  request: ServerRequest;
  answers: readonly bigint[];
  /** The index of the answer that the simulated lie altered. */
  altered?: number;
}

/** What a step's requests are for. One server on its own is asked for `help`. */
export type Purpose = 'mask' | 'mask check' | 'power' | 'unmask' | 'check' | 'help';

export type Role = 'public' | 'share' | 'mask' | 'masked' | 'answer' | 'altered';

export interface Line {
  operand: 'base' | 'exponent' | 'answer';
  /** Its place among the request's numbers of that kind, if there are several. */
  item?: number;
  /** Whether its item shares the exponent 0 or the base 1, and so must give the result 1. */
  isNeutral?: boolean;
  /** What each server has. */
  numbers: { value: bigint; role: Role }[];
  /** Absent where the servers have the same number up to its sign. */
  joined?: { how: Joining; value: bigint };
}

export type Joining = 'sum' | 'sum modulo p − 1' | 'sum modulo q' | 'quotient' | 'product';

export interface Step {
  purpose: Purpose;
  route: Route;
  lines: Line[];
}

/** One step's exchange with each server. */
type Across = Exchange[];

/** Requires whole rounds, in which each server gets requests of the same shapes in the same order. */
export function stepsOf(exchanges: Exchange[], group: Group, protocol: Protocol): Step[] {
  const servers = [...new Set(exchanges.map(({ request }) => request.server))].sort();
  const queues = servers.map((own) => exchanges.filter(({ request }) => request.server === own));
  const [first = []] = queues;
  const powerAt = first.findIndex(({ request }) => request.route === 'batch');
  const masked = protocol.secret === 'both' ? first[powerAt]?.request.bases[0] : undefined;
  return first.map((exchange, index) => {
    const { request } = exchange;
    const { route } = request;
    if (protocol.hasOneServer)
      return { purpose: 'help', route, lines: helpLines(exchange, protocol) };
    const across = queues.map((queue) => queue[index] as Exchange);
    const purpose = purposeOf(route, index < powerAt);
    return { purpose, route, lines: sharedLines(request, across, group, protocol, masked) };
  });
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
  group: Group,
  { secret }: Protocol,
  masked: bigint | undefined,
): Line[] {
  function open(i: number): Line {
    if (secret === 'base') return operandLine(across, 'exponent', i, () => 'public');
    return operandLine(across, 'base', i, () => (bases[i] === masked ? 'masked' : 'public'));
  }
  function hidden(i: number): Line {
    if (secret === 'none') return operandLine(across, 'exponent', i, () => 'public');
    if (secret === 'base') {
      const roleAt = (server: number) => (server === across.length - 1 ? 'masked' : 'mask');
      return joinedBy(operandLine(across, 'base', i, roleAt), (all) => quotient(all, group));
    }
    const shares = operandLine(across, 'exponent', i, () => 'share');
    return joinedBy(shares, (all) => sum(all, bases[i] ?? (bases[0] as bigint), group));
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
  const numbers = across.map(({ request }, server) => ({
    value: request[`${operand}s`][item] as bigint,
    role: roleAt(server),
  }));
  return { operand, item, numbers };
}

function answerLine(across: Across, item: number): Line {
  const numbers = across.map(({ answers, altered }) => ({
    value: answers[item] as bigint,
    role: (altered === item ? 'altered' : 'answer') as Role,
  }));
  return { operand: 'answer', item, numbers };
}

function unnumbered(line: Line): Line {
  return { ...line, item: undefined };
}

function joinedBy(line: Line, join: (values: bigint[]) => Line['joined']): Line {
  return { ...line, joined: join(line.numbers.map(({ value }) => value)) };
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
