// The group that the settings name. Testing a pasted one takes seconds, so the worker does it.

import { canVerify, defineGroup, type Group } from 'twinexp';
import { asFailure, type Failure, invalid } from './failure';
import type { Protocol } from './protocol';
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
export function testGroup(choice: GroupChoice, protocol: Protocol, { report }: Task): void {
  const { group } = choice;
  report('Testing the group…', 0);
  if (faultOf(group)) throw whichNumber(choice);
  if (protocol.check === 'verify' && !canVerify(group)) {
    const remedy = protocol.hasOneServer ? 'Name a second server, and set' : 'Set';
    const message =
      'Verification is not sound in this group. It needs a large safe prime, or p − 1 = 2·q·r ' +
      `with large primes q and r. ${remedy} “Check” to Challenges.`;
    throw invalid('check', message);
  }
  const { p, q, g } = group;
  if (protocol.secret === 'both' && !(q && g) && faultOf({ p, q: p >> 1n })) {
    const message =
      'Hiding both bases and exponents needs a safe prime p, or else q and g. ' +
      'Paste those too, or choose another secret.';
    throw invalid('secret', message);
  }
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
