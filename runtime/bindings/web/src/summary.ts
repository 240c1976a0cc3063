/** What a song list shows, and a pack's table of files. Times are in microseconds, and sizes in bytes. */
import type { Pointer } from "./wasm/exports.js";
import { ENUMS, STRUCTS } from "./wasm/layouts.js";
import type { Runtime } from "./wasm/runtime.js";
import { enumName } from "./wasm/values.js";

/** What both a chart and its summary tell. */
export interface ChartBasics {
  /** Its path in the song, for `Pack.loadChart()`. */
  readonly name: string;
  readonly title: string;
  readonly subtitle: string;
  readonly artist: string;
  readonly subartist: string;
  readonly genre: string;
  /** Not always a number. */
  readonly level: string;
  readonly bpm: number;
  readonly minBpm: number;
  readonly maxBpm: number;
  /** To the closing bar. */
  readonly lengthUs: number;
  /** The number in the mode's name: 5, 7, 9, 10, 14, 24 or 48. */
  readonly mode: number;
  /** 1 beginner to 5 insane, or 0. */
  readonly difficulty: number;
  readonly totalNotes: number;
}

export interface ChartStatistics {
  /** As in `totalNotes`, a long note whose release is judged counts twice. */
  readonly longNotes: number;
  readonly scratchNotes: number;
  readonly mines: number;
  /** The tempo with the most notes. */
  readonly mainBpm: number;
  /** The notes that start or are held in each second, up to 255. */
  readonly density: Uint8Array;
  readonly peakDensity: number;
  /** A bar line where the song is at its busiest. */
  readonly previewStartUs: number;
}

/** A chart as it is when every #RANDOM draws 1. */
export interface ChartSummary extends ChartBasics {
  readonly missingFiles: number;
  /** 0 unless it has #RANDOM or #SWITCH. */
  readonly drawCount: number;
  /** In hexadecimal, like the next. */
  readonly md5: string;
  readonly sha256: string;
  /** Null in a pack that version 1.0 wrote or added to. */
  readonly statistics: ChartStatistics | null;
  /** On autoplay at a gain of 1, if the pack was made with `--loudness`. */
  readonly loudnessLufs: number | null;
}

export interface Summary {
  /** The name of the song's picture, or "". */
  readonly cover: string;
  /** The name of its preview sound, or "". */
  readonly preview: string;
  /** 0 if the song is not packed. `readSummary()` then has no `decodedSize` either, and counts files by their names. */
  readonly packSize: number;
  /** Of the files that were packed. */
  readonly sourceSize: number;
  /** Of all sounds as 16-bit frames and all images as RGBA8. */
  readonly decodedSize: number;
  readonly fileCount: number;
  readonly soundCount: number;
  readonly imageCount: number;
  readonly profile: "compact" | "instant";
  readonly layout: "nested" | "linear";
  /** Of the files' names and contents, and of the packing options. In hexadecimal. */
  readonly fingerprint: string;
  /** In the byte order of their names. */
  readonly charts: readonly ChartSummary[];
}

export interface FileInfo {
  /** Its index in `Pack.files`. */
  readonly id: number;
  /** Its path in the song. */
  readonly name: string;
  readonly kind: "other" | "chart" | "sound" | "image" | "video";
  /** Of the original file. */
  readonly size: number;
  /** Where the original lies in the pack as it is, as a video always does; else 0, and so if the song is not packed. */
  readonly offset: number;
  /** Of a sound as 16-bit frames, or an image as RGBA8; else 0. */
  readonly decodedSize: number;
  readonly frameCount: number;
  readonly sampleRate: number;
  readonly channels: number;
  readonly width: number;
  readonly height: number;
  /** Equal files are stored once and share this id, which suits a cache key. */
  readonly content: number;
}

function hexadecimal(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function readChartSummary(runtime: Runtime, pointer: Pointer): ChartSummary {
  const { md5, sha256, hasStatistics, hasLoudness, loudnessLufs, density, densityCount, ...numbers } = runtime.read(
    STRUCTS.chartSummary,
    pointer,
  );
  const { longNotes, scratchNotes, mines, mainBpm, peakDensity, previewStartUs, ...basics } = numbers;
  const graph = runtime.bytesAt(density, densityCount).slice();
  const statistics = { longNotes, scratchNotes, mines, mainBpm, density: graph, peakDensity, previewStartUs };
  return {
    ...basics,
    md5: hexadecimal(md5),
    sha256: hexadecimal(sha256),
    statistics: hasStatistics ? statistics : null,
    loudnessLufs: hasLoudness ? loudnessLufs : null,
  };
}

/** @internal */
export function copySummary(runtime: Runtime, pointer: Pointer): Summary {
  const { chartCount, ...summary } = runtime.read(STRUCTS.summary, pointer);
  return {
    ...summary,
    profile: enumName(ENUMS.profile, summary.profile),
    layout: enumName(ENUMS.layout, summary.layout),
    fingerprint: hexadecimal(summary.fingerprint),
    charts: Array.from({ length: chartCount }, (_, index) =>
      readChartSummary(runtime, runtime.c.bpk_summary_chart(pointer, index)),
    ),
  };
}

/** @internal */
export function copyFileInfo(runtime: Runtime, pack: Pointer, id: number): FileInfo {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- WebAssembly has no disk for a path to be on.
  const { path, ...info } = runtime.read(STRUCTS.fileInfo, runtime.c.bpk_file_get_info(pack, id));
  return { id, ...info, kind: enumName(ENUMS.file, info.kind) };
}
