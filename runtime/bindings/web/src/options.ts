/** What a caller chooses. An option that a call does not have, or one of the wrong type, is an error. */
import type { Layer } from "./chart.js";
import type { LongMode } from "./chart-tables.js";
import type { Finding } from "./song/input.js";

/**
 * A `File` or other `Blob`, bytes, a URL, or in Node a path. Bytes are not copied and a file is read as it is needed, so
 * leave them as they are while the pack is open. Any but a URL may hold a zip, and a path may name a folder or a chart file.
 */
export type PackSource = Blob | ArrayBuffer | ArrayBufferView | URL | string;

export interface OpenOptions {
  /** Gives up opening. Once the pack is open it has no effect. */
  readonly signal?: AbortSignal;
  /** For `fetch()`: headers, credentials and the like. `cache` is "no-cache" unless you set it. */
  readonly request?: Omit<RequestInit, "signal">;
  /** Hears of the bytes that have come from the server. The pack's size is null while the server has not told it. */
  readonly onDownload?: (receivedBytes: number, packSize: number | null) => void;
  /** Hears why a download is held up: its server is slow, or has failed and will be asked again. */
  readonly onDelay?: (reason: string) => void;
  /** Of a song that is not packed: its charts' and names', such as "shift_jis". By default it is detected. */
  readonly encoding?: string;
  /** Of a song that is not packed: hears what is wrong with its files, before the call resolves. */
  readonly onFinding?: (finding: Finding) => void;
}

/** With neither `draws` nor a `seed`, each load draws afresh. `draws: [1]` gives the chart that the summary describes. */
export interface ChartOptions {
  /** One for each #RANDOM or #SWITCH line, in file order. A value out of range is clamped, and the last one repeats. */
  readonly draws?: readonly number[];
  /** A whole number. It is used if there are no draws, and gives the same ones on every platform. */
  readonly seed?: number | bigint;
  /**
   * The player's choice, for the long notes whose mode the chart leaves open. They and the info then have that mode, and
   * `totalNotes` and the default `total` follow it. Without a choice they count as "ln".
   */
  readonly longMode?: LongMode;
}

export interface LoaderOptions {
  /** Where play begins: what it needs from there on comes first, and the rest last. */
  readonly startUs?: number;
  /** Nothing is loaded but what play needs from `startUs` to here. */
  readonly endUs?: number;
  /** False loads only sounds. */
  readonly images?: boolean;
  /**
   * Each image of the two upper layers has a second copy, with its black transparent. False saves that memory:
   * `Loader.drawAnimation()` does not need the copies.
   */
  readonly transparentLayers?: boolean;
  /** Images are held only this far ahead of `Loader.setTime()`. */
  readonly imageWindowUs?: number;
  /**
   * The bytes that the decoded sounds and images may take: 512 MiB by default, or `Infinity` for no limit. Sounds come
   * first, and `Loader.imagesLeftOut` counts the images that do not fit.
   */
  readonly memoryLimit?: number;
}

export interface DrawOptions {
  /** The player has just missed: draws the miss image in place of the other layers, if there is one. */
  readonly missed?: boolean;
  /** False leaves transparent what no layer covers, to go over a video or a picture of your own. Else that is black. */
  readonly background?: boolean;
  /** Draws only these, so that a video can go between two layers. */
  readonly layers?: readonly Layer[];
}

export interface MixerOptions {
  /** Plays the notes too. Without it the mixer plays the background track, and the notes that you trigger. */
  readonly autoplay?: boolean;
  /** A limiter keeps the mix within full scale without pumping, and delays it by 1.5 ms. False does without it. */
  readonly limit?: boolean;
  /** A slot that is started again fades over 5 ms. False cuts it, as other players do. */
  readonly declick?: boolean;
  /** From 0 to 100, on top of the chart's own volume. The default is 0.5, since real songs pass full scale at 1. */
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
