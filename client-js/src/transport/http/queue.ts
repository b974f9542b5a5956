// If too many requests start together on a slow link, they finish together, and all too late. So a
// server's requests take turns, across all calls, and a request's time starts with its turn. Each
// server has a queue of its own, so that a silent one holds up no other.

import { unlessAborted } from '../../core/abort.js';

/** Enough that a server has the next request while it computes one. */
export const REQUESTS_IN_FLIGHT = 4;
/** The slowest link that the client allows for: 160 kbit/s. */
export const LEAST_BYTES_PER_MS = 20;
/** Below this, a request's round trip would cost more than its bytes. */
const LEAST_REQUEST_BYTES = 64 << 10;
/** Small requests keep progress moving, cost little to resend, and encode within one slice. */
const MOST_REQUEST_BYTES = 512 << 10;

interface QueuedRequest {
  readonly bytes: number;
  start(): void;
}

export class RequestQueue {
  /** The size to cut requests to. It follows from the options, never from a measurement. */
  readonly requestBytes: number;
  private readonly timeoutMs: number;
  /** What the slowest link carries to this server within the time-out. */
  private readonly leastWindow: number;
  /** The bytes that may be in flight. As in TCP, quick answers double it and a slow one resets it. */
  private window: number;
  private bytesInFlight = 0;
  private readonly waiting = new Set<QueuedRequest>();
  private readonly inFlight = new Set<QueuedRequest>();

  /** So many `servers` use the link at a time. */
  constructor(timeoutMs: number, servers: number) {
    const bytes = (LEAST_BYTES_PER_MS * timeoutMs) / servers;
    this.timeoutMs = timeoutMs;
    this.leastWindow = Math.max(bytes, LEAST_REQUEST_BYTES);
    this.requestBytes = Math.min(this.leastWindow, MOST_REQUEST_BYTES);
    this.window = this.leastWindow;
  }

  /** Calls `send` once there is room for so many bytes. First come, first served. */
  async run<T>(bytes: number, signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    const request = { bytes, start() {} };
    const started = new Promise<void>((resolve) => {
      request.start = resolve;
    });
    this.waiting.add(request);
    this.startWhatFits();
    try {
      await unlessAborted(started, signal);
      const [start, load] = [performance.now(), this.bytesInFlight];
      const answer = await send();
      const isQuick = performance.now() - start < this.timeoutMs / 4;
      this.window = isQuick ? Math.max(this.window, 2 * load) : this.leastWindow;
      return answer;
    } finally {
      this.waiting.delete(request);
      if (this.inFlight.delete(request)) this.bytesInFlight -= bytes;
      this.startWhatFits();
      // By the next call the device may be on another network.
      if (this.inFlight.size === 0) this.window = this.leastWindow;
    }
  }

  private startWhatFits(): void {
    for (const request of this.waiting) {
      const { size } = this.inFlight;
      const isFull = size >= REQUESTS_IN_FLIGHT || this.bytesInFlight + request.bytes > this.window;
      if (size > 0 && isFull) return;
      this.waiting.delete(request);
      this.inFlight.add(request);
      this.bytesInFlight += request.bytes;
      request.start();
    }
  }
}
