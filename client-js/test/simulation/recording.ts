// What was seen while a history ran. The invariants read nothing else.

import type { Statistics, TwinexpError } from '../../src/index.js';
import type { WireJob, WireTerm } from '../support/wire-format.js';
import type { CallPlan, History, Task } from './history.js';
import type { Operands, Results } from './jobs.js';
import type { Misbehaviour, MisbehaviourName } from './misbehaviours.js';
import type { SimulatedServer } from './servers.js';

export interface Moment {
  /** Moments are numbered, since many have the same time. */
  readonly order: number;
  readonly nowMs: number;
  /** Without the time in which the page slept, and also without that in which it computed. */
  readonly awakeMs: number;
  readonly idleMs: number;
}

export type AbortSource = 'a click' | 'a hook' | 'the search for a liar';

export interface Call {
  readonly name: string;
  readonly task: Task;
  readonly plan: CallPlan;
  readonly operands: Operands;
  /** For a completion, the call that made its draft. */
  readonly draft: Call | undefined;
  readonly start: Moment;
  /** Those of its requests that hold one of its visible numbers. */
  readonly exchanges: Exchange[];
  /** What it left behind, or did after it had settled. */
  readonly leftovers: string[];
  readonly progress: number[];
  abort?: { readonly at: Moment; readonly reason: unknown; readonly from: AbortSource };
  end?: Moment;
  failure?: { readonly error: unknown };
  results?: Results;
  statistics?: Statistics;
}

/** One HTTP request. */
export interface Exchange {
  readonly server: SimulatedServer;
  readonly sent: Moment;
  /** Undefined for a request for the description. */
  readonly job: WireJob | undefined;
  readonly terms: readonly WireTerm[];
  /** The URL and the body. */
  readonly bytes: string;
  readonly call: Call | undefined;
  isOpen: boolean;
  /** When the whole answer was in. */
  answered?: Moment;
}

/** One misbehaviour, or with no server a request that found the device offline. */
export interface Trouble extends Pick<Misbehaviour, 'kind' | 'isRemembered' | 'isBlatant'> {
  readonly name: MisbehaviourName | 'is offline';
  readonly server: SimulatedServer | undefined;
  readonly at: Moment;
  readonly exchange: Exchange | undefined;
}

/** An error that the client gave to `onServerFault`, or rejected a call with. */
export interface Report {
  readonly error: TwinexpError;
  readonly at: Moment;
  readonly server: SimulatedServer | undefined;
  readonly isFromHook: boolean;
}

export interface HookException {
  readonly hook: 'onServerFault' | 'intercept' | 'onProgress';
  readonly error: unknown;
  readonly at: Moment;
}

export interface Recording {
  readonly history: History;
  readonly servers: readonly SimulatedServer[];
  readonly calls: readonly Call[];
  readonly exchanges: readonly Exchange[];
  readonly troubles: readonly Trouble[];
  readonly reports: readonly Report[];
  readonly exceptions: readonly HookException[];
  readonly unhandledRejections: readonly unknown[];
}
