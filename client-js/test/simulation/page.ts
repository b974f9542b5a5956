// The voting page. It makes the history's calls through the public client, with hooks that listen,
// throw or abort.

import { getEventListeners } from 'node:events';
import {
  type Client,
  createClient,
  type Hooks,
  type Intercept,
  TwinexpError,
} from '../../src/index.js';
import { inSandbox } from '../support/sandbox.js';
import type { History, Task } from './history.js';
import { jobs, Operands } from './jobs.js';
import type { AbortSource, Call, HookException, Recording } from './recording.js';
import { World } from './world.js';

/** The time that a settled call has for the tasks that it had begun. */
const TIDYING_MS = 5;
/** Then the voter gives up, so that a call that hangs cannot hang the simulation. */
const GIVE_UP_MS = 400_000;
const MOST_REPORTS = 1000;
/** The client looks at its signal at least so often. */
const SLICE_MS = 50;

/** Runs a history. If `lines` is given, it gets a line for each event. */
export async function simulate(history: History, lines?: string[]): Promise<Recording> {
  const world = new World(history, lines);
  const noteRejection = (error: unknown) => world.unhandledRejections.push(error);
  process.on('unhandledRejection', noteRejection);
  try {
    await inSandbox(world, () => new Page(world).run());
    // Node tells of unhandled rejections only between two real tasks.
    await new Promise(setImmediate);
  } finally {
    process.off('unhandledRejection', noteRejection);
  }
  return world;
}

class Page {
  private readonly world: World;
  private readonly client: Client;
  private readonly open = new Map<Call, AbortController>();
  /** Errors of the page's own that look like the client's. */
  private readonly disguised = new Set<unknown>();
  private lastSettled: Call | undefined;
  /** How many drafts are working on guesses, which takes timers outside any call. */
  private choosing = 0;

  constructor(world: World) {
    const { options, onServerFault, intercept } = world.history;
    this.world = world;
    world.onClientDraw = () => this.abortSearches();
    this.client = createClient({
      ...options,
      arithmetic: 'bigint',
      servers: world.servers.map(({ option }) => option),
      onServerFault: onServerFault === 'absent' ? undefined : (error) => this.onServerFault(error),
      intercept: intercept === 'absent' ? undefined : this.intercept,
    });
  }

  async run(): Promise<void> {
    const { history, clock } = this.world;
    await Promise.all(history.tasks.map((task) => this.perform(task)));
    await clock.wait(TIDYING_MS);
  }

  private async perform(task: Task): Promise<void> {
    const { clock } = this.world;
    await clock.wait(task.atMs);
    for (let retries = task.retries; !(await this.attempt(task)) && retries > 0; retries--) {
      await clock.wait(500);
    }
  }

  /** Whether it succeeded. Each attempt has new numbers. */
  private async attempt(task: Task): Promise<boolean> {
    const { world, client } = this;
    const job = jobs[task.job];
    const operands = new Operands(world.history.options.group, world.dice);
    const { check } = task;
    let call = this.begin(task, operands);
    if (job.isDraft) {
      const drafted = await this.watch(call, (hooks) =>
        job.run(client, operands, { check, ...hooks }),
      );
      if (!drafted) return false;
      await world.clock.wait(task.readingMs);
      this.choosing++;
      await drafted.choose?.();
      this.choosing--;
      call = this.begin(task, operands, call);
      call.results = await this.watch(call, drafted.complete);
    } else {
      call.results = await this.watch(call, (hooks) =>
        job.run(client, operands, { check, ...hooks }),
      );
    }
    return call.results !== undefined;
  }

  private begin(task: Task, operands: Operands, draft?: Call): Call {
    const { world } = this;
    const [name, plan] = [`call ${world.calls.length + 1}`, draft ? task.completion : task.call];
    const lists = { exchanges: [], leftovers: [], progress: [] };
    const call = { name, task, plan, operands, draft, start: world.now(), ...lists };
    world.calls.push(call);
    world.log?.(
      `${name} starts: ${draft ? `the completion of ${draft.name}` : task.job}, ` +
        `check ${JSON.stringify(task.check)}`,
    );
    return call;
  }

  /** Gives undefined if the call fails or hangs. */
  private watch<T>(call: Call, start: (hooks: Hooks) => Promise<T>): Promise<T | undefined> {
    const { world } = this;
    const { abortAfterMs } = call.plan;
    const controller = new AbortController();
    this.open.set(call, controller);
    if (abortAfterMs !== undefined) {
      world.clock.after(abortAfterMs, () => this.abort(call, this.drawException(), 'a click'));
    }
    return new Promise((resolve) => {
      world.clock.after(GIVE_UP_MS, () => resolve(undefined));
      start(this.hooksFor(call, controller.signal)).then(
        (value) => {
          world.log?.(`${call.name} succeeds${call.statistics?.fellBack ? ', locally' : ''}`);
          this.settle(call, controller.signal);
          resolve(value);
        },
        (error) => {
          world.log?.(`${call.name} fails: ${describeError(error)}`);
          call.failure = { error };
          if (error instanceof TwinexpError) this.noteReport(error, false);
          this.settle(call, controller.signal);
          resolve(undefined);
        },
      );
    });
  }

