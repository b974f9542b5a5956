import { invalidInput } from '../core/errors.js';
import type { Evaluated } from '../core/types.js';
import { type Node, nodeOf } from './formula.js';

/** No ballot is nested so deeply, but a tree that contains itself is. */
const MAX_DEPTH = 64;
/** A formula that uses another twice doubles in size, so a few lines can name endless work. */
const MAX_NODES = 4_000_000;

/** A formula, and where it stands in the tree. */
export interface Leaf {
  readonly node: Node;
  readonly path: string;
}

type Rebuild<T> = (values: readonly bigint[]) => T;

/**
 * A tree's formulas, and a way to put a value in the place of each. It reads the tree at once, so
 * that the caller may reuse its arrays and objects.
 */
export function readTree<T>(tree: T): { leaves: Leaf[]; rebuild: Rebuild<Evaluated<T>> } {
  const leaves: Leaf[] = [];
  let size = 0;

  function read(part: unknown, path: string, depth: number): Rebuild<unknown> {
    const node = nodeOf(part, path);
    size += node?.size ?? 1;
    if (size > MAX_NODES) {
      throw invalidInput(`The tree has more than ${MAX_NODES} parts once it is written out.`);
    }
    if (depth > MAX_DEPTH) {
      throw invalidInput(`The tree contains itself, or is over ${MAX_DEPTH} levels deep.`);
    }
    if (node) {
      const index = leaves.push({ node, path }) - 1;
      return (values) => values[index];
    }
    if (Array.isArray(part)) {
      const items = Array.from(part, (item, index) => read(item, `${path}[${index}]`, depth + 1));
      return (values) => items.map((item) => item(values));
    }
    if (!isPlainObject(part)) {
      throw invalidInput(
        `${path} must be visible(x), secret(x), a formula, or an array or plain object of those.`,
      );
    }
    const fields = Object.entries(part).map(
      ([key, field]) => [key, read(field, `${path}.${key}`, depth + 1)] as const,
    );
    return (values) => Object.fromEntries(fields.map(([key, field]) => [key, field(values)]));
  }

  return { leaves, rebuild: read(tree, 'tree', 0) as Rebuild<Evaluated<T>> };
}

/** It does not compare with `Object.prototype`, which would miss an object from another frame. */
function isPlainObject(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
