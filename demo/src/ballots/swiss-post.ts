// The powers of a Swiss Post ballot with no write-ins, as read from its voting client of 2025.

import { randomBelow, type SecretHandle, secret, visible } from 'twinexp';
import {
  type ElectionGroup,
  listOf,
  maskBase,
  productOf,
  publicElement,
  randomElement,
  type SampleBallot,
} from './election';

/** The visible bases that all voters send. A server gains by naming them in its settings. */
export function swissPostBases(group: ElectionGroup, selections: number): bigint[] {
  const { electionKey, codeKeys } = keysOf(group, selections);
  return [group.g, maskBase(group), electionKey, productOf(group, codeKeys), ...codeKeys];
}

export function swissPostBallot(group: ElectionGroup, selections: number): SampleBallot {
  // They stand for the primes that encode the chosen options.
  const primes = listOf(selections, () => randomElement(group));
  const { electionKey, codeKeys } = keysOf(group, selections);
  const [g, key] = [visible(group.g), visible(electionKey)];
  const allCodeKeys = visible(productOf(group, codeKeys));
  const draw = () => secret(randomBelow(group.q));
  const [r, codeNonce, k, b, b1, b2] = [draw(), draw(), draw(), draw(), draw(), draw()];

  function formulas([product, ...choices]: readonly SecretHandle[]) {
    const gamma = g.pow(r);
    const phi = key.pow(r).times(product as SecretHandle);
    const codeOf = (prime: SecretHandle, i: number) =>
      visible(codeKeys[i] as bigint)
        .pow(codeNonce)
        .times(prime.pow(k));
    return {
      encryptedVote: { gamma, phi },
      encryptedCodes: { gamma: g.pow(codeNonce), phis: choices.map(codeOf) },
      exponentiatedVote: [g, gamma, phi].map((base) => base.pow(k)),
      exponentiationProof: [g, gamma, phi].map((base) => base.pow(b)),
      equalityProof: [g.pow(b1), g.pow(b2), key.pow(b1).over(allCodeKeys.pow(b2))],
    };
  }
  return { vote: [productOf(group, primes), ...primes], formulas, masks: selections + 1 };
}

function keysOf(group: ElectionGroup, selections: number) {
  return {
    electionKey: publicElement(group, 0),
    codeKeys: listOf(selections, (i) => publicElement(group, 1 + i)),
  };
}
