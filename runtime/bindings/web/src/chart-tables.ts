/**
 * What a chart holds. A place in it is given three ways: `timeUs` is microseconds from the start of measure 000,
 * `count` is musical position, 9600 to a 4/4 measure, and `position` is where to draw it, in scrolled beats.
 * A file is an index into `Pack.files`, or null if it is missing.
 */
import type { ChartBasics } from "./summary.js";
import type { Pointer } from "./wasm/exports.js";
import { ENUMS, STRUCTS } from "./wasm/layouts.js";
import type { Runtime } from "./wasm/runtime.js";
import { enumName, fileOrNull } from "./wasm/values.js";

/** "ln" is judged once, "cn" also at its release, and "hcn" moves the gauge while it is held. */
export type LongMode = "player-chooses" | "ln" | "cn" | "hcn";

export interface Lane {
  /** Where its visible notes are. */
  readonly channel: number;
  readonly isScratch: boolean;
}

export interface ChartInfo extends ChartBasics {
  /** What each #RANDOM or #SWITCH drew. Pass them to `Pack.loadChart()` to get the same chart again. */
  readonly draws: readonly number[];
  readonly lanes: readonly Lane[];
  /** The gauge gained by a perfect play. */
  readonly total: number;
  /** The judge's width, where 100 is normal; 0 if `rank` holds. */
  readonly judgePercent: number;
  /** The judge's width: 0 very hard to 4 very easy. */
  readonly rank: number;
  /** #VOLWAV as a factor. */
  readonly volume: number;
  /** One 4/4 measure after the closing bar, when the song has ended. */
  readonly endUs: number;
  readonly longMode: LongMode;
  /** How the chart writes ids: 36, 62, or 10 for bmson. */
  readonly idBase: number;
  readonly stageImage: number | null;
  readonly bannerImage: number | null;
  readonly backImage: number | null;
  readonly previewSound: number | null;
  readonly headerCount: number;
  readonly barCount: number;
  readonly timingCount: number;
  readonly objectCount: number;
  /** One more than the highest id that is declared, like the next. */
  readonly soundSlotCount: number;
  readonly imageSlotCount: number;
}

export interface Header {
  /** In upper case, without "#". */
  readonly key: string;
  readonly value: string;
}

export interface Bar {
  readonly timeUs: number;
  readonly count: number;
  /** In counts. */
  readonly length: number;
  /** Its length in 4/4 measures. */
  readonly scale: number;
}

/** A tempo change, a stop or a scroll change. */
export interface Timing {
  /** When the stop begins, if there is one. */
  readonly timeUs: number;
  readonly stopUs: number;
  readonly count: number;
  readonly position: number;
  readonly bpm: number;
  readonly scroll: number;
}

/** Each end equals its start, except on a long note. */
export interface ChartObject {
  readonly kind: "note" | "long" | "mine" | "invisible" | "bgm" | "bar" | "image" | "other";
  readonly timeUs: number;
  readonly endUs: number;
  readonly count: number;
  readonly endCount: number;
  readonly position: number;
  readonly endPosition: number;
  /** A sound slot, an image slot, or a bar's index. */
  readonly id: number;
  /** The sound slot of a long note's release, or 0. */
  readonly endId: number;
  /** A mine's damage in percent of a full gauge, or an opacity or volume from 1 to 255. */
  readonly value: number;
  /** Its two characters as a number in base 36: `parseInt("16", 36)`. */
  readonly channel: number;
  /** An index into the info's `lanes`, or -1. */
  readonly lane: number;
  readonly longMode: LongMode;
  /** bmson: the next sound that this note also plays. */
  readonly layered: ChartObject | null;
}

export interface SoundSlot {
  readonly file: number | null;
  /** bmson: where in the file the slice starts. */
  readonly startUs: number;
  /** bmson: how long it is, or 0 to play to the end. */
  readonly lengthUs: number;
  /** #EXWAV, in hundredths of a decibel, like `pan`. */
  readonly volume: number;
  readonly pan: number;
  /** #EXWAV: the rate to play it at, or 0 for its own. */
  readonly sampleRate: number;
}

export interface ImageSlot {
  /** An image or a video. */
  readonly file: number | null;
  /** #BGA: the part of the image to draw, and where in a square of 256. */
  readonly crop: {
    readonly x: number;
    readonly y: number;
    readonly width: number;
    readonly height: number;
    readonly drawX: number;
    readonly drawY: number;
  } | null;
  /** #EXBMP: the transparent colour, as 0xAARRGGBB. */
  readonly colorKey: number | null;
}

/** @internal */
export function copyChartInfo(runtime: Runtime, pointer: Pointer): ChartInfo {
  const { drawCount, laneCount, laneChannels, scratchLanes, ...info } = runtime.read(STRUCTS.chartInfo, pointer);
  const { buffer } = runtime.view;
  return {
    ...info,
    draws: Array.from(new Uint32Array(buffer, info.draws, drawCount)),
    lanes: Array.from(new Uint16Array(buffer, laneChannels, laneCount), (channel, lane) => ({
      channel,
      isScratch: ((BigInt(scratchLanes) >> BigInt(lane)) & 1n) === 1n,
    })),
    longMode: enumName(ENUMS.long, info.longMode),
    stageImage: fileOrNull(info.stageImage),
    bannerImage: fileOrNull(info.bannerImage),
    backImage: fileOrNull(info.backImage),
    previewSound: fileOrNull(info.previewSound),
  };
}

/** @internal */
export function copyObject(runtime: Runtime, pointer: Pointer): ChartObject {
  // From the last layer to the first, without recursion: a chart may layer any number of sounds.
  const own = runtime.read(STRUCTS.object, pointer);
  const layers: (typeof own)[] = [];
  for (let next = own.layered; next; next = layers.at(-1)?.layered ?? 0) {
    layers.push(runtime.read(STRUCTS.object, next));
  }
  const link = (layered: ChartObject | null, object: typeof own): ChartObject => ({
    ...object,
    kind: enumName(ENUMS.object, object.kind),
    longMode: enumName(ENUMS.long, object.longMode),
    layered,
  });
  return link(layers.reduceRight(link, null), own);
}

/** @internal */
export function copySoundSlot(runtime: Runtime, pointer: Pointer): SoundSlot {
  const slot = runtime.read(STRUCTS.soundSlot, pointer);
  return { ...slot, file: fileOrNull(slot.file) };
}

/** @internal */
export function copyImageSlot(runtime: Runtime, pointer: Pointer): ImageSlot {
  const slot = runtime.read(STRUCTS.imageSlot, pointer);
  const { cropX: x, cropY: y, cropWidth: width, cropHeight: height, drawX, drawY } = slot;
  return {
    file: fileOrNull(slot.file),
    crop: slot.cropped ? { x, y, width, height, drawX, drawY } : null,
    colorKey: slot.keyed ? slot.colorKey : null,
  };
}
