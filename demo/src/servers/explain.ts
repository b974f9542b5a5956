// Turns the library's errors, which speak to a programmer, into failures that speak to a visitor.

import { TwinexpError } from 'twinexp';
import { asFailure, type Blame, Failure, Mismatch } from '../failure';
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
  const named = serverAt(servers, error.server);
  return ofServers(error, named ? [named] : suspects);
}

/** The client's error, as the fault of one of these servers. */
export function ofServers(error: TwinexpError, suspects: NamedServer[]): Failure {
  const { code, status } = error;
  switch (code) {
    case 'CHECK_FAILED':
      return blamed(
        suspects,
        'wrong',
        'gave a wrong answer. The check caught it, and released no result.',
      );
    case 'BAD_RESPONSE':
      return blamed(suspects, 'wrong', 'sent an answer that a twinexp server would not send.');
    case 'REJECTED':
      return blamed(suspects, 'refused', `refused the request: “${error.message}”`);
    case 'UNREACHABLE':
      if (status) return blamed(suspects, 'refused', `is busy or broken (HTTP ${status}).`);
      return blamed(
        suspects,
        'silent',
        "did not answer. Is it running, and does it allow this page's origin?",
      );
    default:
      return asFailure(error);
  }
}

/** It marks the server's address where a change to that may help. */
export function blamed(suspects: NamedServer[], fault: Blame['fault'], what: string): Failure {
  const blame = { urls: suspects.map(({ url }) => url), fault };
  const [only, other] = suspects;
  if (!only || other) return new Failure(`One of the servers ${what}`, { blame });
  const fields = fault === 'silent' || fault === 'missing' ? [only.field] : undefined;
  return new Failure(`${serverName(only.field)} (${only.url}) ${what}`, { blame, fields });
}
