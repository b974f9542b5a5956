// The long powers of a CHVote ballot, as read from Geneva's prototype. Its few short ones, and
// those in its second group, are left out: they stay local.

import { randomBelow, type SecretHandle, secret, visible } from 'twinexp';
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
  const nonces = listOf(selections, () => randomBelow(group.q));
  const omega = secret(randomBelow(group.q));
  const formulas = (vote: readonly SecretHandle[]) => ({
    selections: vote.map((choice, i) => {
      const r = secret(nonces[i] as bigint);
      return [key.pow(r).times(choice), g.pow(r)];
    }),
    commitment: [key.pow(omega), g.pow(omega)],
  });

  // Each authority replies with a base that is new for this voter.
  const replies = listOf(AUTHORITIES, () => visible(randomElement(group)));
  const negated = nonces.map((nonce) => secret(-nonce));
  const reply = replies.map((d) => negated.map((y) => d.pow(y)));
  return { vote: listOf(selections, () => randomElement(group)), formulas, masks: 0, reply };
}
