import { groups, type SecretHandle, secret } from 'twinexp';
import { sampleKey } from '../workload';
import type { Witnesses } from './prover';
import type { Election } from './types';

/** A choice of one option. The private key is no secret, so it serves for demonstration only. */
export function sampleElection(): Election {
  const group = groups.modp3072;
  return { ...group, publicKey: sampleKey(group), context: 1n, limit: 1 };
}

/** Known numbers in place of nonces, to make the same ballot again. A voting page never does this. */
export function repeating({ selections, u }: Witnesses<bigint>): Witnesses<SecretHandle> {
  return {
    selections: selections.map(({ r, u0, u1, simulated }) => ({
      r: secret(r),
      u0: secret(u0),
      u1: secret(u1),
      simulated: secret(simulated),
    })),
    u: secret(u),
  };
}
