/** In what order, and in how many requests, a loader fetches its bytes. */

export interface Stretch {
  readonly startUs: number;
  readonly endUs: number;
  /** To get down to this many requests, bytes that lie between those it needs are fetched too... */
  readonly requests: number;
  /** ...but no more than this share of the pack. */
  readonly spareShare: number;
}

/** What a song needs to start. */
const FIRST_STRETCH_US = 5_000_000;
/** A pack is in the order of first use, so what the middle of a song needs lies all over it. */
const MIDDLE_COST = { requests: 16, spareShare: 1 / 64 };

/**
 * Each stretch of play is twice as long as the one before, so the download keeps ahead with few requests. Where `endUs`
 * is `Infinity`, what lies before the start comes last.
 */
export function* stretchesOf(startUs: number, endUs: number, chartEndUs: number): Generator<Stretch, void, undefined> {
  let cost = startUs > 0 ? MIDDLE_COST : { requests: 2, spareShare: 1 / 8 };
  for (let lengthUs = FIRST_STRETCH_US; startUs + lengthUs < Math.min(endUs, chartEndUs); lengthUs *= 2) {
    yield { startUs, endUs: startUs + lengthUs, ...cost };
    cost = startUs > 0 ? MIDDLE_COST : { requests: 4, spareShare: 1 / 16 };
  }
  yield { startUs, endUs, ...cost };
  if (startUs > 0 && endUs === Infinity) {
    yield { startUs: 0, endUs, ...cost };
  }
}
