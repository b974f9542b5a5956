// Turns the library's errors, which speak to a programmer, into failures that speak to a visitor.

import { TwinexpError } from 'twinexp';
import { asFailure, type Blame, Failure, Mismatch } from '../failure';
import { sameOperator } from './read';
import { type NamedServer, type Servers, serverAt, serverName, withoutSpares } from './servers';

export function explain(error: unknown, servers: Servers | undefined): Failure {
  if (!servers) return asFailure(error);
  const suspects = withoutSpares(servers).list;
  if (error instanceof Mismatch) {
    const message =
      `A wrong result was accepted. ${error.message} A server has lied and no check caught it, ` +
      'so no figure is shown. Verification would have refused that answer.';
    return new Failure(message, {
      blame: { urls: suspects.map(({ url }) => url), fault: 'wrong' },
    });
  }
  if (!(error instanceof TwinexpError)) return asFailure(error);
  if (error.code === 'INVALID_CONFIG') {
    // The addresses have been read, so the client names some only if they report one operator.
    const urls = error.message.match(/https?:\S+/g) ?? [];
    const twins = urls.flatMap((url) => serverAt(servers, url)?.field ?? []);
    if (twins.length > 1) return sameOperator(twins);
  }
  const named = serverAt(servers, error.server);
  return ofServers(error, named ? [named] : suspects);
}

/** The client's error, as the fault of one of these servers. */
export function ofServers(error: TwinexpError, suspects: NamedServer[]): Failure {
  const { code, status, server } = error;
  if (code === 'INVALID_CONFIG' || code === 'INVALID_INPUT') return asFailure(error);
  if (code === 'CHECK_FAILED') {
    return blamed(suspects, 'wrong', 'gave a wrong answer, and the check caught it.');
  }
  // A 404 with no CORS headers looks like silence, so the path alone must give this away.
  const route = server && /\/api(\/.*)?$/.exec(new URL(server).pathname)?.[0];
  if (route && (!status || status === 404)) {
    const advice = `The page adds the route itself, so leave out “${route}”.`;
    return blamed(suspects, 'missing', `is not the address of a twinexp server. ${advice}`);
  }
  if (code === 'BAD_RESPONSE' || status === 404) {
    return blamed(suspects, 'missing', 'answers, but not as a twinexp server would.');
  }
  if (code === 'REJECTED') {
    return blamed(suspects, 'refused', `refused the request: “${error.message}”`);
  }
  if (status) return blamed(suspects, 'refused', `is busy or broken (HTTP ${status}).`);
  if (server) {
    const question = "Is it running, and does it allow this page's origin?";
    return blamed(suspects, 'silent', `did not answer. ${question}`);
  }
  const message = 'The servers did not answer. Are they running, and is this device online?';
  return new Failure(message, { blame: { urls: suspects.map(({ url }) => url), fault: 'silent' } });
}

/** It marks the server's address where a change to that may help. */
export function blamed(suspects: NamedServer[], fault: Blame['fault'], what: string): Failure {
  const blame = { urls: suspects.map(({ url }) => url), fault };
  const [only, other] = suspects;
  if (!only || other) return new Failure(`One of the servers ${what}`, { blame });
  const fields = fault === 'silent' || fault === 'missing' ? [only.field] : undefined;
  return new Failure(`${serverName(only.field)} (${only.url}) ${what}`, { blame, fields });
}
