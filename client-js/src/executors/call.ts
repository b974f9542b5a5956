import { throwIfAborted } from '../core/abort.js';
import type { Calculator } from '../core/calculator.js';
import type { Report, Steps } from '../core/steps.js';
import type { Hooks, Statistics } from '../core/types.js';
import type { LocalEngine } from '../local/engine.js';
import { runInSlices } from './slices.js';

/** The life of one call: its arithmetic, its time slices, its abort, its progress and its cost. */
export class Call {
  readonly calculator: Calculator;
  /** For the caller alone. Nothing is decided by them. */
  readonly statistics: Statistics;
  private readonly hooks: Hooks;
  private readonly total: number;
  /** How much of the work is done, and the last count that was reported. */
  private fraction = 0;
  private done = 0;

  /**
   * Does the work as one call, whose progress counts up to `total`. The call owns the memory that it
   * computes in, and wipes it however it ends.
   */
  static async perform<T>(
    engine: LocalEngine,
    hooks: Hooks,
    total: number,
    work: (call: Call) => Promise<T>,
  ): Promise<T> {
    const start = performance.now();
    const calculator = engine.open();
    const call = new Call(calculator, engine.arithmetic, hooks, total);
    const result = await work(call).finally(() => calculator.close());
    throwIfAborted(hooks.signal);
    const { statistics } = call;
    const busyMs = statistics.blindingMs + statistics.checkingMs;
    const waitingMs = Math.max(performance.now() - start - busyMs, 0);
    hooks.onProgress?.(total, total);
    hooks.onStatistics?.({ ...statistics, waitingMs, arithmetic: engine.arithmetic });
    return result;
  }

  private constructor(
    calculator: Calculator,
    arithmetic: Statistics['arithmetic'],
    hooks: Hooks,
    total: number,
  ) {
    const counts = { requests: 0, bytesSent: 0, bytesReceived: 0, roundTrips: 0 };
    const times = { blindingMs: 0, waitingMs: 0, checkingMs: 0 };
    this.statistics = { ...counts, ...times, fellBack: false, arithmetic };
    this.calculator = calculator;
    this.hooks = hooks;
    this.total = total;
  }

  get signal(): AbortSignal | undefined {
    return this.hooks.signal;
  }

  /** The call's own, if the caller gave one. */
  get deadlineMs(): number | undefined {
    return this.hooks.deadlineMs;
  }

  run<T>(phase: 'blindingMs' | 'checkingMs', steps: Steps<T>, signal = this.signal): Promise<T> {
    return runInSlices(steps, signal, (ms) => {
      this.statistics[phase] += ms;
    });
  }

  /** Gives a function that moves the progress on, from one fraction of the work to another. */
  progressTo(until: number, from = this.fraction): Report {
    return (fraction) => {
      this.fraction = Math.max(this.fraction, from + fraction * (until - from));
      // It reaches the total only on success.
      const done = Math.min(Math.floor(this.fraction * this.total), this.total - 1);
      if (done <= this.done) return;
      this.done = done;
      this.hooks.onProgress?.(done, this.total);
    };
  }
}
