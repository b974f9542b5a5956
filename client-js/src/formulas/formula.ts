// What a caller holds is an empty, frozen handle. Its content lives in a map of this module, so
// that no log or JSON of a handle shows a value.

import { invalidInput, requireBigInt, requireBits } from '../core/errors.js';
import type { Operand } from '../core/job.js';
import { refuseUnknown } from '../core/names.js';
import type { Formula, SecretHandle } from '../core/types.js';

export type Node = NumberNode | Power | Pair;

interface Sized {
  /** The number of nodes, with a shared one counted at each use. */
  readonly size: number;
}

/** Two secrets are the same only if their nodes are. Their values are never compared. */
export interface NumberNode extends Sized, Operand {
  readonly kind: 'visible' | 'secret';
  readonly bits?: number | undefined;
}

interface Power extends Sized {
  readonly kind: 'power';
  readonly base: Node;
  readonly exponent: NumberNode;
}

interface Pair extends Sized {
  readonly kind: 'product';
  readonly left: Node;
  readonly right: Node;
  /** Whether the right one divides. */
  readonly isQuotient: boolean;
}

interface Bound {
  bits?: number | undefined;
}

const KINDS: readonly unknown[] = ['visible', 'secret', 'power', 'product'];
const nodes = new WeakMap<object, Node>();

class Handle<Kind extends Node['kind']> implements Formula {
  readonly kind: Kind;

  constructor(node: Node & { kind: Kind }) {
    this.kind = node.kind;
    nodes.set(this, node);
    Object.freeze(this);
  }

  pow(given: Formula | bigint): Formula {
    const base = requireNode(this, 'A base');
    const exponent = nodeOf(typeof given === 'bigint' ? secret(given) : given, 'An exponent');
    if (exponent?.kind !== 'secret' && exponent?.kind !== 'visible') {
      throw invalidInput('An exponent must be secret(y), later(), visible(y) or a bigint.');
    }
    return new Handle({ kind: 'power', base, exponent, size: 1 + base.size });
  }

  times(factor: Formula): Formula {
    return pair(this, requireNode(factor, 'A factor'), false);
  }

  over(divisor: Formula): Formula {
    return pair(this, requireNode(divisor, 'A divisor'), true);
  }
}

/** A base, factor or exponent that the servers may see. */
export function visible(given: bigint): Formula {
  const value = requireBigInt(given, 'A visible value');
  return new Handle({ kind: 'visible', value, secret: false, size: 1 });
}

/**
 * A base, factor or exponent that no server may learn. `bits` is a public bound on its length as an
 * exponent, by default the call's `exponentBits`.
 *
 * The servers see which handle stands where. Never choose a handle, or `bits`, by a secret.
 */
export function secret(value: bigint, options?: Bound): SecretHandle {
  return secretHandle(requireBigInt(value, 'A secret value'), false, options);
}

/** A secret whose value comes with the vote, when a draft is completed. */
export function later(options?: Bound): SecretHandle {
  return secretHandle(1n, true, options);
}

/** A handle's content. Refuses what only looks like a handle, and gives nothing for anything else. */
export function nodeOf(handle: unknown, name: string): Node | undefined {
  const node = nodes.get(handle as object);
  if (node || !KINDS.includes((handle as Partial<Formula> | null)?.kind)) return node;
  throw invalidInput(
    `${name} is not a formula that this copy of twinexp made. It may come from a second copy ` +
      "(import and require give two), or be a store's proxy of a formula, or a clone.",
  );
}

function secretHandle(value: bigint, late: boolean, options: Bound | undefined): SecretHandle {
  const given = refuseUnknown(options, ['bits']).bits;
  const bits = given === undefined ? undefined : requireBits(given, 'bits');
  return new Handle({ kind: 'secret', value, secret: true, late, bits, size: 1 });
}

function pair(handle: Formula, right: Node, isQuotient: boolean): Formula {
  const left = requireNode(handle, 'A factor');
  return new Handle({ kind: 'product', left, right, isQuotient, size: 1 + left.size + right.size });
}

function requireNode(handle: unknown, name: string): Node {
  const node = nodeOf(handle, name);
  if (!node) throw invalidInput(`${name} must be visible(x), secret(x) or a formula of those.`);
  return node;
}
