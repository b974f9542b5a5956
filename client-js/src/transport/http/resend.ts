// When to send a request again, and when to give up.

import { unlessAborted } from '../../core/abort.js';
import { TwinexpError } from '../../core/errors.js';
import { randomBelow } from '../../core/random.js';
import type { Endpoint } from '../endpoint.js';
import { attempt, type HttpRequest } from './attempt.js';

const MAX_ATTEMPTS = 5;
/** The wait after each failure in a row. The last one repeats. */
const DELAYS_MS = [100, 200, 400, 800];
/** The upload was too slow, or the client's budget is spent. */
const PASSING_REFUSALS: readonly unknown[] = [408, 429];

/**
 * Gives the body of the server's answer. If the server is unreachable or busy, the same bytes go
 * to the same server again: a share among new challenges would show which item is real.
 */
export async function send(endpoint: Endpoint, request: HttpRequest): Promise<Uint8Array> {
  const deadline = performance.now() + endpoint.timeoutMs;
  let { served } = endpoint;
  for (let failures = 0; ; ) {
    const outcome = await attempt(endpoint, request, deadline - performance.now());
    if ('body' in outcome) {
      endpoint.served++;
      return outcome.body;
    }

    const { error, retryAfterMs } = outcome;
    if (!isUnavailable(error)) throw error;
    // A server that has served others meanwhile, or that says when to come back, is rationing
    // its work and is not down. Then only the time-out counts.
    failures = endpoint.served > served ? 1 : failures + 1;
    const isInvited = retryAfterMs > 0 && endpoint.isPatient;
    const delayMs = spread(
      Math.max(retryAfterMs, DELAYS_MS[Math.min(failures, DELAYS_MS.length) - 1]),
    );
    if ((failures >= MAX_ATTEMPTS && !isInvited) || performance.now() + delayMs >= deadline) {
      endpoint.lastOutage = error;
      throw error;
    }
    served = endpoint.served;
    await sleep(delayMs, request.signal);
  }
}

/** Whether a server was unreachable or busy, as opposed to wrong or unwilling. */
export function isUnavailable(error: unknown): boolean {
  if (!(error instanceof TwinexpError)) return false;
  return error.code === 'UNREACHABLE' || PASSING_REFUSALS.includes(error.status);
}

/** Up to a quarter more, so that clients which were refused together do not return together. */
function spread(ms: number): number {
  return ms * (1 + Number(randomBelow(256n)) / 1024);
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
