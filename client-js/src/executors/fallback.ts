import type { Job } from '../core/job.js';
import { isUnavailable } from '../transport/http/resend.js';
import type { Call } from './call.js';
import type { Demand, Executor, Wishes } from './executor.js';
import { here } from './here.js';

/** Long enough for the calls of one ballot, and short enough that a later one tries again. */
const OUTAGE_MS = 30_000;

/** Does without the servers if one is unavailable, or was a moment ago. */
export class Fallback implements Executor {
  private readonly servers: Executor;
  private outageEnd = -Infinity;

  constructor(servers: Executor) {
    this.servers = servers;
  }

  admit(demand: Demand): void {
    this.servers.admit(demand);
  }

  run(job: Job, wishes: Wishes, call: Call): Promise<bigint[]> {
    return this.either(call, (executor) => executor.run(job, wishes, call));
  }

  prepare(masks: number, call: Call): Promise<void> {
    return this.either(call, (executor) => executor.prepare(masks, call));
  }

  /** Any other failure is thrown: after a wrong answer, a fallback would hide the cheat. */
  private async either<T>(call: Call, work: (executor: Executor) => Promise<T>): Promise<T> {
    try {
      if (performance.now() >= this.outageEnd) return await work(this.servers);
    } catch (error) {
      if (!isUnavailable(error)) throw error;
      this.outageEnd = performance.now() + OUTAGE_MS;
    }
    call.statistics.fellBack = true;
    return work(here);
  }
}
