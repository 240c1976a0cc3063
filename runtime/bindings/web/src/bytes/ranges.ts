/** Bytes of a pack, from `start` up to but without `end`. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

/** The index of the first range that ends after `offset`. Here and below, ranges are sorted and do not overlap. */
export function firstEndingAfter(ranges: readonly ByteRange[], offset: number): number {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ranges[middle]?.end ?? Infinity) > offset) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

export function overlapping<Range extends ByteRange>(ranges: readonly Range[], wanted: ByteRange): Range[] {
  const reached = ranges.slice(firstEndingAfter(ranges, wanted.start), firstEndingAfter(ranges, wanted.end) + 1);
  return reached.filter((range) => range.start < wanted.end);
}

/** The parts of `wanted` that none of `ranges` covers. */
export function gapsIn(ranges: readonly ByteRange[], wanted: ByteRange): ByteRange[] {
  const gaps: ByteRange[] = [];
  let start = wanted.start;
  for (const range of overlapping(ranges, wanted)) {
    if (range.start > start) {
      gaps.push({ start, end: range.start });
    }
    start = range.end;
  }
  if (start < wanted.end) {
    gaps.push({ start, end: wanted.end });
  }
  return gaps;
}

/** Adds a range, as one with those that it touches. */
export function addRange(ranges: ByteRange[], added: ByteRange): void {
  const reach = { start: added.start - 1, end: added.end + 1 };
  const touched = overlapping(ranges, reach);
  const start = Math.min(added.start, touched.at(0)?.start ?? Infinity);
  const end = Math.max(added.end, touched.at(-1)?.end ?? 0);
  ranges.splice(firstEndingAfter(ranges, reach.start), touched.length, { start, end });
}

/** Closes the smallest gaps until at most `count` ranges are left, or the next would pass `spareBytes` in all. */
export function joinRanges(ranges: readonly ByteRange[], count: number, spareBytes: number): ByteRange[] {
  const [first, last] = [ranges.at(0), ranges.at(-1)];
  if (!first || !last) {
    return [];
  }
  const whole = { start: first.start, end: last.end };
  const gaps = gapsIn(ranges, whole).sort((a, b) => b.end - b.start - (a.end - a.start));
  for (let smallest = gaps.at(-1); smallest && gaps.length >= count; smallest = gaps.at(-1)) {
    spareBytes -= smallest.end - smallest.start;
    if (spareBytes < 0) {
      break;
    }
    gaps.pop();
  }
  gaps.sort((a, b) => a.start - b.start);
  return gapsIn(gaps, whole);
}
