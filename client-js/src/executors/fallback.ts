import { bitLength } from '../core/integers.js';
import type { Job } from '../core/job.js';
import type { Steps } from '../core/steps.js';
import type { Phases } from '../protocols/ahead.js';
import { OutOfPatience } from '../transport/deadline.js';
import { PROBE_MS } from '../transport/greeting.js';
import type { Call } from './call.js';
import { powerMs } from './costs.js';
import type { Ahead, Demand, Executor, Wishes } from './executor.js';
import { here } from './here.js';
import { NoServers } from './roster.js';

/** An impatient client waits for its servers so many times as long as local work would take. */
const PATIENCE = 2;

/** Does without the servers where too few are usable or, if it is impatient, where they are slow. */
export class Fallback implements Executor {
  private readonly servers: Executor;
  private readonly isImpatient: boolean;

  constructor(servers: Executor, isImpatient: boolean) {
    this.servers = servers;
    this.isImpatient = isImpatient;
  }

  admit(demand: Demand): void {
    this.servers.admit(demand);
  }

  run(job: Job, wishes: Wishes, call: Call): Promise<bigint[]> {
    function* localMs() {
      return wishes.forecast?.localMs ?? (yield* call.calculator.estimate(job.products));
    }
    return this.either(call, localMs(), (executor) => executor.run(job, wishes, call));
  }

  /** Without the servers there are no masks, so the late terms would be local work too. */
  draft(phases: Phases, wishes: Wishes, call: Call): Promise<Ahead> {
    const localMs = call.calculator.estimate([...phases.early, ...phases.late]);
    return this.either(call, localMs, (executor) => executor.draft(phases, wishes, call));
  }

  /** It has no local work to go by, so it counts a probe, and the power that each mask is for. */
  prepare(masks: number, call: Call): Promise<void> {
    const { calculator } = call;
    function* localMs() {
      return (
        PROBE_MS / PATIENCE + masks * (yield* powerMs(bitLength(calculator.modulus), calculator))
      );
    }
    return this.either(call, localMs(), (executor) => executor.prepare(masks, call));
  }

  /** Any other failure is thrown: after a wrong answer, a silent fallback would hide the cheat. */
  private async either<T>(
    call: Call,
    localMs: Steps<number>,
    work: (executor: Executor) => Promise<T>,
  ): Promise<T> {
    if (this.isImpatient)
      call.deadline.losePatienceAfter(PATIENCE * (await call.run('blindingMs', localMs)));
    try {
      return await work(this.servers);
    } catch (error) {
      if (!(error instanceof NoServers || error instanceof OutOfPatience)) throw error;
    }
    call.statistics.fellBack = true;
    return work(here);
  }
}
