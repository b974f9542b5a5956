import { Failure } from '../failure';
import { type Run, setUpPanel } from '../panel';
import { describeCheck, describeProtocol } from '../protocol';
import { readServers } from '../servers/read';
import { readCount, readGroup, readProtocol, readWorkload } from '../settings/read';
import { type Settings, setting } from '../settings/store';
import { showLive } from '../settings/view';
import { plural } from '../ui/format';
import { waitResult } from '../wait/result';
import { bitLength, describeWorkload } from '../workload';
import type { BallotKind } from './ballot';
import { powersResult } from './powers-result';

const SYSTEMS: Record<BallotKind, { name: string; about: string }> = {
  swissPost: {
    name: 'Swiss Post',
    about: 'The encrypted vote, its return codes and two proofs, as in the voting client of 2025.',
  },
  chVote: {
    name: 'CHVote',
    about:
      "The voter's query and the opening of four authorities' replies, as in Geneva's prototype.",
  },
};

export function setUpMeasure(): void {
  showLive('measure-summary', () => {
    const kind = readKind(setting);
    if (kind) return [`${SYSTEMS[kind].about} Only their powers are computed.`];
    const { workload, protocol } = readPowers(setting);
    return [`${describeWorkload(workload)}, ${describeProtocol(protocol)}`];
  });
  setUpPanel('measure', (run) => {
    const kind = readKind(run.settings);
    return kind ? runBallot(run, kind) : runPowers(run);
  });
}

async function runBallot(run: Run, kind: BallotKind): Promise<void> {
  const order = { kind, ...readBallot(run.settings), servers: readServers(run.settings) };
  const subject =
    `The powers of a ${SYSTEMS[kind].name} ballot: ${plural(order.selections, 'selection')}, ` +
    `${bitLength(order.choice.group.p)} bits, ${describeCheck(order.protocol.check)}`;
  await run.compute('measureBallot', order, (waits) => waitResult(waits, order.servers, subject));
}

async function runPowers(run: Run): Promise<void> {
  const order = { ...readPowers(run.settings), servers: readServers(run.settings) };
  await run.compute('measurePowers', order, (measurement) =>
    powersResult(measurement, order.servers),
  );
}

function readKind(settings: Settings): BallotKind | undefined {
  const work = settings('work');
  return work === 'powers' ? undefined : (work as BallotKind);
}

function readBallot(settings: Settings) {
  const choice = readGroup(settings);
  const { p, q, g } = choice.group;
  if (q === undefined || g === undefined) {
    const fields = (['q', 'g'] as const).filter((letter) => choice.group[letter] === undefined);
    const message = "A ballot needs the group's q and g. Paste those too, or measure plain powers.";
    throw new Failure(message, { fields });
  }
  return {
    choice: { ...choice, group: { p, q, g } },
    selections: readCount(settings, 'selections'),
    protocol: readProtocol(settings, 'both'),
    repeats: readCount(settings, 'repeats'),
  };
}

function readPowers(settings: Settings) {
  const choice = readGroup(settings);
  const [workload, protocol] = [readWorkload(settings, choice), readProtocol(settings)];
  return { choice, workload, protocol, repeats: readCount(settings, 'repeats') };
}
