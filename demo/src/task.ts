import type { ClientOptions } from 'twinexp';

/** What long work is given by whoever waits for it. */
export interface Task {
  signal: AbortSignal;
  /** For each client that it makes. They end the task when a server is at fault. */
  guards: Required<Pick<ClientOptions, 'onRequest' | 'onServerFault'>>;
  /** Says what is going on, and what share of the work is done. */
  report(activity: string, share: number): void;
}

/** A task that a screen has given to the worker. */
export interface Job<Output> extends Task {
  /** Shows the results so far, in place of any earlier ones. */
  publish(output: Output): void;
}
