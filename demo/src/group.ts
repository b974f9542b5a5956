// The group that the settings name. Testing a pasted one takes seconds, so the worker does it.

import { canVerify, defineGroup, type Group } from 'twinexp';
import { asFailure, Failure, invalid } from './failure';
import { isCompared, type Protocol } from './protocol';
import type { Task } from './task';
import { bitLength } from './workload';

export interface GroupChoice {
  /** As in a link: `modp3072`, or `custom`. */
  name: string;
  label: string;
  group: Group;
  /** Whether it was read as hex, though it is written in the digits 0 to 9 alone. */
  looksDecimal?: boolean;
}

/** Throws unless the group is valid and allows the protocol. */
export function testGroup(
  choice: GroupChoice,
  protocol: Protocol,
  { report }: Pick<Task, 'report'>,
): void {
  const { group } = choice;
  report('Testing the group…', 0);
  if (faultOf(group)) throw whichNumber(choice);
  requireCheck(protocol, canVerify(group));
  const { p, q, g } = group;
  if (protocol.secret === 'both' && !(q && g) && faultOf({ p, q: p >> 1n })) {
    const message =
      'Hiding both bases and exponents needs a safe prime p, or else q and g. ' +
      'Paste those too, or choose another secret.';
    throw invalid('secret', message);
  }
}

const UNSOUND =
  'Verification is not sound in this group. It needs a large safe prime, or p − 1 = 2·q·r with ' +
  'large primes q and r.';

/** Each piece of advice leads straight to a check that works. */
function requireCheck(protocol: Protocol, isVerifiable: boolean): void {
  const { secret, check, hasOneServer } = protocol;
  if (!hasOneServer) {
    if (check !== 'verify' || isVerifiable || isCompared(protocol)) return;
    throw invalid('check', `${UNSOUND} Set “Check” to Challenges.`);
  }
  const hidesExponents = secret === 'exponent' || secret === 'both';
  if (check === 'none' ? !hidesExponents : check === 'verify' && isVerifiable) return;
  if (isVerifiable) {
    const reason =
      check === 'none'
        ? 'With one server, secret exponents are always verified.'
        : 'Challenges need two servers.';
    throw invalid('check', `${reason} Set “Check” to Verification, or name a second server.`);
  }
  const withTwo = 'a second server and set “Check” to Challenges';
  const advice = hidesExponents
    ? `One server cannot take secret exponents without it. Name ${withTwo}, or choose another group.`
    : `One server has no other check. Set “Check” to None, or name ${withTwo}.`;
  throw new Failure(`${UNSOUND} ${advice}`, { fields: ['check', 'server2'] });
}

/** A q or a g can fit only a sound p, so the numbers are tested in that order. */
function whichNumber({ group: { p, q, g }, looksDecimal }: GroupChoice): Failure {
  const ofP = faultOf({ p });
  if (ofP && looksDecimal) {
    const message =
      'Read as hexadecimal, p is not a prime. The numbers have only the digits 0 to 9, ' +
      'so they are probably decimal: set “Written in” to Decimal.';
    return invalid('radix', message);
  }
  if (ofP)
    return invalid('p', `${ofP} It has ${bitLength(p)} bits: is that all of it, and no more?`);
  const ofQ = faultOf({ p, q });
  return ofQ ? invalid('q', ofQ) : invalid('g', `${faultOf({ p, q, g })}`);
}

/** The client's reason to refuse a group, if it has one. */
function faultOf(group: Group): string | undefined {
  try {
    defineGroup(group);
    return undefined;
  } catch (error) {
    return asFailure(error).message;
  }
}
