import { groups, randomBelow } from 'twinexp';
import { sampleKey } from '../workload';
import type { BallotSecrets } from './prover';
import type { Election } from './types';

/** A choice of one option. The private key is no secret, so it serves for demonstration only. */
export function sampleElection(): Election {
  const group = groups.modp3072;
  return { ...group, publicKey: sampleKey(group), context: 1n, limit: 1 };
}

/** Fresh randomness for one ballot. Using it for two different votes would show both. */
export function drawSecrets(q: bigint, options: number): BallotSecrets {
  const draw = () => randomBelow(q);
  const ofOption = () => ({ nonce: draw(), u0: draw(), u1: draw(), simulated: draw() });
  return { selections: Array.from({ length: options }, ofOption), u: draw() };
}
