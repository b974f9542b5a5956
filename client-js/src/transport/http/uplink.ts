// All requests of a client share one link. If too many start together on a slow one, they finish
// together, and all too late. So they take turns, across all calls, and a request's time starts
// with its turn.

import { unlessAborted } from '../../core/abort.js';

/** Enough that a server has the next request while it computes one. */
export const REQUESTS_IN_FLIGHT = 4;
/** The rate that is assumed until one is measured: 160 kbit/s. */
const LEAST_BYTES_PER_MS = 20;
/** Below this, a request's round trip would cost more than its bytes. */
const LEAST_REQUEST_BYTES = 64 << 10;
/** Small requests keep progress moving, cost little to resend, and encode within one slice. */
const MOST_REQUEST_BYTES = 512 << 10;
/** At the measured rate, all that is in flight should take this fraction of the time-out. */
const TIMEOUT_FRACTION = 1 / 4;

interface Turn {
  readonly server: string;
  readonly bytes: number;
  readonly start: () => void;
}

export class Uplink {
  /** The size to cut requests to. It follows from the time-out, never from a measurement. */
  readonly requestBytes: number;
  private readonly timeoutMs: number;
  private readonly waiting = new Set<Turn>();
  private readonly inFlight = new Set<Turn>();
  private bytesInFlight = 0;
  private bytesDelivered = 0;
  private bytesPerMs = 0;

  constructor(timeoutMs: number) {
    const eachOfTwo = (LEAST_BYTES_PER_MS * timeoutMs) / 2;
    this.requestBytes = Math.min(Math.max(eachOfTwo, LEAST_REQUEST_BYTES), MOST_REQUEST_BYTES);
    this.timeoutMs = timeoutMs;
  }

  /** Calls `send` once the link has room for so many bytes, and the server for a request. First come, first served. */
  async carry<T>(
    server: string,
    bytes: number,
    signal: AbortSignal,
    send: () => Promise<T>,
  ): Promise<T> {
    const turn = { server, bytes, start: () => {} };
    const started = new Promise<void>((resolve) => {
      turn.start = resolve;
    });
    this.waiting.add(turn);
    this.startTurns();
    try {
      await unlessAborted(started, signal);
      const [startMs, deliveredBefore] = [performance.now(), this.bytesDelivered];
      const answer = await send();
      this.bytesDelivered += bytes;
      const elapsedMs = Math.max(performance.now() - startMs, 1);
      this.bytesPerMs = (this.bytesDelivered - deliveredBefore) / elapsedMs;
      return answer;
    } finally {
      this.waiting.delete(turn);
      if (this.inFlight.delete(turn)) this.bytesInFlight -= bytes;
      this.startTurns();
      // By the next call the device may be on another network.
      if (this.bytesInFlight === 0) this.bytesPerMs = 0;
    }
  }

  private startTurns(): void {
    const rate = Math.max(LEAST_BYTES_PER_MS, this.bytesPerMs * TIMEOUT_FRACTION);
    const room = Math.max(rate * this.timeoutMs, 2 * this.requestBytes);
    const counts = new Map<string, number>();
    for (const { server } of this.inFlight) counts.set(server, 1 + (counts.get(server) ?? 0));
    for (const turn of this.waiting) {
      const count = counts.get(turn.server) ?? 0;
      if (count >= REQUESTS_IN_FLIGHT) continue;
      if (this.bytesInFlight > 0 && this.bytesInFlight + turn.bytes > room) return;
      this.waiting.delete(turn);
      this.inFlight.add(turn);
      counts.set(turn.server, count + 1);
      this.bytesInFlight += turn.bytes;
      turn.start();
    }
  }
}
