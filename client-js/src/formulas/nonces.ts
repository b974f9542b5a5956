// Two ballots with one nonce show how their votes differ, and two proofs with one mask show the key.
// So the client draws nonces itself, and refuses a tree that it can tell has nothing fresh in it.

import { invalidInput } from '../core/errors.js';
import { bitLength, twoToThe } from '../core/integers.js';
import type { Random } from '../core/random.js';
import type { Group } from '../core/types.js';
import type { NumberNode } from './formula.js';

/** The handles that have been in a completed draft of any client. It keeps none of them alive. */
const used = new WeakSet<NumberNode>();

/**
 * A nonce for one call: uniform from 1 to below the group's order, and below 2^bits if the handle
 * says so. The call's `exponentBits` has no say, since a short mask in a proof shows the witness.
 */
export function drawNonce(node: NumberNode, { p, q }: Group, random: Random): NumberNode {
  const order = q ?? p - 1n;
  const short = node.bits === undefined ? order : twoToThe(node.bits);
  const largest = (short < order ? short : order) - 1n;
  if (largest < 1n) throw invalidInput('The group is too small to draw a nonce() from.');
  return { ...node, value: 1n + random.below(largest), bits: bitLength(largest) };
}

/** Takes all handles of a tree, and those of them that are exponents. It reads no value. */
export function requireFresh(handles: Iterable<NumberNode>, exponents: Iterable<NumberNode>): void {
  if (Array.from(handles).some(({ isNonce }) => isNonce)) return;
  const secrets = Array.from(exponents).filter(({ secret, late }) => secret && !late);
  if (secrets.length === 0 || secrets.some((node) => !used.has(node))) return;
  throw invalidInput(
    'Every secret exponent of this tree has been in a completed draft, so it would repeat its ' +
      "nonces. Make every nonce and every proof's mask a nonce(), which is drawn for each draft.",
  );
}

export function markUsed(handles: Iterable<NumberNode>): void {
  for (const node of handles) used.add(node);
}
