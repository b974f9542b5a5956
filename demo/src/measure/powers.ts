import { type GroupChoice, testGroup } from '../group';
import { type Protocol, UNBLINDED } from '../protocol';
import type { Servers } from '../servers/servers';
import type { Job } from '../task';
import { type Measurement, measure, type Plan } from './measure';

export interface PowersOrder extends Pick<Plan, 'workload' | 'repeats'> {
  servers: Servers;
  choice: GroupChoice;
  protocol: Protocol;
}

/** Times a batch, a product or a fixed base: alone, under the protocol, and unblinded. */
export async function measurePowers(order: PowersOrder, job: Job<Measurement>): Promise<void> {
  testGroup(order.choice, order.protocol, job);
  const protocols = [order.protocol, UNBLINDED];
  job.publish(await measure({ ...order, protocols, onRound: job.publish }, job));
}
