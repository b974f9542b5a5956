// What a caller holds is an empty, frozen handle. Its content lives in a map of this module, so
// that no log or JSON of a handle shows a value.

import { invalidInput, requireBigInt, requireBits } from '../core/errors.js';
import { refuseUnknown } from '../core/names.js';
import type { Formula, SecretHandle } from '../core/types.js';

export type Node = NumberNode | Power | Product;
export type NumberNode = VisibleNode | SecretNode;

interface Sized {
  /** The number of nodes, with a shared one counted at each use. */
  readonly size: number;
}

interface VisibleNode extends Sized {
  readonly kind: 'visible';
  readonly value: bigint;
}

/** Two secrets are the same only if their nodes are. Their values are never compared. */
export interface SecretNode extends Sized {
  readonly kind: 'secret';
  readonly value: bigint;
  readonly bits?: number | undefined;
}

interface Power extends Sized {
  readonly kind: 'power';
  readonly base: Node;
  readonly exponent: SecretNode;
}

interface Product extends Sized {
  readonly kind: 'product';
  readonly left: Node;
  readonly right: Node;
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

  pow(given: SecretHandle | bigint): Formula {
    const base = requireNode(this, 'A base');
    const exponent = nodeOf(typeof given === 'bigint' ? secret(given) : given, 'An exponent');
    if (exponent?.kind !== 'secret') {
      throw invalidInput('An exponent must be secret(y) or a bigint. It is always hidden.');
    }
    return new Handle({ kind: 'power', base, exponent, size: 1 + base.size });
  }

  times(factor: Formula): Formula {
    const [left, right] = [requireNode(this, 'A factor'), requireNode(factor, 'A factor')];
    return new Handle({ kind: 'product', left, right, size: 1 + left.size + right.size });
  }
}

/** A base or factor that the servers may see. */
export function visible(value: bigint): Formula {
  return new Handle({ kind: 'visible', value: requireBigInt(value, 'A visible value'), size: 1 });
}

/**
 * A base, factor or exponent that no server may learn. `bits` is a public bound on its length as an
 * exponent, by default the call's `exponentBits`.
 *
 * The servers see which handle stands where. Never choose a handle, or `bits`, by a secret.
 */
export function secret(value: bigint, options?: { bits?: number | undefined }): SecretHandle {
  const { bits } = refuseUnknown(options, ['bits']);
  return new Handle({
    kind: 'secret',
    value: requireBigInt(value, 'A secret value'),
    bits: bits === undefined ? undefined : requireBits(bits, 'bits'),
    size: 1,
  });
}

/** A handle's content. Refuses what only looks like a handle, and gives nothing for anything else. */
export function nodeOf(handle: unknown, name: string): Node | undefined {
  const node = nodes.get(handle as object);
  if (node || !KINDS.includes((handle as Partial<Formula> | null)?.kind)) return node;
  throw invalidInput(
    `${name} is not the formula itself that this copy of twinexp made. It may come from a second ` +
      "copy (import and require give two), or be a store's proxy of it, or a clone.",
  );
}

function requireNode(handle: unknown, name: string): Node {
  const node = nodeOf(handle, name);
  if (!node) throw invalidInput(`${name} must be visible(x), secret(x) or a formula of those.`);
  return node;
}
