import { groups } from 'twinexp';
import { sampleKey } from '../workload';
import type { Election } from './types';

/** A choice of one option. The private key is no secret, so it serves for demonstration only. */
export function sampleElection(): Election {
  const group = groups.modp3072;
  return { ...group, publicKey: sampleKey(group), context: 1n, limit: 1 };
}
