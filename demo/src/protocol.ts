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

export const PLAIN_BIGINT = 'plain BigInt';
export const BROWSER_ALONE = 'browser alone';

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

export function describeProtocol({ secret, check, hasOneServer }: Protocol): string {
  const compared = secret === 'none' && check !== 'none' && !hasOneServer;
  return `${SECRETS[secret]}, ${compared ? 'answers compared' : describeCheck(check)}`;
}

/** The probability that a server which alters one result is caught. */
export function catchRate(check: Check): number {
  if (check === 'verify') return 1 - 2 ** -64;
  return check === 'none' ? 0 : check.challenges / (check.challenges + 1);
}
