// The seal benchmark's half in the browser. A page casts one Swiss Post ballot, as a voter's does.

import { createClient, createLocal, groups, later, type SecretHandle, toHex } from 'twinexp';
import { type CastValues, prepared, repeated, treeOf } from '../../src/ballots/casting';
import { productOf, randomElement, type SampleBallot } from '../../src/ballots/election';
import { swissPostBallot, swissPostBases } from '../../src/ballots/swiss-post';
import { metered } from '../../src/timing';
import { longestStall } from '../stalls';

export interface Voter {
  selections: number;
  /** With none, the page computes alone. */
  servers: string[];
  anticipate: boolean;
  /** After taking a list and changing one selection. Without it, the voter seals the list at once. */
  review?: 'three seconds' | 'until the page is idle';
}

/** The time to read the ballot before taking a list, and again before changing a selection. */
const READING_MS = 1000;
const REVIEW_MS = 3000;

const group = groups.modp3072;
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const asText = (tree: unknown) =>
  JSON.stringify(tree, (_, value) => (typeof value === 'bigint' ? toHex(value) : value));

let last: { sample: SampleBallot; values: CastValues };

/** The vote with another first selection. As in the vote, the product of the primes comes first. */
function listBehind({ vote }: SampleBallot): bigint[] {
  const primes = [randomElement(group), ...vote.slice(2)];
  return [productOf(group, primes), ...primes];
}

const seal = {
  /** In hex, for the servers' settings. */
  basesOf(sizes: number[]) {
    const bases = sizes.flatMap((selections) => swissPostBases(group, selections));
    return { modulus: toHex(group.p), bases: [...new Set(bases)].map(toHex) };
  },

  async cast({ selections, servers, anticipate, review }: Voter) {
    const sample = swissPostBallot(group, selections);
    const handles = sample.vote.map(() => later());
    const pairsOf = (values: readonly bigint[]) =>
      values.map((value, i) => [handles[i] as SecretHandle, value] as const);
    const [blank, list, vote] = [handles.map(() => 1n), listBehind(sample), sample.vote];
    const client = servers.length > 0 ? createClient({ servers, group }) : createLocal({ group });
    await client.prepare();
    const draft = await client.draft(treeOf(sample, handles), { anticipate });
    const tick = (values: readonly bigint[]) => anticipate && draft.anticipate(pairsOf(values));

    const { value: run, stallMs } = await longestStall(async () => {
      tick(blank);
      await sleep(READING_MS);
      if (review) {
        tick(list);
        await sleep(READING_MS);
      }
      const idle = tick(vote);
      if (review) await (review === 'three seconds' ? sleep(REVIEW_MS) : idle);
      return metered((hooks) => draft.complete(pairsOf(vote), hooks));
    });
    last = { sample, values: run.value };
    return {
      ms: run.cost.ms,
      requests: run.cost.requests,
      arithmetic: run.cost.arithmetic,
      stallMs,
    };
  },

  /** Throws unless the page alone, with no draft, gets the values that were just cast. */
  async compare() {
    const cast = await prepared(createLocal({ group }), repeated(last.sample, last.values));
    if (asText(await cast()) !== asText(last.values)) throw new Error('The two ballots differ.');
  },
};

declare global {
  interface Window {
    seal: typeof seal;
  }
}
window.seal = seal;
