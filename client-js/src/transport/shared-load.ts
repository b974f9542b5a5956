import { throwIfAborted, unlessAborted } from '../core/abort.js';

interface Loading<T> {
  readonly value: Promise<T>;
  readonly controller: AbortController;
  callers: number;
}

/** A value that is loaded once, however many calls ask for it at a time. A failure is not kept. */
export class SharedLoad<T> {
  private known: { readonly value: T } | undefined;
  private loading: Loading<T> | undefined;

  /** An abort ends this caller's wait alone. The loading stops when its last caller has left. */
  async get(load: (signal: AbortSignal) => Promise<T>, signal: AbortSignal): Promise<T> {
    throwIfAborted(signal);
    if (this.known) return this.known.value;
    if (!this.loading) {
      const controller = new AbortController();
      this.loading = { value: load(controller.signal), controller, callers: 0 };
    }
    const { loading } = this;
    loading.callers++;
    try {
      this.known = { value: await unlessAborted(loading.value, signal) };
      return this.known.value;
    } finally {
      if (--loading.callers === 0) {
        this.loading = undefined;
        loading.controller.abort();
      }
    }
  }

  /** The value, if it is at hand. */
  peek(): T | undefined {
    return this.known?.value;
  }

  forget(): void {
    this.known = undefined;
  }
}
