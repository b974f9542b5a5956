// The executor of a client with servers. A job takes the way that is picked for it, and is computed
// here if there is none, or if the servers fail it and the policy allows.

import { bitLength } from '../core/integers.js';
import type { Job } from '../core/job.js';
import type { Phases } from '../protocols/ahead.js';
import { PROBE_MS } from '../transport/greeting.js';
import type { Call } from './call.js';
import { powerMs } from './costs/rehearsal.js';
import { planCompletion } from './drafting.js';
import type { CompletionPlan, ComputeRequest, DraftRequest, Executor } from './executor.js';
import { computeHere } from './here.js';
import { MaskStore } from './mask-store.js';
import { pickWay } from './pick.js';
import type { Scheme } from './scheme.js';
import { greetServers } from './servers/rounds.js';
import { ServerCall } from './servers/server-call.js';
import type { ServerList } from './servers/server-list.js';

export class Outsourcing implements Executor {
  private readonly scheme: Scheme;
  private readonly list: ServerList;
  private readonly masks: MaskStore;

  constructor(scheme: Scheme, list: ServerList) {
    this.scheme = scheme;
    this.list = list;
    this.masks = new MaskStore(scheme);
  }

  admit(request: ComputeRequest): void {
    this.scheme.admit(request);
  }

  async run(job: Job, request: ComputeRequest, call: Call): Promise<bigint[]> {
    const { scheme, list, masks } = this;
    const localMs = () => call.calculator.estimate(job.products);
    const results = await ServerCall.perform(list, call, { localMs }, async (servers) => {
      const { way, forecast } = await pickWay(job, request, { scheme, masks, servers });
      if (forecast) call.statistics.forecast = forecast;
      return way && masks.runWithMasks(job, way, servers);
    });
    return results ?? computeHere(job.products, call);
  }

  draft(phases: Phases, request: DraftRequest, call: Call): Promise<CompletionPlan> {
    const { scheme, list, masks } = this;
    return planCompletion(phases, request, { scheme, masks, list }, call);
  }

  async prepare(count: number, call: Call): Promise<void> {
    const { list, masks } = this;
    const { calculator } = call;
    // There is no job to price. Twice this time is one probe, and two local powers for each mask.
    function* localMs() {
      return PROBE_MS / 2 + count * (yield* powerMs(bitLength(calculator.modulus), calculator));
    }
    await ServerCall.perform(list, call, { localMs }, async (servers) => {
      // A server may have restarted with other limits.
      for (const { endpoint } of list.servers) endpoint.description.forget();
      const hasServers = await greetServers(servers);
      if (hasServers && count > 0 && this.scheme.maskGroup) await masks.topUp(count, servers);
    });
  }
}
