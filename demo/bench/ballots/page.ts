// The ballots benchmark's half in the browser. A page casts one ballot, as a voter's does.

import {
  type Client,
  type ClientOptions,
  createClient,
  createLocal,
  groups,
  type Statistics,
  toHex,
} from 'twinexp';
import { type Cast, type CastValues, drafted, prepared, repeated } from '../../src/ballots/casting';
import { chVoteBallot, chVoteBases } from '../../src/ballots/chvote';
import type { SampleBallot } from '../../src/ballots/election';
import { swissPostBallot, swissPostBases } from '../../src/ballots/swiss-post';
import { timed } from '../../src/timing';

export interface Choice {
  system: keyof typeof systems;
  selections: number;
}

/** With no servers, the page computes alone. */
export interface Way extends Omit<ClientOptions, 'group'> {
  hasDraft: boolean;
}

const group = groups.modp3072;
const systems = {
  swissPost: { bases: swissPostBases, draw: swissPostBallot },
  chVote: { bases: chVoteBases, draw: chVoteBallot },
};

let ballot: SampleBallot;
let cast: Cast;
let values: CastValues;

const asText = (tree: unknown) =>
  JSON.stringify(tree, (_, value) => (typeof value === 'bigint' ? toHex(value) : value));

const ballots = {
  /** In hex, for the servers' settings. */
  basesOf(choices: Choice[]) {
    const bases = choices.flatMap(({ system, selections }) =>
      systems[system].bases(group, selections),
    );
    return { modulus: toHex(group.p), bases: [...new Set(bases)].map(toHex) };
  },

  /** Does all that can be done while the voter reads, and gives its time. */
  async beforeVote({ system, selections }: Choice, { hasDraft, ...options }: Way) {
    ballot = systems[system].draw(group, selections);
    const run = await timed(async () => {
      const client: Client =
        options.servers.length > 0
          ? createClient({ ...options, group })
          : createLocal({ group, arithmetic: options.arithmetic });
      await client.prepare();
      return (hasDraft ? drafted : prepared)(client, ballot);
    });
    cast = run.value;
    return run.ms;
  },

  async afterVote() {
    const totals = { clientMs: 0, requests: 0, arithmetic: '' };
    const onStatistics = ({ blindingMs, checkingMs, requests, arithmetic }: Statistics) => {
      totals.clientMs += blindingMs + checkingMs;
      totals.requests += requests;
      totals.arithmetic = arithmetic;
    };
    const run = await timed(() => cast({ onStatistics }));
    values = run.value;
    return { ms: run.ms, ...totals };
  },

  /** Throws unless the page alone, with no draft, gets the values that were just cast. */
  async compare() {
    const alone = await (await prepared(createLocal({ group }), repeated(ballot, values)))();
    if (asText(alone) !== asText(values)) throw new Error('The two ballots differ.');
  },
};

declare global {
  interface Window {
    ballots: typeof ballots;
  }
}
window.ballots = ballots;
