/** What a caller chooses. */

/** A `File` or other `Blob`, bytes, or a URL. Bytes are not copied, so leave them as they are while the pack is open. */
export type PackSource = Blob | ArrayBuffer | ArrayBufferView | URL | string;

export interface OpenOptions {
  /** Gives up opening. Once the pack is open it has no effect. */
  readonly signal?: AbortSignal;
  /** For `fetch()`: headers, credentials and the like. */
  readonly request?: Omit<RequestInit, "signal">;
  /** Hears of the bytes that have come from the server. The pack's size is null while the server has not told it. */
  readonly onDownload?: (receivedBytes: number, packSize: number | null) => void;
}

export interface ChartOptions {
  /** One for each #RANDOM or #SWITCH line, in file order. A value out of range is clamped, and the last one repeats. */
  readonly draws?: readonly number[];
  /** Used if there are no draws, and gives the same ones on every platform. With neither, every draw is 1. */
  readonly seed?: number | bigint;
}

export interface LoaderOptions {
  /** Where play begins: what it needs from there on comes first, and the rest last. */
  readonly startUs?: number;
  /** Nothing is loaded but what play needs from `startUs` to here. */
  readonly endUs?: number;
  /** False loads only sounds. */
  readonly images?: boolean;
  /** Also keeps each image of the two upper layers with its black made transparent. */
  readonly transparentLayers?: boolean;
  /** Images are held only this far ahead of `Loader.setTime()`. */
  readonly imageWindowUs?: number;
  /** The bytes that the decoded sounds and images may take. */
  readonly memoryLimit?: number;
}

export interface MixerOptions {
  /** Plays the notes too. Without it the mixer plays the background track, and the notes that you trigger. */
  readonly autoplay?: boolean;
  /** Turns the mix down for as long as it would pass full scale, as most songs do. It delays the output by 1.5 ms. */
  readonly limit?: boolean;
  /** Fades over 5 ms where a slot is started again. */
  readonly declick?: boolean;
  /** On top of the chart's own volume. The default is 1. */
  readonly gain?: number;
  /** Where to start. A negative time gives a lead-in. */
  readonly startUs?: number;
  /** Starts held, until `setPaused(false)`. */
  readonly paused?: boolean;
}

export interface TriggerOptions {
  /** From 0 to 100. The default is 1. */
  readonly gain?: number;
  /** From -1, only the left side, to 1. */
  readonly pan?: number;
  /** The chart time to start at, if that is still to come. Up to 256 triggers may wait so, and a seek drops them. */
  readonly timeUs?: number;
}

export interface PlayOptions extends Omit<TriggerOptions, "timeUs"> {
  readonly loop?: boolean;
  /** At its start, each time round. */
  readonly fadeInUs?: number;
  readonly fadeOutUs?: number;
}
