import type { Saved } from '../arithmetic/contract.js';
import { Lru } from '../core/lru.js';
import type { CombShape } from './comb.js';

export const KEPT_COMBS = 8;
const COUNTED_BASES = 64;

export interface KeptComb {
  readonly shape: CombShape;
  readonly groups: readonly Saved[];
}

/**
 * What an engine remembers of visible bases, by value. It leaks which bases come again, so a
 * secret one never enters it. All of it is ordinary memory, which goes when the engine does.
 */
export class CombCache {
  readonly combs = new Lru<bigint, KeptComb>(KEPT_COMBS);
  /** How many powers a base has had since its comb was last built. They help to earn the next. */
  readonly demand = new Lru<bigint, number>(COUNTED_BASES);
}
