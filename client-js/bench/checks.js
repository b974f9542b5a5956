// What the kernel's known answers cost a drafted ballot. They take too little to show in a comparison
// of two runs, so they are timed where they happen. The servers are on loopback, since a slower
// link would only make the share smaller.

import { figure, millisecondsOf } from './timing.js';

const BALLOTS = {
  'Swiss Post, 3': (library, group) => library.swissPostBallot(group, 3),
  'Swiss Post, 100': (library, group) => library.swissPostBallot(group, 100),
  'CHVote, 30': (library, group) => library.chVoteBallot(group, 30),
};

export async function* checks(subjects, { rounds, isWanted, servers }) {
  yield ['Ballot', 'Way', 'Arithmetic', 'Checks', 'Ballot, ms', 'Share', 'Share after the vote'];
  for (const { library, name } of subjects.filter(({ name }) => name !== 'bigint')) {
    const group = library.groups.modp3072;
    const meter = meterOf(library);
    const ways = {
      alone: () => library.createLocal({ group }),
      'two servers': () => library.createClient({ servers, group }),
    };
    for (const [title, ballotOf] of Object.entries(BALLOTS)) {
      for (const [way, newClient] of Object.entries(ways)) {
        if (!isWanted(`${title} ${way} ${name}`)) continue;
        const [whole, afterVote] = [newTally(), newTally()];
        for (let round = 0; round < rounds; round++) {
          const ballot = ballotOf(library, group);
          const cast = await meter([whole], () => library.drafted(newClient(), ballot));
          await meter([whole, afterVote], cast);
        }
        const shares = [whole, afterVote].map(
          ({ checkMs, ms }) => `${figure((100 * checkMs) / ms)}%`,
        );
        yield [
          title,
          way,
          name,
          figure(whole.checks / rounds),
          figure(whole.ms / rounds),
          ...shares,
        ];
      }
    }
  }
}

const newTally = () => ({ checks: 0, checkMs: 0, ms: 0 });

/** Gives a function that runs an action, and adds its time and its checks to some tallies. */
function meterOf({ WasmArithmetic }) {
  let current = [];
  const { open } = WasmArithmetic.prototype;
  WasmArithmetic.prototype.open = function () {
    const lanes = open.call(this);
    const confirm = lanes.confirm.bind(lanes);
    lanes.confirm = () => {
      lanes.flush();
      const start = performance.now();
      confirm();
      const ms = performance.now() - start;
      for (const tally of current)
        [tally.checks, tally.checkMs] = [tally.checks + 1, tally.checkMs + ms];
    };
    return lanes;
  };
  return async (tallies, action) => {
    let result;
    current = tallies;
    const ms = await millisecondsOf(async () => {
      result = await action();
    });
    for (const tally of tallies) tally.ms += ms;
    return result;
  };
}
