import { drafted, repeated } from '../ballots/casting';
import { chVoteBallot } from '../ballots/chvote';
import type { ElectionGroup, SampleBallot } from '../ballots/election';
import { swissPostBallot } from '../ballots/swiss-post';
import { type GroupChoice, testGroup } from '../group';
import type { Protocol } from '../protocol';
import { connect, type Servers } from '../servers/servers';
import type { Job } from '../task';
import { type Race, race, requireEqual, type Voter, vote, type Waits } from '../wait/race';

const BALLOTS = { swissPost: swissPostBallot, chVote: chVoteBallot };

export type BallotKind = keyof typeof BALLOTS;

export interface BallotOrder {
  servers: Servers;
  choice: GroupChoice & { group: ElectionGroup };
  kind: BallotKind;
  selections: number;
  protocol: Protocol;
  repeats: number;
}

/** Times the powers of a real system's ballot. Each run is a new voter in the same election. */
export async function measureBallot(order: BallotOrder, job: Job<Waits>): Promise<void> {
  const { servers, choice, kind, selections, protocol, repeats } = order;
  const { group } = choice;
  const { signal, guards } = job;
  testGroup(choice, protocol, job);
  const races: Race[] = [];
  for (let run = 1; run <= repeats; run++) {
    const report = (activity: string, share: number) =>
      job.report(`Voter ${run} of ${repeats}. ${activity}`, (run - 1 + share) / repeats);
    report('Drawing a ballot…', 0);
    const voter = voterOf(BALLOTS[kind](group, selections), protocol);
    const client = connect(servers, { group, ...guards });
    const { ballot, times } = await race(voter, client, group, { ...job, report });
    races.push(times);
    job.publish({ races });
    if (run < repeats) continue;

    // It comes last, so that it rehearses nothing for the others.
    report('Letting the client choose…', 0.95);
    const chooser = connect(servers, { group, ...guards, outsource: 'when-faster' });
    await chooser.prepare({ signal });
    const { ballot: again, side } = await vote(voter, chooser, signal);
    requireEqual(again, ballot);
    // A draft's forecast is that of its completion.
    job.publish({ races, chosen: { ...side, before: { ...side.before, forecast: undefined } } });
  }
}

/** Its first ballot draws the nonces, and the others repeat them, so that all can be compared. */
function voterOf(first: SampleBallot, { check }: Protocol): Voter<unknown> {
  let sample = first;
  return async (engine, options) => {
    const cast = await drafted(engine, sample, { ...options, check, baseInSubgroup: true });
    return async (hooks) => {
      const values = await cast(hooks);
      sample = repeated(sample, values);
      return values;
    };
  };
}
