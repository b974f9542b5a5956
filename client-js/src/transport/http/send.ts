// One request, with its time limit and its resends.

import { onAbort, throwIfAborted, unlessAborted } from '../../core/abort.js';
import { TwinexpError } from '../../core/errors.js';
import { randomBelow } from '../../core/random.js';
import { Countdown } from '../countdown.js';
import type { Endpoint } from '../endpoint.js';
import { attempt, type HttpRequest } from './attempt.js';

const MAX_ATTEMPTS = 5;
/** The wait after each failure in a row. The last one repeats. */
const DELAYS_MS = [100, 200, 400, 800];
/** The upload was too slow, or the client's budget is spent. */
const PASSING_REFUSALS: readonly unknown[] = [408, 429];

/** How long a request's sender can wait. */
export interface Urgency {
  /** Whether it could do without this server. If not, it comes back whenever the server asks. */
  readonly hasOtherWay: boolean;
  /** No wait for a resend may be so long. */
  remainingMs(): number;
}

export const NO_URGENCY: Urgency = { hasOtherWay: false, remainingMs: () => Infinity };
export const NO_RESEND: Urgency = { hasOtherWay: true, remainingMs: () => 0 };

/** Gives the body of the server's answer. The time limit covers all attempts. */
export async function send(
  endpoint: Endpoint,
  request: HttpRequest,
  signal: AbortSignal | undefined,
  urgency: Urgency,
  timeMs = endpoint.timeoutMs,
): Promise<Uint8Array> {
  throwIfAborted(signal);
  const { url: server, headers } = endpoint;
  const controller = new AbortController();
  const stopListening = onAbort(signal, () => controller.abort());
  let late: string | undefined;
  const timeLimit = new Countdown(timeMs, () => {
    late = headers.waiting > 0 ? `The headers function of ${server}` : server;
    controller.abort();
  });
  const remainingMs = () => Math.min(timeLimit.remainingMs, urgency.remainingMs());
  try {
    return await keepTrying(endpoint, request, controller.signal, { ...urgency, remainingMs });
  } catch (error) {
    throwIfAborted(signal);
    if (!late) throw error;
    endpoint.lastAttempt = { end: 'time-out' };
    throw new TwinexpError('UNREACHABLE', `${late} did not answer within ${timeMs} ms.`, {
      server,
    });
  } finally {
    timeLimit.cancel();
    stopListening();
  }
}

/** Whether a server was unreachable or busy, as opposed to unwilling. */
export function isUnavailable({ code, server, status }: TwinexpError): boolean {
  return server !== undefined && (code === 'UNREACHABLE' || PASSING_REFUSALS.includes(status));
}

/**
 * If the server is unreachable or busy, the same bytes go to the same server again: a share among
 * new challenges would show which item is real.
 */
async function keepTrying(
  endpoint: Endpoint,
  request: HttpRequest,
  signal: AbortSignal,
  { hasOtherWay, remainingMs }: Urgency,
): Promise<Uint8Array> {
  let { served } = endpoint;
  for (let failures = 0; ; ) {
    const outcome = await attempt(endpoint, request, signal);
    if ('body' in outcome) {
      endpoint.served++;
      return outcome.body;
    }

    const { error, retryAfterMs } = outcome;
    if (!isUnavailable(error)) throw error;
    // A server that has served others meanwhile, or that says when to come back, is rationing its
    // work and is not down. Then only the time counts.
    failures = endpoint.served > served ? 1 : failures + 1;
    const isInvited = retryAfterMs > 0 && !hasOtherWay;
    const backOffMs = DELAYS_MS[Math.min(failures, DELAYS_MS.length) - 1];
    const delayMs = spread(Math.max(retryAfterMs, backOffMs));
    if (delayMs >= remainingMs() || (failures >= MAX_ATTEMPTS && !isInvited)) throw error;
    served = endpoint.served;
    await sleep(delayMs, signal);
  }
}

/** Up to a quarter more, so that clients which were refused together do not return together. */
function spread(ms: number): number {
  return ms * (1 + Number(randomBelow(256n)) / 1024);
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
