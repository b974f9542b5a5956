/** A countdown ticks about so often, within these bounds on the length of a tick. */
const TICKS = 64;
const TICK_MS = { least: 5, most: 1000 };
/** A tick that comes later than this, or than three ticks, has found the page suspended. */
const LATE_MS = 50;

/**
 * A time limit that runs only while the page does. A phone that wakes would otherwise find every
 * limit passed, before it has read the answers that came in meanwhile.
 */
export class Countdown {
  totalMs: number;
  private readonly onEnd: () => void;
  private readonly onTick: (ms: number) => void;
  /** By the clock, and by the timers. Either can fall short: some browsers coarsen the clock. */
  private clockMs = 0;
  private timersMs = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(totalMs: number, onEnd: () => void, onTick: (ms: number) => void = () => {}) {
    this.totalMs = totalMs;
    this.onEnd = onEnd;
    this.onTick = onTick;
    this.schedule();
  }

  /** As of the last tick. */
  get remainingMs(): number {
    return this.totalMs - Math.max(this.clockMs, this.timersMs);
  }

  /** Has no effect once the time is up. */
  extend(ms: number): void {
    if (this.remainingMs > 0) this.totalMs += ms;
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  private schedule(): void {
    const tickMs = Math.min(Math.max(this.totalMs / TICKS, TICK_MS.least), TICK_MS.most);
    const waitMs = Math.ceil(Math.min(tickMs, this.remainingMs));
    const start = performance.now();
    this.timer = setTimeout(() => {
      const before = this.remainingMs;
      this.timersMs += waitMs;
      this.clockMs += Math.min(performance.now() - start, waitMs + Math.max(3 * tickMs, LATE_MS));
      // The next tick is set first, so that a callback can cancel it.
      if (this.remainingMs > 0) this.schedule();
      this.onTick(before - this.remainingMs);
      if (this.remainingMs <= 0) this.onEnd();
    }, waitMs);
  }
}
