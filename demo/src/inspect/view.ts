import type { Group, Secret } from 'twinexp';
import { Failure, invalid } from '../failure';
import { setUpPanel } from '../panel';
import { describeProtocol } from '../protocol';
import { readServers } from '../servers/read';
import { type Servers, serverName, withoutSpares } from '../servers/servers';
import { showBlame } from '../servers/status';
import type { ServerSetting } from '../settings/names';
import { readGroup, readProtocol, wholeNumber } from '../settings/read';
import { change, onChange, type Settings, setting } from '../settings/store';
import { showLive } from '../settings/view';
import { byId } from '../ui/dom';
import { TRIALS } from './catches';
import { catchesResult } from './catches-result';
import { powerResult } from './power-result';
import type { Simulation } from './simulation';

const NO_OUTAGE = 'A count needs every server to answer. Turn off “Switch it off” first.';

export function setUpInspect(): void {
  showLive('inspect-summary', () => {
    const protocol = readProtocol(setting);
    const role = protocol.secret === 'base' ? 'base' : 'exponent';
    return [`Your number is the ${role}. Protocol: ${describeProtocol(protocol)}.`];
  });
  setUpSpare();
  // A server that is switched off cannot lie, so each switch turns the other off.
  for (const [own, other] of [
    ['cheat', 'outage'],
    ['outage', 'cheat'],
  ] as const) {
    byId(own).addEventListener('change', () => setting(own) && change({ [other]: '' }));
  }
  setUpPanel('inspect', async (run) => {
    const [choice, protocol] = [readGroup(run.settings), readProtocol(run.settings)];
    const number = readNumber(run.settings, choice.group, protocol.secret);
    const servers = readServers(run.settings);
    const fault = readFault(run.settings);
    const simulation = fault && { fault, server: readFaulty(run.settings, servers) };
    const order = { choice, protocol, number, simulation, servers };
    await run.compute('sendOnePower', order, (sent) => {
      for (const { fault, liars } of sent.attempts) {
        if (fault?.kind === 'outage' && !fault.isSimulated && fault.blame) showBlame(fault.blame);
        for (const { server, isSimulated } of liars) {
          if (!isSimulated) showBlame({ urls: [server.url], fault: 'wrong' });
        }
      }
      return powerResult(sent, order);
    });
  });

  showLive('trials-summary', () => {
    const fault = readFault(setting);
    if (fault === 'outage') return [NO_OUTAGE];
    return [`${TRIALS} small calls under each check, with ${fault ? 'the' : 'no'} simulated lie`];
  });
  setUpPanel('trials', async (run) => {
    const servers = readServers(run.settings);
    if (servers.shares === 1) throw new Failure('Challenges need two servers. Name a second one.');
    const fault = readFault(run.settings);
    if (fault === 'outage') throw invalid('outage', NO_OUTAGE);
    const simulation = fault && { fault, server: readFaulty(run.settings, withoutSpares(servers)) };
    await run.compute('countCatches', { servers, simulation }, (counts) =>
      catchesResult(counts, fault !== undefined),
    );
  });
}

/** One button adds the spare and removes it, so that it stays in place and keeps the focus. */
function setUpSpare(): void {
  const hasSpare = () => setting('server3') !== '' && setting('shares') === '2';
  byId('add-spare').addEventListener('click', () => {
    // `npm start` runs its spare on the port after server 2's.
    const next = setting('server2').replace(/\d+$/, (port) => `${Number(port) + 1}`);
    const server3 = setting('server3') || next;
    change(hasSpare() ? { server3: '', shares: '' } : { server3, shares: '2' });
  });
  onChange(() => {
    const [label, note] = hasSpare()
      ? ['Remove the spare', `Server 3, at ${setting('server3')}, is now the spare.`]
      : ['Add a spare', 'It takes over after a fault. “npm start” runs one, on the next port.'];
    byId('add-spare').textContent = label;
    if (byId('spare-note').textContent !== note) byId('spare-note').textContent = note;
  });
}

function readFault(settings: Settings): Simulation['fault'] | undefined {
  const [lies, isOff] = [settings('cheat'), settings('outage')];
  if (lies && isOff) {
    const message = 'A server that is switched off cannot lie. Turn one of the two switches off.';
    throw new Failure(message, { fields: ['cheat', 'outage'] });
  }
  if (lies) return 'lie';
  return isOff ? 'outage' : undefined;
}

function readFaulty(settings: Settings, { list }: Servers): Simulation['server'] {
  const faulty = settings('faulty') as ServerSetting;
  const server = list.find(({ field }) => field === faulty);
  if (server) return server;
  throw invalid(
    'faulty',
    `${serverName(faulty)} takes no part in this run. Choose another to be at fault.`,
  );
}

function readNumber(settings: Settings, { p, q }: Group, secret: Secret): bigint {
  const number = wholeNumber(settings('number'));
  if (number === undefined) {
    throw invalid('number', 'Your number must be a whole number in decimal, such as 42.');
  }
  if (secret === 'base' && (number === 0n || number >= p)) {
    throw invalid('number', "As a base, your number must be above 0 and below the group's p.");
  }
  if (secret !== 'base' && number >= (q ?? p - 1n)) {
    const bound = q ? 'q' : 'p − 1';
    throw invalid('number', `As an exponent, your number must be below the group's ${bound}.`);
  }
  return number;
}
