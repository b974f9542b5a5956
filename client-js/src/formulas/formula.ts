// What a caller holds is an empty, frozen handle. Its content lives in a map of this module, so
// that no log or JSON of a handle shows a value.

import { invalidInput, requireBigInt, requireBits } from '../core/errors.js';
import type { Operand } from '../core/job.js';
import { refuseUnknown } from '../core/names.js';
import type { Formula, SecretHandle } from '../core/types.js';

export type Node = NumberNode | Power | Pair;

interface Measured {
  /** The longest way from here down to a number. A node is higher than all that it is made of. */
  readonly height: number;
  /** The factors that have no exponent, with a shared one counted at each use. */
  readonly bareFactors: number;
}

/** Two secrets are the same only if their nodes are. Their values are never compared. */
export interface NumberNode extends Measured, Operand {
  readonly kind: 'visible' | 'secret';
  readonly bits?: number | undefined;
  /** Each call draws its value, and the one here is a stand-in. */
  readonly isNonce?: boolean;
}

interface Power extends Measured {
  readonly kind: 'power';
  readonly base: Node;
  readonly exponent: NumberNode;
}

interface Pair extends Measured {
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
    if (!exponent || !isNumber(exponent)) {
      throw invalidInput(
        'An exponent must be secret(y), nonce(), later(), visible(y) or a bigint.',
      );
    }
    return new Handle({ kind: 'power', base, exponent, height: 1 + base.height, bareFactors: 0 });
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
  return new Handle({ kind: 'visible', value, secret: false, height: 0, bareFactors: 1 });
}

/**
 * A base, factor or exponent that no server may learn. `bits` is a public bound on its length as an
 * exponent, by default the call's `exponentBits`.
 *
 * The servers see which handle stands where. Never choose a handle, or `bits`, by a secret.
 */
export function secret(value: bigint, options?: Bound): SecretHandle {
  return secretHandle({ value: requireBigInt(value, 'A secret value') }, options);
}

/** A secret whose value comes with the vote, when a draft is completed. */
export function later(options?: Bound): SecretHandle {
  return secretHandle({ value: 1n, late: true }, options);
}

/**
 * A secret that is drawn afresh for each `draft` or `evaluate`, from 1..q-1, and below 2^bits if
 * that is given. To learn its value, put the handle itself in the tree.
 */
export function nonce(options?: Bound): SecretHandle {
  return secretHandle({ value: 1n, isNonce: true }, options);
}

export function isNumber(node: Node): node is NumberNode {
  return node.kind === 'secret' || node.kind === 'visible';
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

function secretHandle(
  content: Pick<NumberNode, 'value' | 'late' | 'isNonce'>,
  options: Bound | undefined,
): SecretHandle {
  const given = refuseUnknown(options, ['bits']).bits;
  const bits = given === undefined ? undefined : requireBits(given, 'bits');
  return new Handle({ ...content, kind: 'secret', secret: true, bits, height: 0, bareFactors: 1 });
}

function pair(handle: Formula, right: Node, isQuotient: boolean): Formula {
  const left = requireNode(handle, 'A factor');
  const height = 1 + Math.max(left.height, right.height);
  const bareFactors = left.bareFactors + right.bareFactors;
  return new Handle({ kind: 'product', left, right, isQuotient, height, bareFactors });
}

function requireNode(handle: unknown, name: string): Node {
  const node = nodeOf(handle, name);
  if (!node) throw invalidInput(`${name} must be visible(x), secret(x) or a formula of those.`);
  return node;
}
