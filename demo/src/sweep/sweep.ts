import { type GroupChoice, testGroup } from '../group';
import { type Measurement, measure } from '../measure/measure';
import type { Protocol } from '../protocol';
import type { Servers } from '../servers/servers';
import type { Job } from '../task';
import { describeWorkload, type Workload } from '../workload';

/** Workloads in one group that differ in N alone. */
export interface Curve {
  choice: GroupChoice;
  workloads: Workload[];
}

export interface Grid {
  curves: Curve[];
  /** The break-even point is given for the first. With none, the browser is timed alone. */
  protocols: Protocol[];
}

export interface SweepOrder extends Grid {
  servers: Servers | undefined;
  repeats: number;
}

export interface MeasuredCurve {
  choice: GroupChoice;
  points: Measurement[];
}

/** A point that has taken this long is steady enough without further repeats. */
const PATIENCE_MS = 1_500;

export function countPoints({ curves }: Grid): number {
  return curves.flatMap(({ workloads }) => workloads).length;
}

/** Publishes each point as it comes, so that a sweep which stops early keeps what it has. */
export async function sweep(order: SweepOrder, job: Job<MeasuredCurve[]>): Promise<void> {
  const { servers, curves, protocols, repeats } = order;
  const total = countPoints(order);
  const measured: MeasuredCurve[] = [];
  let done = 0;

  for (const { choice, workloads } of curves) {
    for (const protocol of protocols) testGroup(choice, protocol, job);
    const points: Measurement[] = [];
    measured.push({ choice, points });
    for (const workload of workloads) {
      const activity = `Point ${done + 1} of ${total}: ${describeWorkload(workload)}`;
      const report = (_: string, share: number) => job.report(activity, (done + share) / total);
      const plan = { workload, servers, protocols, repeats, patienceMs: PATIENCE_MS };
      points.push(await measure(plan, { ...job, report }));
      done++;
      job.publish(measured);
    }
  }
}
