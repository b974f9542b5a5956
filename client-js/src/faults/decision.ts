// What follows a fault. It is one pure function, with no clock and no socket in it.

import { invalidConfig, TwinexpError } from '../core/errors.js';
import type { Fault, Lie, Outage, Situation, Standing } from './fault.js';
import { sharedOperator, takeDistinct } from './operators.js';
import type { Policy } from './policy.js';

export interface Decision {
  /** The standings that change. They never depend on whether the caller listens. */
  readonly changes: ReadonlyMap<string, Standing>;
  /** What `onServerFault` is told. */
  readonly reports: readonly TwinexpError[];
  readonly next: Ask | { readonly kind: 'compute here' } | Reject;
}

export interface Ask {
  readonly kind: 'ask';
  readonly servers: readonly string[];
  /** Those whose place a spare could take. */
  readonly replaceable: readonly string[];
  /** Those that must pass a probe first. */
  readonly probed: readonly string[];
  /** Whether the call could go on if these failed. If not, it is worth waiting for a busy one. */
  readonly hasOtherWay: boolean;
}

interface Reject {
  readonly kind: 'reject';
  readonly error: TwinexpError;
}

/** What one fault means, whichever way the call then takes. */
interface Finding {
  readonly errors: readonly TwinexpError[];
  readonly changes: ReadonlyMap<string, Standing>;
  /** The servers that get nothing more of this call. */
  readonly excluded: readonly string[];
}

const CONTENT_TOO_LARGE = 413;

/** Decides how a call goes on after a new fault. With none, it decides how a round begins. */
export function decide(policy: Policy, situation: Situation, fault?: Fault): Decision {
  const faults = fault ? [...situation.faults, fault] : situation.faults;
  const findings = faults.map((each, index) =>
    each.kind === 'lie'
      ? judgeLie(policy, each)
      : judgeOutage(
          policy,
          each,
          faults.slice(0, index).filter((other) => other.kind === 'outage'),
        ),
  );
  const { errors, changes } = fault ? findings[findings.length - 1] : NO_FINDING;

  // Going on in silence would hide the cheat.
  if (fault?.kind === 'lie' && !policy.hasListener) {
    return { changes, reports: [], next: { kind: 'reject', error: errors[0] } };
  }
  const next = nextStep(policy, situation, findings);
  const isTold = fault?.kind === 'lie' || next.kind !== 'reject';
  return { changes, reports: isTold ? errors : [], next };
}

const NO_FINDING: Finding = { errors: [], changes: new Map(), excluded: [] };

function judgeLie(policy: Policy, { message, round, liars, checkCatchesAll }: Lie): Finding {
  if (liars.length === 0) {
    const errors = [new TwinexpError('CHECK_FAILED', message)];
    return { errors, changes: giveAll(round, 'banned'), excluded: policy.servers };
  }
  const naming = (server: string) =>
    new TwinexpError('CHECK_FAILED', `${message} It came from ${server}.`, { server });
  return {
    errors: liars.map(naming),
    changes: giveAll(liars, 'banned'),
    // Another round of challenges would give an accomplice another try.
    excluded: checkCatchesAll ? liars : policy.servers,
  };
}

function judgeOutage({ servers }: Policy, outage: Outage, earlier: readonly Outage[]): Finding {
  const { error, silent } = outage;
  const { server, status } = error;

  // The server may have new limits, so the round starts over once, with a fresh description.
  const isRepeated = earlier.some(
    ({ error }) => error.server === server && error.status === status,
  );
  if (status === CONTENT_TOO_LARGE && !isRepeated) return NO_FINDING;

  const allSilent = [...earlier, outage].flatMap((each) => each.silent);
  if (servers.length > 1 && servers.every((each) => allSilent.includes(each))) {
    return { errors: [offline(error)], changes: giveAll(servers, 'usable'), excluded: servers };
  }
  return server === undefined
    ? { errors: [error], changes: giveAll(silent, 'set aside'), excluded: servers }
    : { errors: [error], changes: giveAll([server], 'set aside'), excluded: [server] };
}

function nextStep(
  policy: Policy,
  situation: Situation,
  findings: readonly Finding[],
): Decision['next'] {
  const { standings, operators, isCompletion, isOutOfTime } = situation;
  const mayComputeHere = policy.hasFallback || isCompletion;
  const excluded = findings.flatMap((finding) => finding.excluded);
  const allowed = policy.servers.filter(
    (server) => standings.get(server) !== 'banned' && !excluded.includes(server),
  );
  const preferred = allowed.filter((server) => standings.get(server) !== 'set aside');

  // A server that is set aside is tried only by a call that has no other way.
  const pools = mayComputeHere ? [preferred] : [preferred, allowed];
  for (const pool of isOutOfTime ? [] : pools) {
    const servers = takeDistinct(policy.shares, pool, operators);
    if (!servers) continue;
    const without = (server: string) => pool.filter((other) => other !== server);
    const replaceable = servers.filter((each) =>
      takeDistinct(policy.shares, without(each), operators),
    );
    const probed = (mayComputeHere ? servers : replaceable).filter(
      (server) => standings.get(server) === 'due for a probe',
    );
    const hasOtherWay = mayComputeHere || replaceable.length > 0;
    return { kind: 'ask', servers, replaceable, probed, hasOtherWay };
  }

  if (mayComputeHere) return { kind: 'compute here' };
  const lastError = findings.flatMap(({ errors }) => errors.slice(0, 1)).pop();
  return { kind: 'reject', error: lastError ?? whyNoServers(policy, situation, allowed) };
}

/** For a call that cannot go on although it has met no fault of its own. */
function whyNoServers({ servers }: Policy, situation: Situation, allowed: readonly string[]) {
  if (situation.isOutOfTime) return missedDeadline();
  const twins = sharedOperator(allowed, situation.operators);
  if (twins) {
    return invalidConfig(
      `${twins.join(' and ')} report the same operator, who would get both shares.`,
    );
  }
  const banned = servers.filter((server) => !allowed.includes(server)).join(' and ');
  const message = `Too few servers are left. Since a failed check, this client does not use ${banned}.`;
  return new TwinexpError('UNREACHABLE', message);
}

export function missedDeadline(more = ''): TwinexpError {
  return new TwinexpError(
    'UNREACHABLE',
    `The call did not finish within deadlineMs. ${more}`.trim(),
  );
}

function offline({ server, message }: TwinexpError): TwinexpError {
  const cause =
    'No server answers, so this device is probably offline. If it is not, they are all down, ' +
    'or TLS, CORS or a page policy blocks them.';
  return new TwinexpError('UNREACHABLE', server === undefined ? `${message} ${cause}` : cause);
}

function giveAll(servers: readonly string[], standing: Standing): Map<string, Standing> {
  return new Map(servers.map((server) => [server, standing]));
}
