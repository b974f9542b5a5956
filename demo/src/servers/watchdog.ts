// Notices a server that keeps a run waiting, long before the client's own time-out.

import type { SentRequest } from 'twinexp';

/** The client cuts its requests to about a second of work each. */
const PATIENCE = { warnMs: 3_000, giveUpMs: 20_000 };

export interface Alarms {
  /** Says how a server holds the work up. With no `trouble`, it takes that back. */
  warn(server: string, trouble?: string): void;
  /** With the status of the server's last refusal, if it was not just silent. */
  giveUp(server: string, status?: number): void;
}

/** Gives a hook for the client's `onRequest`. */
export function watchdog(alarms: Alarms, patience = PATIENCE): (request: SentRequest) => void {
  const watches = new Map<string, Watch>();
  return ({ server, status }) => {
    const watch = watches.get(server) ?? new Watch(server, alarms, patience);
    watches.set(server, watch);
    watch.follow(status);
  };
}

/** The time since one server last served a request, while it owes one. A refusal does not count. */
class Watch {
  readonly #server: string;
  readonly #alarms: Alarms;
  readonly #patience: typeof PATIENCE;
  #unanswered = 0;
  #refusal: number | undefined;
  #hasWarned = false;
  #timers: ReturnType<typeof setTimeout>[] = [];

  constructor(server: string, alarms: Alarms, patience: typeof PATIENCE) {
    this.#server = server;
    this.#alarms = alarms;
    this.#patience = patience;
  }

  async follow(answer: SentRequest['status']): Promise<void> {
    this.#unanswered++;
    if (this.#timers.length === 0) this.#start();
    const status = await answer;
    this.#unanswered--;
    if (status !== undefined && (status === 429 || status >= 500)) {
      this.#refusal = status;
      return this.#warn();
    }
    // The client soon reports any other refusal, and a connection that keeps breaking.
    this.#stop();
    if (this.#unanswered > 0) this.#start();
  }

  #start(): void {
    const { warnMs, giveUpMs } = this.#patience;
    this.#timers = [
      setTimeout(() => this.#warn(), warnMs),
      setTimeout(() => this.#alarms.giveUp(this.#server, this.#refusal), giveUpMs),
    ];
  }

  #stop(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    if (this.#hasWarned) this.#alarms.warn(this.#server);
    this.#hasWarned = false;
    this.#refusal = undefined;
  }

  #warn(): void {
    const trouble = this.#refusal
      ? `is busy or broken (HTTP ${this.#refusal}), and will be asked again`
      : 'has not finished its answer yet';
    const limit = `The page waits ${this.#patience.giveUpMs / 1000} seconds at most.`;
    this.#hasWarned = true;
    this.#alarms.warn(this.#server, `${trouble}. ${limit}`);
  }
}
