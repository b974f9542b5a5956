import { TwinexpError } from '../../core/errors.js';
import { missedDeadline } from '../../faults/decision.js';
import { Countdown } from '../../transport/countdown.js';
import type { Endpoint } from '../../transport/endpoint.js';
import { LEAST_BYTES_PER_MS } from '../../transport/http/queue.js';
import type { Round } from '../../transport/round.js';

/** A default deadline is this much, and twice the local time. Other calls also get time for bytes. */
const BASE_MS = { completion: 3000, other: 60_000 };
/** Few other calls last so long, so their local time is not estimated sooner. */
const ESTIMATE_AFTER_MS = 10_000;

export interface TimeLimits {
  /** The caller's `deadlineMs`. */
  readonly givenMs: number | undefined;
  readonly isCompletion: boolean;
  /** Whether to stop waiting after twice the local time. That is no server's fault. */
  readonly givesUpEarly: boolean;
  /** The milliseconds that the call would take without servers. */
  localMs(): Promise<number>;
}

/**
 * The time that the servers have for one call, over all of its rounds. It stops a round's waiting,
 * and never the client's own work on answers that are in. Nothing that a server says moves it.
 */
export class Deadline {
  private readonly countdown: Countdown;
  private readonly patience: Countdown | undefined;
  /** Present only where the deadline grows with the call's size. */
  private readonly estimating: Countdown | undefined;
  /** How long each server has kept the call waiting after another had answered. */
  private readonly laggedMs = new Map<Endpoint, number>();
  /** How long all of a round's servers have. That may be the link's fault, so it names none. */
  private jointMs = 0;
  private round: Round | undefined;
  private replaceable: readonly string[] = [];

  static async start(limits: TimeLimits): Promise<Deadline> {
    const { givenMs, isCompletion, givesUpEarly, localMs } = limits;
    const patienceMs = givesUpEarly ? 2 * (await localMs()) : undefined;
    const fixedMs =
      givenMs ?? (isCompletion ? BASE_MS.completion + 2 * (await localMs()) : undefined);
    return new Deadline(fixedMs, patienceMs, localMs);
  }

  private constructor(
    fixedMs: number | undefined,
    patienceMs: number | undefined,
    localMs: TimeLimits['localMs'],
  ) {
    const onTick = (ms: number) => this.charge(ms);
    this.countdown = new Countdown(fixedMs ?? BASE_MS.other, () => this.expire(), onTick);
    if (patienceMs !== undefined)
      this.patience = new Countdown(patienceMs, () => this.round?.stop());
    if (fixedMs === undefined) {
      // The estimate fails only if the call has ended meanwhile.
      const addLocalTime = () =>
        localMs().then(
          (ms) => this.countdown.extend(2 * ms),
          () => {},
        );
      this.estimating = new Countdown(ESTIMATE_AFTER_MS, addLocalTime);
    }
  }

  get remainingMs(): number {
    return this.countdown.remainingMs;
  }

  get isOver(): boolean {
    return [this.countdown, this.patience].some((limit) => limit && limit.remainingMs <= 0);
  }

  /** Lengthens a default deadline by the time of so many bytes on the slowest link. */
  allowFor(bytes: number): void {
    if (this.estimating) this.countdown.extend(bytes / LEAST_BYTES_PER_MS);
  }

  /** From now on it times this round. A spare could take the place of the `replaceable` servers. */
  watch(round: Round, replaceable: readonly string[]): void {
    this.round = round;
    this.replaceable = replaceable;
  }

  cancel(): void {
    for (const timer of [this.countdown, this.patience, this.estimating]) timer?.cancel();
  }

  private charge(ms: number): void {
    if (!this.round) return;
    const { awaited, endpoints } = this.round;
    if (awaited.length > 1 && awaited.length === endpoints.length) {
      this.jointMs += ms;
      return;
    }
    for (const each of awaited) this.laggedMs.set(each, ms + (this.laggedMs.get(each) ?? 0));
    const slow = awaited.find((each) => this.isSlow(each) && this.replaceable.includes(each.url));
    if (slow) this.round.stop(slowness(slow), true);
  }

  private expire(): void {
    const { round } = this;
    const slow = round?.endpoints.find((endpoint) => this.isSlow(endpoint));
    if (slow) round?.stop(slowness(slow), true);
    else round?.stop(missedDeadline(ownDelay(round.endpoints)), this.isOverHalf(this.jointMs));
  }

  private isSlow(endpoint: Endpoint): boolean {
    return this.isOverHalf(this.laggedMs.get(endpoint) ?? 0);
  }

  private isOverHalf(ms: number): boolean {
    return ms > this.countdown.totalMs / 2;
  }
}

function slowness(endpoint: Endpoint): TwinexpError {
  const { url: server } = endpoint;
  const message = `The call spent over half of deadlineMs waiting for ${server}.`;
  return new TwinexpError('UNREACHABLE', `${message} ${ownDelay([endpoint])}`.trim(), { server });
}

/** A sentence on what holds the requests up in the page itself, or none. */
function ownDelay(endpoints: readonly Endpoint[]): string {
  const held = endpoints.find(({ headers }) => headers.waiting > 0);
  return held ? `The headers function of ${held.url} had not answered.` : '';
}
