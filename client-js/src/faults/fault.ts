// The two kinds of fault, and what a client knows when it meets one. A server is named by its URL.

import type { TwinexpError } from '../core/errors.js';

export type Fault = Lie | Outage;

/** A well-formed answer that failed a check. */
export interface Lie {
  readonly kind: 'lie';
  /** Which check it was. */
  readonly message: string;
  /** The servers of that round, and those whose answers were then found wrong. */
  readonly round: readonly string[];
  readonly liars: readonly string[];
  /** Whether the check was verification or comparison. A cheat can pass challenges by luck. */
  readonly checkCatchesAll: boolean;
}

/** Any other failure of a round. A server gains nothing by it that a 503 would not give it. */
export interface Outage {
  readonly kind: 'outage';
  /** It names the server at fault, if there is one. */
  readonly error: TwinexpError;
  /** The servers of that round that were failing with no HTTP status at that moment. */
  readonly silent: readonly string[];
}

/** What a client remembers of a server, over all of its calls. */
export type Standing = 'usable' | 'set aside' | 'due for a probe' | 'banned';

/** What one call has met so far. A draft and its completion share it. */
export interface CallHistory {
  readonly faults: readonly Fault[];
  /** The first operator name that each server gave. */
  readonly operators: ReadonlyMap<string, string>;
}

export interface Situation extends CallHistory {
  readonly standings: ReadonlyMap<string, Standing>;
  readonly isCompletion: boolean;
  readonly isOutOfTime: boolean;
}
