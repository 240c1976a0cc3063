import { PackError, reasonOf } from "../error.js";
import type { ByteRange } from "./ranges.js";
import { type Extent, extentAt } from "./sparse-bytes.js";

/** Where a pack's bytes come from. */
export interface ByteSource {
  /** Certain only after the first read. Where a server does not tell, it stays larger than any pack. */
  readonly size: number;
  /** If so, a read costs only its bytes, and nothing is saved by joining two. */
  readonly isInMemory: boolean;
  /** Gives `take` as much of the range as lies within `size`, piece by piece. Each piece has a buffer of its own. */
  read(range: ByteRange, take: (extent: Extent) => void, signal: AbortSignal): Promise<void>;
}

/** Large enough to be cheap, and small enough not to hold up a frame. */
const PIECE_SIZE = 1 << 20;

/** A pack that is on this device: a file, or bytes. */
export class LocalSource implements ByteSource {
  readonly size: number;
  readonly isInMemory: boolean;
  readonly #contents: Blob | Uint8Array;

  constructor(contents: Blob | Uint8Array) {
    this.size = contents instanceof Blob ? contents.size : contents.length;
    this.isInMemory = !(contents instanceof Blob);
    this.#contents = contents;
  }

  async read(range: ByteRange, take: (extent: Extent) => void, signal: AbortSignal): Promise<void> {
    const end = Math.min(range.end, this.size);
    for (let start = range.start; start < end; start += PIECE_SIZE) {
      const bytes = await this.#copy(start, Math.min(start + PIECE_SIZE, end));
      signal.throwIfAborted();
      take(extentAt(start, bytes));
    }
  }

  async #copy(start: number, end: number): Promise<Uint8Array> {
    const contents = this.#contents;
    try {
      if (contents instanceof Blob) {
        return new Uint8Array(await contents.slice(start, end).arrayBuffer());
      }
      return new Uint8Array(new Uint8Array(contents.buffer, contents.byteOffset + start, end - start));
    } catch (error) {
      throw new PackError("io", `cannot read the pack: ${reasonOf(error)}`);
    }
  }
}
