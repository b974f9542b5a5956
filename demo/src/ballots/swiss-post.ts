// The powers of a Swiss Post ballot with no write-ins, as read from its voting client of 2025.

import { nonce, randomBelow, type SecretHandle, secret, visible } from 'twinexp';
import {
  type ElectionGroup,
  listOf,
  maskBase,
  productOf,
  publicElement,
  randomElement,
  type SampleBallot,
} from './election';

/** The nonces of the vote and of the codes, and the masks of the two proofs. */
type Nonces = readonly [SecretHandle, SecretHandle, SecretHandle, SecretHandle, SecretHandle];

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
  // The voter's key outlives the ballot, so it is a secret and no nonce.
  const k = secret(randomBelow(group.q));
  const nonces: Nonces = [nonce(), nonce(), nonce(), nonce(), nonce()];

  function formulas(
    [product, ...choices]: readonly SecretHandle[],
    [r, codeNonce, b, b1, b2]: Nonces,
  ) {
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
  return { vote: [productOf(group, primes), ...primes], nonces, formulas, masks: selections + 1 };
}

function keysOf(group: ElectionGroup, selections: number) {
  return {
    electionKey: publicElement(group, 0),
    codeKeys: listOf(selections, (i) => publicElement(group, 1 + i)),
  };
}
