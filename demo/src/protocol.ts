// A way to outsource, and the words for it.

import type { Check, Secret } from 'twinexp';
import { plural } from './ui/format';

export interface Protocol {
  secret: Secret;
  check: Check;
  /** One server gets no shares, and has no other to be compared with. */
  hasOneServer?: boolean;
}

/** One server, told everything and believed: the most that outsourcing to it can gain. */
export const UNBLINDED: Protocol = { secret: 'none', check: 'none' };

/** The name of each way to compute, on every screen. */
export const WAYS = {
  bigint: 'Plain BigInt',
  local: 'Browser alone',
  outsourced: 'With servers',
} as const;

const SECRETS: Record<Secret, string> = {
  exponent: 'secret exponents',
  base: 'secret bases',
  both: 'secret bases and exponents',
  none: 'nothing secret',
};

export function describeCheck(check: Check): string {
  if (check === 'verify') return 'verified';
  return check === 'none' ? 'unchecked' : plural(check.challenges, 'challenge');
}

/** Several servers that are told everything need no other check than to agree. */
export function isCompared({ secret, check, hasOneServer }: Protocol): boolean {
  return secret === 'none' && check !== 'none' && !hasOneServer;
}

export function describeProtocol(protocol: Protocol): string {
  const check = isCompared(protocol) ? 'answers compared' : describeCheck(protocol.check);
  return `${SECRETS[protocol.secret]}, ${check}`;
}

export function describeWay(protocol: Protocol): string {
  return `${WAYS.outsourced}: ${describeProtocol(protocol)}`;
}

/** The probability that a server which alters one result is caught. */
export function catchRate(check: Check): number {
  if (check === 'verify') return 1 - 2 ** -64;
  return check === 'none' ? 0 : check.challenges / (check.challenges + 1);
}
