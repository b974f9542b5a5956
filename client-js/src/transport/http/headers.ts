import { unlessAborted } from '../../core/abort.js';
import { invalidConfig, TwinexpError } from '../../core/errors.js';
import type { HeadersOption } from '../../core/types.js';

/** The headers of one server: fixed, or from a function of the page that can renew a token. */
export class ServerHeaders {
  readonly canRenew: boolean;
  /** How many requests are waiting for that function. */
  waiting = 0;
  private readonly server: string;
  private readonly source: HeadersOption;

  constructor(server: string, given: HeadersOption = {}) {
    if (typeof (given as Partial<PromiseLike<unknown>> | null)?.then === 'function') {
      throw invalidConfig("A server's headers are a promise. Pass a function that gives it.");
    }
    this.server = server;
    this.canRenew = typeof given === 'function';
    this.source = typeof given === 'function' ? given : parse(given, invalidConfig);
  }

  /** `refused` says that the server has just answered 401 to the last ones. */
  async forRequest(refused: boolean, signal: AbortSignal): Promise<Record<string, string>> {
    const { source, server } = this;
    if (typeof source !== 'function') return source;
    const fault = (cause: string) =>
      new TwinexpError('INVALID_CONFIG', `The headers function of ${server} failed. ${cause}`, {
        server,
      });
    // Its own error is not passed on, since that may quote a token.
    const given = (async () => source({ refused }))().catch(() => {
      throw fault('It threw an error.');
    });
    this.waiting++;
    const headers = await unlessAborted(given, signal).finally(() => this.waiting--);
    if (headers === undefined) throw fault('It gave no object.');
    return parse(headers, fault);
  }
}

function parse(headers: Record<string, string>, refuse: (message: string) => Error) {
  let parsed: Record<string, string>;
  try {
    parsed = Object.fromEntries(new Headers(headers));
  } catch {
    throw refuse("A server's headers must be valid names and values.");
  }
  if ('cookie' in parsed || 'referer' in parsed) {
    throw refuse('No cookie and no referrer may go to a server.');
  }
  return parsed;
}
