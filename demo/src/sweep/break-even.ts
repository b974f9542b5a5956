import type { Figures, Measurement } from '../measure/measure';

export interface Point {
  n: number;
  speedup: number;
}

/**
 * The N from which outsourcing wins at every larger point, interpolated on logarithmic scales.
 * Points come in the order of N. It is undefined if the browser wins at the last.
 */
export function breakEven(points: Point[]): number | undefined {
  const lastLoss = points.findLastIndex(({ speedup }) => speedup <= 1);
  const [loss, win] = [points[lastLoss], points[lastLoss + 1]];
  if (!loss || !win) return win?.n;
  const share = Math.log(loss.speedup) / Math.log(loss.speedup / win.speedup);
  return Math.floor(loss.n * (win.n / loss.n) ** share) + 1;
}

/** A method that sent nothing did the browser's own work, so it has no figures to compare. */
export function sentAt({ outsourced }: Measurement, method: number): Figures | undefined {
  return outsourced[method]?.requests ? outsourced[method] : undefined;
}

export function speedupOf(point: Measurement, method: number): number | undefined {
  const sent = sentAt(point, method);
  return sent && point.local.ms / sent.ms;
}

/** A point at which nothing was sent is no win, whatever its time. */
export function breakEvenOf(points: Measurement[], method: number): number | undefined {
  return breakEven(
    points.map((point) => ({ n: point.workload.n, speedup: speedupOf(point, method) ?? 1 })),
  );
}
