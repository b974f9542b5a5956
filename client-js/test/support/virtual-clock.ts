/** More than any call needs in one task, or in all. Beyond them the client is in an endless loop. */
const MOST_READS_IN_A_TASK = 200_000;
const MOST_TASKS = 200_000;

interface Task {
  dueMs: number;
  readonly run: () => void;
  /** The id of the client's timer. Everything else is an event from outside the page. */
  readonly timer?: number;
}

/** Time that jumps from one task to the next, so that a minute of waiting costs nothing. */
export class VirtualClock {
  nowMs = 0;
  /** The parts of that time for which the page was suspended, and for which it computed. */
  asleepMs = 0;
  busyMs = 0;
  private readonly readMs: number;
  /** The next one is the last. */
  private tasks: Task[] = [];
  private lastTimer = 0;
  private reads = 0;

  /** The client reads the clock between the steps of its work, so `readMs` makes that take time. */
  constructor(readMs = 0) {
    this.readMs = readMs;
  }

  get awakeMs(): number {
    return this.nowMs - this.asleepMs;
  }

  get timerCount(): number {
    return this.tasks.filter(({ timer }) => timer).length;
  }

  readonly read = (): number => {
    if (++this.reads > MOST_READS_IN_A_TASK) throw new Error('The client never ends its task.');
    this.compute(this.readMs);
    return this.nowMs;
  };

  /** The present task takes so much longer. */
  compute(ms: number): void {
    this.busyMs += ms;
    this.nowMs += ms;
  }

  /** As in Node, a delay is a whole number of milliseconds, and 1 if it is out of range. */
  readonly setTimeout = (run: (...rest: unknown[]) => void, ms = 0, ...rest: unknown[]): number => {
    const delayMs = ms >= 1 && ms <= 0x7fff_ffff ? Math.trunc(ms) : 1;
    this.add({ dueMs: this.nowMs + delayMs, run: () => run(...rest), timer: ++this.lastTimer });
    return this.lastTimer;
  };

  readonly clearTimeout = (id: number | undefined): void => {
    const index = this.tasks.findLastIndex(({ timer }) => timer && timer === id);
    if (index >= 0) this.tasks.splice(index, 1);
  };

  /** Plans an event from outside the page, such as an answer or a click. */
  after(ms: number, run: () => void): void {
    this.add({ dueMs: this.nowMs + ms, run });
  }

  wait(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Nothing runs for so long. Then the overdue timers fire, before any answer can come in. */
  suspend(ms: number): void {
    this.nowMs += ms;
    this.asleepMs += ms;
    for (const task of this.tasks) if (!task.timer) task.dueMs += ms;
    this.tasks.sort((left, right) => right.dueMs - left.dueMs);
  }

  /** Runs the tasks in order, until the work has settled or nothing is left that could settle it. */
  async run(work: Promise<unknown>): Promise<void> {
    let isSettled = false;
    const settle = () => {
      isSettled = true;
    };
    work.then(settle, settle);
    await promisesDone();
    for (let count = 0; count < MOST_TASKS && !isSettled; count++) {
      const task = this.tasks.pop();
      if (!task) return;
      this.nowMs = Math.max(this.nowMs, task.dueMs);
      this.reads = 0;
      task.run();
      await promisesDone();
    }
    if (isSettled) await work;
  }

  private add(task: Task): void {
    this.tasks.splice(this.tasks.findLastIndex(({ dueMs }) => dueMs > task.dueMs) + 1, 0, task);
  }
}

/** A tick that is asked for from a promise's reaction comes once no other reaction is left. */
function promisesDone(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}
