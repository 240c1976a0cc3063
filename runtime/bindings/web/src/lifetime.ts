import { closedError } from "./error.js";

/** From opening something to closing it. What was opened from it is closed first, so no order of closing is wrong. */
export class Lifetime {
  readonly #what: string;
  readonly #release: () => void;
  readonly #parent: Lifetime | undefined;
  readonly #children = new Set<Lifetime>();
  readonly #aborter = new AbortController();

  constructor(what: string, parent: Lifetime | undefined, release: () => void) {
    this.#what = what;
    this.#release = release;
    this.#parent = parent;
    if (parent) {
      parent.check();
      parent.#children.add(this);
    }
  }

  /** Aborts at the end, with the error that `check()` throws. */
  get signal(): AbortSignal {
    return this.#aborter.signal;
  }

  get isOver(): boolean {
    return this.signal.aborted;
  }

  check(): void {
    this.signal.throwIfAborted();
  }

  end(): void {
    if (this.isOver) {
      return;
    }
    this.#aborter.abort(closedError(this.#what));
    for (const child of this.#children) {
      child.end();
    }
    if (this.#parent) {
      this.#parent.#children.delete(this);
    }
    this.#release();
  }
}
