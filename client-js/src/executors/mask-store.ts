import { unlessAborted } from '../core/abort.js';
import type { Mask } from '../protocols/masks.js';

/** Makes so many fresh masks, and gives them only once they are verified. */
export type MakeMasks = (count: number) => Promise<Mask[]>;

/** A client's masks. One enters only once it is verified, and leaves for good. */
export class MaskStore {
  private stored: Mask[] = [];
  private toppingUp: Promise<void> | undefined;

  get size(): number {
    return this.stored.length;
  }

  /** One at a time, so that each counts what the last one made. */
  async topUp(count: number, make: MakeMasks, signal: AbortSignal | undefined): Promise<void> {
    while (this.toppingUp) await unlessAborted(this.toppingUp, signal);
    if (count <= this.size) return;
    // The store is read after the wait: a copy from before it would bring used masks back.
    const added = make(count - this.size).then((made) => {
      this.stored = this.stored.concat(made);
    });
    const release = () => {
      this.toppingUp = undefined;
    };
    this.toppingUp = added.then(release, release);
    await added;
  }

  /**
   * Masks for one call. They leave the store in the step that reads them, before any wait, so that
   * no other call can get them. They do not return if the call fails: a server may have seen w.
   */
  async take(count: number, make: MakeMasks): Promise<Mask[]> {
    const taken = this.stored.splice(0, count);
    return taken.length < count ? taken.concat(await make(count - taken.length)) : taken;
  }
}
