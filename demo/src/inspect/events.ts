// Tells what happened to one power on its way, from the requests and from the client's reports.

import { isCompared } from '../protocol';
import { type NamedServer, serverName } from '../servers/servers';
import type { Attempt, PowerOrder, SentPower } from './send';

const inWords = new Intl.ListFormat('en');

export function outcomeOf({ result, isRight, attempts }: SentPower): [good: boolean, text: string] {
  if (result === undefined) {
    return attempts.at(-1)?.fault?.kind === 'lie'
      ? [true, 'Caught: the check failed and the call was refused']
      : [false, 'The call failed: too few servers were left'];
  }
  if (!isRight) return [false, 'Missed: a wrong result was accepted'];
  const wasSaved = attempts.some(({ fault }) => fault);
  return [true, `${wasSaved ? 'A spare took over, and the' : 'The'} result equals the local one`];
}

export function eventsOf({ attempts, result }: SentPower, order: PowerOrder): string[] {
  const { simulation } = order;
  if (attempts.length === 0) return ['Nothing was sent: one server cannot speed this power up.'];
  const events = attempts.flatMap((attempt, index) => [
    index > 0 && attempt.asked.length > 0 && describeRestart(attempt, attempts.slice(0, index)),
    ...attempt.liars.map(({ server, isSimulated }) =>
      isSimulated
        ? `${nameOf(server)} lied, as simulated in this page.`
        : `${nameOf(server)} really lied. That was not simulated: this screen redoes every request.`,
    ),
    attempt.fault && describeFault(attempt.fault),
  ]);
  const hasStruck = attempts.some(
    ({ liars, fault }) => fault?.isSimulated || liars.some(({ isSimulated }) => isSimulated),
  );
  if (simulation && !hasStruck) {
    const name = nameOf(simulation.server);
    events.push(`The simulated fault played no part: the client used no answer of ${name}'s.`);
  }
  if (result === undefined) events.push(whyNoSpare(attempts.at(-1) as Attempt, order));
  return events.filter((event) => typeof event === 'string');
}

function describeRestart({ asked, maskedBase }: Attempt, earlier: Attempt[]): string {
  if (earlier.every((each) => each.asked.length === 0))
    return `The client asked ${namesOf(asked)}.`;
  const start = `The client threw that round away, and started over with ${namesOf(asked)}.`;
  const isKept = maskedBase !== undefined && earlier.some((each) => each.maskedBase === maskedBase);
  return isKept
    ? `${start} It kept the masked base, which all servers may see, and drew the shares afresh.`
    : start;
}

function describeFault({ kind, server, isSimulated, message }: NonNullable<Attempt['fault']>) {
  if (kind === 'lie') {
    return `The check failed, and the client ${server ? `named ${nameOf(server)}` : 'could name nobody'}.`;
  }
  return server && isSimulated
    ? `${nameOf(server)} was switched off once it had its request, as simulated in this page.`
    : `${message} That was not simulated.`;
}

function whyNoSpare({ fault }: Attempt, { servers, protocol }: PowerOrder): string {
  if (servers.list.length === servers.shares) return 'There is no spare to take over.';
  const wasChallenged = typeof protocol.check === 'object' && !isCompared(protocol);
  return fault?.kind === 'lie' && wasChallenged
    ? 'No spare is asked after a failed challenge: that would give an accomplice another try.'
    : 'There was no spare left to take over.';
}

export function namesOf(servers: NamedServer[]): string {
  return inWords.format(servers.map(nameOf));
}

function nameOf({ field }: NamedServer): string {
  return serverName(field);
}
