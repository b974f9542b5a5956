import { TwinexpError } from '../core/errors.js';

/** How often in a call the clock looks at who keeps it waiting. */
const LOOKS = 64;

/** A round, as the clock sees it. */
export interface Waiting {
  /** The servers that have a request unanswered while another has done its part. */
  laggards(): string[];
  fail(error: unknown): void;
}

/** The time that the servers have for one call, and which of them has used how much of it. */
export class Deadline {
  private readonly totalMs: number;
  private readonly end: number;
  private readonly usedMs = new Map<string, number>();

  constructor(totalMs = Infinity) {
    this.totalMs = totalMs;
    this.end = performance.now() + totalMs;
  }

  get remainingMs(): number {
    return this.end - performance.now();
  }

  /** Fails a round when the time is up, or throws if it is already. Gives a function that stops it. */
  watch(round: Waiting): () => void {
    if (this.remainingMs <= 0) throw this.missed();
    if (this.totalMs === Infinity) return () => {};
    const stepMs = this.totalMs / LOOKS;
    let timer: ReturnType<typeof setTimeout>;
    const lookLater = () => {
      const since = performance.now();
      timer = setTimeout(
        () => {
          // A look that comes very late finds a thread that was busy or asleep, not a slow server.
          const ms = Math.min(performance.now() - since, 4 * stepMs);
          for (const url of round.laggards())
            this.usedMs.set(url, ms + (this.usedMs.get(url) ?? 0));
          if (this.remainingMs <= 0) round.fail(this.missed());
          else lookLater();
        },
        Math.min(stepMs, this.remainingMs),
      );
    };
    lookLater();
    return () => clearTimeout(timer);
  }

  /** Names a server only if it used most of the time, over all rounds. */
  private missed(): TwinexpError {
    const message = 'The call did not finish within deadlineMs';
    const [server] = [...this.usedMs].find(([, ms]) => ms > this.totalMs / 2) ?? [];
    if (!server) return new TwinexpError('UNREACHABLE', `${message}.`);
    return new TwinexpError('UNREACHABLE', `${message}: ${server} took most of it.`, { server });
  }
}
