import { TwinexpError } from '../core/errors.js';
import { giveUpAfter } from './http/timer.js';

/** How often in a call the clock looks at who keeps it waiting. */
const LOOKS = 64;

/** Ends a wait that has grown longer than local work would be. It is no server's fault. */
export class OutOfPatience extends Error {}

/** A round, as the clock sees it. */
export interface Waiting {
  /** Whether another server could take over. */
  readonly hasSpare: boolean;
  /** The servers that have a request unanswered while another has done its part. */
  laggards(): string[];
  /** A sentence on what holds the round up in the page itself, or none. */
  ownDelay(): string;
  fail(error: unknown): void;
}

/** The time that the servers have for one call, and which of them has used how much of it. */
export class Deadline {
  private readonly totalMs: number;
  private readonly end: number;
  private readonly usedMs = new Map<string, number>();
  private patienceEnd = Infinity;

  constructor(totalMs = Infinity) {
    this.totalMs = totalMs;
    this.end = performance.now() + totalMs;
  }

  get remainingMs(): number {
    return this.end - performance.now();
  }

  /** From so long on, every wait for a server ends in `OutOfPatience`. No check is cut short. */
  losePatienceAfter(ms: number): void {
    this.patienceEnd = performance.now() + ms;
  }

  /** Fails a round when its time is up, or throws if it is already. Gives a function that stops it. */
  watch(round: Waiting): () => void {
    const patienceMs = () => this.patienceEnd - performance.now();
    const verdict = () => {
      if (patienceMs() <= 0) return new OutOfPatience();
      // Whoever has used most of the time will be named anyway, so a spare gets the rest.
      const isLost = round.hasSpare && round.laggards().some((url) => this.hasUsedMost(url));
      return isLost || this.remainingMs <= 0 ? this.missed(round) : undefined;
    };
    const stepMs = this.totalMs / LOOKS;
    let cancel = () => {};
    const lookLater = () => {
      const since = performance.now();
      const waitMs = Math.min(stepMs, this.remainingMs, patienceMs());
      if (waitMs === Infinity) return;
      cancel = giveUpAfter(waitMs, () => {
        // A look that comes very late finds a thread that was busy or asleep, not a slow server.
        const ms = Math.min(performance.now() - since, 4 * stepMs);
        for (const url of round.laggards()) this.usedMs.set(url, ms + (this.usedMs.get(url) ?? 0));
        const error = verdict();
        if (error) round.fail(error);
        else lookLater();
      });
    };

    const error = verdict();
    if (error) throw error;
    lookLater();
    return () => cancel();
  }

  private hasUsedMost(url: string): boolean {
    return (this.usedMs.get(url) ?? 0) > this.totalMs / 2;
  }

  /** Names a server only if it used most of the time, over all rounds. */
  private missed(round: Waiting): TwinexpError {
    const server = [...this.usedMs.keys()].find((url) => this.hasUsedMost(url));
    const cause = server
      ? `The call spent most of deadlineMs waiting for ${server}.`
      : 'The call did not finish within deadlineMs.';
    const message = `${cause} ${round.ownDelay()}`.trim();
    return new TwinexpError('UNREACHABLE', message, server ? { server } : undefined);
  }
}
