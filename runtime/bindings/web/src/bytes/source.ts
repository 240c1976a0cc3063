import { PackError, reasonOf } from "../error.js";
import type { ByteRange } from "./ranges.js";
import { type Extent, extentAt } from "./sparse-bytes.js";

/** Where a pack's bytes come from. */
export interface ByteSource {
  /** Its URL or path, or "". */
  readonly name: string;
  /** Certain only after the first read. Where a server does not tell, it stays larger than any pack. */
  readonly size: number;
  /** If so, a read costs only its bytes, and nothing is saved by joining two. */
  readonly isInMemory: boolean;
  /** Whether the server has been seen to hold another pack now. */
  readonly hasChanged?: boolean;
  /** Whether the server calls its latest answer a web page, as some do any file whose ending they do not know. */
  readonly isWebPage?: boolean;
  /** Gives `take` as much of the range as lies within `size`, piece by piece. Each piece has a buffer of its own. */
  read(range: ByteRange, take: (extent: Extent) => void, signal: AbortSignal): Promise<void>;
}

/** Large enough to be cheap, and small enough not to hold up a frame. */
const PIECE_SIZE = 1 << 20;

/** A pack that is on this device: a file, or bytes. */
export class LocalSource implements ByteSource {
  /** `copy` gives these bytes in a buffer of their own. */
  constructor(
    readonly size: number,
    readonly isInMemory: boolean,
    private readonly copy: (start: number, end: number) => Uint8Array | Promise<Uint8Array>,
    readonly name = "",
  ) {}

  async read(range: ByteRange, take: (extent: Extent) => void, signal: AbortSignal): Promise<void> {
    const end = Math.min(range.end, this.size);
    for (let start = range.start; start < end; start += PIECE_SIZE) {
      const bytes = await this.#copy(start, Math.min(start + PIECE_SIZE, end));
      signal.throwIfAborted();
      take(extentAt(start, bytes));
    }
  }

  async #copy(start: number, end: number): Promise<Uint8Array> {
    try {
      return await this.copy(start, end);
    } catch (error) {
      throw error instanceof PackError
        ? error
        : new PackError("io", `cannot read the pack: ${reasonOf(error)}`, this.name);
    }
  }
}

export function blobSource(blob: Blob): ByteSource {
  return new LocalSource(
    blob.size,
    false,
    async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  );
}

export function memorySource({ buffer, byteOffset, length }: Uint8Array): ByteSource {
  // A view of its own fails if the buffer has been moved away meanwhile, where a slice would be empty.
  return new LocalSource(length, true, (start, end) => new Uint8Array(buffer, byteOffset + start, end - start).slice());
}
