import type { Group, Secret } from 'twinexp';
import { Failure, invalid } from '../failure';
import { describeProtocol } from '../protocol';
import { type Servers, serverName, withoutSpares } from '../servers/servers';
import { showBlame } from '../servers/status';
import type { ServerSetting } from '../settings/names';
import { readGroup, readProtocol, wholeNumber } from '../settings/read';
import { change, type Settings, setting } from '../settings/store';
import { showLive } from '../settings/view';
import { byId } from '../ui/dom';
import { setUpPanel } from '../ui/panel';
import { TRIALS } from './catches';
import { catchesResult } from './catches-result';
import { powerResult } from './power-result';
import type { Simulation } from './simulation';

export function setUpInspect(): void {
  showLive('inspect-summary', () => {
    const protocol = readProtocol(setting);
    const role = protocol.secret === 'base' ? 'base' : 'exponent';
    return [`Your number is the ${role}. Protocol: ${describeProtocol(protocol)}.`];
  });
  // `npm start` runs its spare on the port after server 2's.
  byId('add-spare').addEventListener('click', () => {
    const server3 = setting('server2').replace(/\d+$/, (port) => `${Number(port) + 1}`);
    change({ server3, shares: '2' });
  });
  setUpPanel('inspect', async (run) => {
    const [choice, protocol] = [readGroup(run.settings), readProtocol(run.settings)];
    const number = readNumber(run.settings, choice.group, protocol.secret);
    const servers = await run.servers({ mayUseSpares: true });
    const fault: Simulation['fault'] | undefined =
      run.settings('outage') === 'on' ? 'outage' : readLie(run.settings);
    const simulation = fault && { fault, server: readFaulty(run.settings, servers) };
    const order = { choice, protocol, number, simulation, servers };
    await run.compute('sendOnePower', order, (sent) => {
      for (const { fault } of sent.attempts) {
        if (fault?.server && !fault.isSimulated)
          showBlame({ urls: [fault.server.url], fault: 'silent' });
      }
      return powerResult(sent, order);
    });
  });

  showLive('trials-summary', () => {
    const lie = readLie(setting) ? 'the simulated lie' : 'no simulated lie';
    return [`${TRIALS} small calls under each check, with ${lie}`];
  });
  setUpPanel('trials', async (run) => {
    const servers = await run.servers();
    if (servers.shares === 1) throw new Failure('Challenges need two servers. Name a second one.');
    const fault = readLie(run.settings);
    const simulation = fault && { fault, server: readFaulty(run.settings, withoutSpares(servers)) };
    await run.compute('countCatches', { servers, simulation }, (counts) =>
      catchesResult(counts, fault !== undefined),
    );
  });
}

function readLie(settings: Settings): 'lie' | undefined {
  return settings('cheat') === 'on' ? 'lie' : undefined;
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