  private hooksFor(call: Call, signal: AbortSignal): Hooks {
    const { deadlineMs, onProgress } = call.plan;
    return {
      signal,
      ...(deadlineMs && { deadlineMs }),
      onProgress: (done, total) => {
        if (call.end) call.leftovers.push('a call of onProgress');
        call.progress.push(done);
        if (done === total) return;
        if (onProgress === 'throws') this.throwFrom('onProgress', this.drawException());
        if (onProgress === 'aborts') this.abort(call, this.drawException(), 'a hook');
      },
      onStatistics(statistics) {
        if (call.end || call.statistics) call.leftovers.push('a call of onStatistics');
        call.statistics = statistics;
      },
    };
  }

  /** Timers and descriptions belong to no one call, so they are counted when the last has settled. */
  private settle(call: Call, signal: AbortSignal): void {
    const { world } = this;
    call.end = world.now();
    this.open.delete(call);
    this.lastSettled = call;
    world.clock.after(TIDYING_MS, () => {
      const isLast = this.open.size + this.choosing === 0 && this.lastSettled === call;
      const requests = isLast ? world.exchanges : call.exchanges;
      if (requests.some(({ isOpen }) => isOpen)) call.leftovers.push('an open request');
      if (isLast && world.clock.timerCount > 0) call.leftovers.push('a timer');
      if (getEventListeners(signal, 'abort').length > 0) call.leftovers.push('a listener');
    });
  }

  private abort(call: Call, reason: unknown, from: AbortSource): void {
    if (call.end || call.abort) return;
    this.world.log?.(`${call.name} is aborted from ${from}`);
    call.abort = { at: this.world.now(), reason, from };
    this.open.get(call)!.abort(reason);
  }

  /** The search is the first thing after a lie that needs randomness. It is held past its slice. */
  private abortSearches(): void {
    const { troubles, clock } = this.world;
    for (const call of this.open.keys()) {
      if (!call.plan.abortsSearch || call.abort || call.exchanges.some(({ isOpen }) => isOpen))
        continue;
      if (!troubles.some(({ kind, exchange }) => kind === 'lie' && exchange!.call === call))
        continue;
      clock.compute(SLICE_MS);
      this.abort(call, this.drawException(), 'the search for a liar');
    }
  }

  private onServerFault(error: TwinexpError): void {
    const { world } = this;
    const reaction = world.history.onServerFault;
    world.log?.(`onServerFault hears ${describeError(error)}`);
    if (this.open.size === 0) this.lastSettled?.leftovers.push('a call of onServerFault');
    if (world.reports.length > MOST_REPORTS) throw new Error('The client reports without end.');
    this.noteReport(error, true);
    if (reaction === 'throws') this.throwFrom('onServerFault', this.drawException());
    if (reaction === 'throws its argument') this.throwFrom('onServerFault', error);
    if (reaction === 'aborts')
      for (const call of this.open.keys()) this.abort(call, error, 'a hook');
  }

  private readonly intercept: Intercept = (_request, send) => {
    const { history, dice } = this.world;
    if (history.intercept === 'throws' && dice.chance(0.2)) {
      this.throwFrom('intercept', this.drawException());
    }
    return send();
  };

  private noteReport(error: TwinexpError, isFromHook: boolean): void {
    const { world } = this;
    if (this.disguised.has(error)) return;
    const server = world.servers.find(({ url }) => url === error.server);
    world.reports.push({ error, server, isFromHook, at: world.now() });
  }

  /** The page's own error or reason, which may look like a fault of the first server. */
  private drawException(): unknown {
    const { dice, servers } = this.world;
    const code = dice.pick([undefined, undefined, 'UNREACHABLE', 'BAD_RESPONSE', 'CHECK_FAILED']);
    if (!code) return new Error("The page's own.");
    const error = new TwinexpError(code, "The page's own.", { server: servers[0].url });
    this.disguised.add(error);
    return error;
  }

  private throwFrom(hook: HookException['hook'], error: unknown): never {
    this.world.log?.(`${hook} throws`);
    this.world.exceptions.push({ hook, error, at: this.world.now() });
    throw error;
  }
}

export function describeError(error: unknown): string {
  if (!(error instanceof TwinexpError)) return String(error);
  return `${error.code}${error.server ? ` of ${error.server}` : ''}: ${error.message}`;
}
