import type { Register } from '../arithmetic/contract.js';
import type { Steps } from '../core/steps.js';
import type { Workspace } from './workspace.js';

/**
 * A product ∏ factor^(2^position), in each lane. Every method of exponentiation here turns digits
 * into such factors. They are collected by position and raised at the end, by Horner's rule, so all
 * share their squarings, and yet a method needs only one table at a time, which stays in the cache.
 *
 * Cost: a multiplication for each factor but one, and as many squarings as the highest position.
 * Leaks the positions.
 */
export class Columns {
  private readonly space: Workspace;
  private readonly columns: (Register | undefined)[] = [];

  constructor(space: Workspace) {
    this.space = space;
  }

  include(factor: Register, position: number): void {
    const { space, columns } = this;
    while (columns.length <= position) columns.push(undefined);
    const column = columns[position];
    if (column !== undefined) space.lanes.multiply(column, column, factor);
    else {
      const fresh = space.take();
      space.lanes.copy(fresh, factor);
      columns[position] = fresh;
    }
  }

  /** Writes the product, and is then empty again. */
  *collapse(result: Register): Steps<void> {
    const { space, columns } = this;
    const top = columns.pop();
    if (top === undefined) return space.lanes.setOne(result);
    space.lanes.copy(result, top);
    space.giveBack(top);
    while (columns.length > 0) {
      const column = columns.pop();
      space.lanes.square(result, 1);
      if (column !== undefined) {
        space.lanes.multiply(result, result, column);
        space.giveBack(column);
      }
      if (space.isDue()) yield;
    }
  }
}
