/** In what order, and in how many requests, a loader fetches its bytes. */
import type { LoaderOptions } from "./options.js";

export interface Stretch {
  readonly options: LoaderOptions;
  /** To get down to this many requests, bytes that lie between those it needs are fetched too... */
  readonly requests: number;
  /** ...but no more than this share of the pack. */
  readonly spareShare: number;
}

/** What a song needs to start. */
const FIRST_STRETCH_US = 5_000_000;

/** Each stretch of play is twice as long as the one before, so the download keeps ahead with few requests. */
export function* stretchesOf(options: LoaderOptions, chartEndUs: number): Generator<Stretch, void, undefined> {
  const startUs = Math.max(options.startUs ?? 0, 0);
  const hasEnd = Boolean(options.endUs) && options.endUs !== Infinity;
  const endUs = hasEnd ? (options.endUs ?? 0) : chartEndUs;
  let cost = { requests: 2, spareShare: 1 / 8 };
  for (let lengthUs = FIRST_STRETCH_US; startUs + lengthUs < endUs; lengthUs *= 2) {
    yield { options: { ...options, endUs: startUs + lengthUs }, ...cost };
    cost = { requests: 4, spareShare: 1 / 16 };
  }
  yield { options, ...cost };
  if (startUs > 0 && !hasEnd) {
    yield { options: { ...options, startUs: 0 }, ...cost };
  }
}
