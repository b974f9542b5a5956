import { invalidInput } from '../core/errors.js';
import type { Evaluated } from '../core/types.js';
import { type Node, nodeOf } from './formula.js';

/** No ballot is nested so deeply, but a tree that contains itself is. */
const MAX_DEPTH = 64;
/** An array or a formula that uses another twice doubles in size, so a few lines can name endless work. */
const MAX_PARTS = 4_000_000;

/** A tree's formulas, from left to right. A formula's place is its index here. */
export interface Leaves {
  readonly nodes: readonly Node[];
  /** Where a formula stands, as in `tree.codes[2]`. It searches the tree, so it is for errors only. */
  pathOf(place: number): string;
}

/** A copy of a tree, with each formula's place instead of the formula. */
type Layout = number | Layout[] | Map<string, Layout>;

/**
 * A tree's formulas, and a way to put a value in the place of each. It reads the tree at once, so
 * that the caller may reuse its arrays and objects.
 */
export function readTree<T>(tree: T): {
  leaves: Leaves;
  rebuild(values: readonly bigint[]): Evaluated<T>;
} {
  countEntries(tree, 0, 0);
  const nodes: Node[] = [];
  const layout = read(tree, 'tree', nodes);
  return {
    leaves: { nodes, pathOf: (place) => `tree${pathTo(place, layout)}` },
    rebuild: (values) => fill(layout, values) as Evaluated<T>,
  };
}

export function requireWithinLimit(parts: number): void {
  if (parts > MAX_PARTS) {
    throw invalidInput(`The tree has more than ${MAX_PARTS} parts once it is written out.`);
  }
}

/** Adds the entries of all arrays and objects, at each use, to a count. It copies none of them. */
function countEntries(part: unknown, depth: number, before: number): number {
  if (depth > MAX_DEPTH) {
    throw invalidInput(`The tree contains itself, or is over ${MAX_DEPTH} levels deep.`);
  }
  if (!Array.isArray(part) && !isPlainObject(part)) return before;
  const entries: unknown[] = Array.isArray(part) ? part : Object.values(part);
  let count = before + entries.length;
  requireWithinLimit(count);
  for (const entry of entries) count = countEntries(entry, depth + 1, count);
  return count;
}

function read(part: unknown, path: string, nodes: Node[]): Layout {
  const node = nodeOf(part, path);
  if (node) return nodes.push(node) - 1;
  if (Array.isArray(part)) return Array.from(part, (item, i) => read(item, `${path}[${i}]`, nodes));
  if (!isPlainObject(part)) {
    throw invalidInput(
      `${path} must be visible(x), secret(x), a formula, or an array or plain object of those.`,
    );
  }
  return new Map(
    Object.entries(part).map(([key, field]) => [key, read(field, `${path}.${key}`, nodes)]),
  );
}

function fill(layout: Layout, values: readonly bigint[]): unknown {
  if (typeof layout === 'number') return values[layout];
  if (Array.isArray(layout)) return layout.map((item) => fill(item, values));
  return Object.fromEntries(Array.from(layout, ([key, field]) => [key, fill(field, values)]));
}

function pathTo(place: number, layout: Layout): string | undefined {
  if (typeof layout === 'number') return layout === place ? '' : undefined;
  for (const [key, entry] of layout.entries()) {
    const rest = pathTo(place, entry);
    if (rest !== undefined) return typeof key === 'number' ? `[${key}]${rest}` : `.${key}${rest}`;
  }
  return undefined;
}

/** It does not compare with `Object.prototype`, which would miss an object from another frame. */
function isPlainObject(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
