/** The bytes of the pack that stands for a song. It holds few of the files' data, and has the rest made again. */
import type { ByteRange } from "../bytes/ranges.js";

/** That spares a song of Vorbis a second reading. */
const MAX_HELD_AT_FIRST = 64 << 20;

interface Piece {
  readonly start: number;
  readonly size: number;
  /** Whose data it is. Any other piece is always held. */
  readonly file: number | null;
  bytes: Uint8Array | undefined;
  /** A pack's worker keeps what it is sent, so the bytes go once all of them have been read. */
  unread: number;
}

export class StandIn {
  readonly #pieces: Piece[] = [];
  #held = 0;

  constructor(private readonly makeData: (file: number, size: number) => Uint8Array) {}

  get size(): number {
    const last = this.#pieces.at(-1);
    return last ? last.start + last.size : 0;
  }

  /** Adds a piece at the end, or replaces one. It copies the bytes. */
  put(start: number, bytes: Uint8Array, file: number | null): void {
    const size = bytes.length;
    const isHeld = file === null || this.#held + size <= MAX_HELD_AT_FIRST;
    this.#held += isHeld ? size : 0;
    this.#pieces[this.#indexAt(start)] = { start, size, file, bytes: isHeld ? bytes.slice() : undefined, unread: size };
  }

  read({ start, end }: ByteRange): Uint8Array {
    const out = new Uint8Array(end - start);
    for (let index = this.#indexAt(start), piece; (piece = this.#pieces[index]) && piece.start < end; index++) {
      if (!piece.bytes && piece.file !== null) {
        piece.bytes = this.makeData(piece.file, piece.size);
        piece.unread = piece.size;
      }
      const part = piece.bytes?.subarray(Math.max(start - piece.start, 0), end - piece.start) ?? [];
      out.set(part, Math.max(piece.start - start, 0));
      piece.unread -= part.length;
      if (piece.unread <= 0 && piece.file !== null) {
        piece.bytes = undefined;
      }
    }
    return out;
  }

  /** Of the first piece that ends after the offset. */
  #indexAt(offset: number): number {
    let low = 0;
    for (let high = this.#pieces.length; low < high;) {
      const middle = (low + high) >> 1;
      const piece = this.#pieces[middle];
      [low, high] = piece && piece.start + piece.size <= offset ? [middle + 1, high] : [low, middle];
    }
    return low;
  }
}
