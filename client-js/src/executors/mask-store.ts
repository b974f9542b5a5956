// The one source of masks.

import { isList, type Job, listOfPowers } from '../core/job.js';
import { secureRandom } from '../core/random.js';
import { drawMasks, type Mask, type MaskGroup, pairUp } from '../protocols/masks.js';
import type { Scheme, Way } from './scheme.js';
import { runJob } from './servers/rounds.js';
import type { ServerCall } from './servers/server-call.js';

/**
 * A client's masks. One enters only once it is verified, and leaves for good. Like a `ServerCall`,
 * each method gives nothing if the call has to go on without its servers.
 */
export class MaskStore {
  private readonly scheme: Scheme;
  private stored: Mask[] = [];
  private toppingUp = Promise.resolve();

  constructor(scheme: Scheme) {
    this.scheme = scheme;
  }

  get size(): number {
    return this.stored.length;
  }

  /** Calls take turns, so that each counts what the earlier ones made. */
  topUp(count: number, servers: ServerCall): Promise<void> {
    const earlier = this.toppingUp;
    const own = (async () => {
      if (!(await servers.waitBrieflyFor(earlier)) || count <= this.size) return;
      const made = (await this.make(count - this.size, false, servers)) ?? [];
      // The store is read after the wait: a copy from before it would bring used masks back.
      this.stored = this.stored.concat(made);
    })();
    this.toppingUp = own.catch(() => {}).then(() => earlier);
    return own;
  }

  /**
   * Runs a job with the masks that its way needs. They leave the store in the step that reads them,
   * so that no other call can get them. They do not return if the call fails: a server may have
   * seen w.
   */
  async runWithMasks(job: Job, way: Way, servers: ServerCall): Promise<bigint[] | undefined> {
    // No mask is spent on a call that has no servers.
    if (way.maskCount > 0 && !(await servers.meet())) return undefined;
    const taken = this.stored.splice(0, way.maskCount);
    const missing = way.maskCount - taken.length;
    const made = missing > 0 ? await this.make(missing, isList(job), servers) : [];
    return made && runJob(job, way, taken.concat(made), servers);
  }

  /** The values h^a of masks that have been drawn: verified, or else computed here. */
  valuesOf(job: Job, servers: ServerCall): Promise<bigint[] | undefined> {
    const { wayForMasks } = this.scheme;
    const { call } = servers;
    return wayForMasks
      ? runJob(job, wayForMasks, [], servers)
      : call.run('blindingMs', call.calculator.compute(job.products));
  }

  /** Requires a group that allows masks. Those of a list travel as a list too. */
  private async make(count: number, isForList: boolean, servers: ServerCall) {
    const { call } = servers;
    const drawing = drawMasks(count, this.scheme.maskGroup as MaskGroup, secureRandom());
    const { logarithms, job } = await call.run('blindingMs', drawing);
    const values = await this.valuesOf(isForList ? listOfPowers(job.products) : job, servers);
    return values && call.run('checkingMs', pairUp(logarithms, values));
  }
}
