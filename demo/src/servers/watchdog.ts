// Notices a server that keeps a run waiting, long before the client gives up on it.

import type { SentRequest } from 'twinexp';

/** The client cuts its requests to about a second of work each. */
const PATIENCE_MS = 3_000;

/** Says how a server holds the work up. With no `trouble`, it takes that back. */
export type Warn = (server: string, trouble?: string) => void;

/** Gives a hook for the client's `onRequest`. */
export function watchdog(warn: Warn): (request: SentRequest) => void {
  const troubled = new Set<string>();
  function complain(server: string, trouble: string) {
    troubled.add(server);
    warn(server, trouble);
  }
  return async ({ server, status: answer }) => {
    const timer = setTimeout(
      () => complain(server, 'has not finished its answer yet'),
      PATIENCE_MS,
    );
    const status = await answer;
    clearTimeout(timer);
    if (status !== undefined && (status === 429 || status >= 500)) {
      complain(server, `is busy or broken (HTTP ${status})`);
    } else if (troubled.delete(server)) {
      warn(server);
    }
  };
}
