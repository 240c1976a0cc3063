/// <reference lib="dom" preserve="true" />
/** bmspack's runtime for browsers and Node. Times are in microseconds. */
export type { Frame } from "./animation.js";
export { Chart, type Layer, type ShownImage } from "./chart.js";
export type {
  Bar,
  ChartInfo,
  ChartObject,
  Header,
  ImageSlot,
  Lane,
  LongMode,
  SoundSlot,
  Timing,
} from "./chart-tables.js";
export { Cursor } from "./cursor.js";
export { type ErrorCode, PackError } from "./error.js";
export { Loader } from "./loader.js";
export type { MixerControls, PlayingSound, Volume } from "./mixer/controls.js";
export { type AudioMixerOptions, Mixer } from "./mixer/mixer.js";
export { OfflineMixer, type OfflineMixerOptions } from "./mixer/offline-mixer.js";
export type * from "./options.js";
export { Pack, type Picture, readSummary, type Sound } from "./pack.js";
export type { Finding, Folder } from "./song/input.js";
export type { ChartStatistics, ChartSummary, FileInfo, Summary } from "./summary.js";
/** @internal */
export { usePlatform } from "./platform/platform.js";
