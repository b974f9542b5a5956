// The long powers of a CHVote ballot, as read from Geneva's prototype. Its few short ones, and
// those in its second group, are left out: they stay local.

import { nonce, type SecretHandle, secret, visible } from 'twinexp';
import {
  type ElectionGroup,
  listOf,
  publicElement,
  randomElement,
  type SampleBallot,
} from './election';

const AUTHORITIES = 4;

/** The visible bases that all voters send. A server gains by naming them in its settings. */
export function chVoteBases(group: ElectionGroup): bigint[] {
  return [group.g, publicElement(group, 0)];
}

/** Two rounds: the voter's query, and the opening of the authorities' replies. */
export function chVoteBallot(group: ElectionGroup, selections: number): SampleBallot {
  const [g, key] = [visible(group.g), visible(publicElement(group, 0))];
  const formulas = (vote: readonly SecretHandle[], nonces: readonly SecretHandle[]) => ({
    selections: vote.map((choice, i) => {
      const r = nonces[i] as SecretHandle;
      return [key.pow(r).times(choice), g.pow(r)];
    }),
    commitment: [key, g].map((base) => base.pow(nonces[selections] as SecretHandle)),
  });

  // Each authority replies with a base that is new for this voter.
  const replies = listOf(AUTHORITIES, () => visible(randomElement(group)));
  function reply(witnesses: readonly bigint[]) {
    const negated = witnesses.slice(0, selections).map((r) => secret(-r));
    return replies.map((d) => negated.map((y) => d.pow(y)));
  }

  const vote = listOf(selections, () => randomElement(group));
  // One for each selection, and the commitment's ω.
  const nonces = listOf(selections + 1, () => nonce());
  return { vote, nonces, formulas, masks: 0, reply };
}
