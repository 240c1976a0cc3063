import { type ByteRange, firstEndingAfter, gapsIn, overlapping } from "./ranges.js";

export interface Extent extends ByteRange {
  readonly bytes: Uint8Array;
}

export function extentAt(start: number, bytes: Uint8Array): Extent {
  return { start, end: start + bytes.length, bytes };
}

/** The parts of a pack that have reached one thread. */
export class SparseBytes {
  readonly extents: Extent[] = [];

  /** Keeps the extent's bytes without copying them. Any that are here already give way, since they may be damaged. */
  add(extent: Extent): void {
    for (const held of overlapping(this.extents, extent)) {
      const from = Math.max(held.start, extent.start);
      held.bytes.set(extent.bytes.subarray(from - extent.start, held.end - extent.start), from - held.start);
    }
    for (const gap of this.gapsIn(extent)) {
      const bytes = extent.bytes.subarray(gap.start - extent.start, gap.end - extent.start);
      this.extents.splice(firstEndingAfter(this.extents, gap.start), 0, extentAt(gap.start, bytes));
    }
  }

  gapsIn(range: ByteRange): ByteRange[] {
    return gapsIn(this.extents, range);
  }

  /** Fills `out` with the bytes from `start` on, which must all be here. */
  copyTo(out: Uint8Array, start: number): void {
    const end = start + out.length;
    for (const extent of overlapping(this.extents, { start, end })) {
      const from = Math.max(start, extent.start);
      out.set(extent.bytes.subarray(from - extent.start, end - extent.start), from - start);
    }
  }
}
