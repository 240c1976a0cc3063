/** The C headers' structs, constants and enums, as wasm32 has them. tests/bindings/web holds each against the headers. */

/** A number stands for an array of that many bytes. */
export type FieldType = keyof typeof SIZES | number;

const SIZES = { bool: 1, i8: 1, u8: 1, u16: 2, i32: 4, u32: 4, f32: 4, i64: 8, u64: 8, f64: 8, pointer: 4, text: 4 };

type ValueOf<Type> = Type extends "bool"
  ? boolean
  : Type extends "text"
    ? string
    : Type extends number
      ? Uint8Array
      : number;
export type Values<Types> = { -readonly [Name in keyof Types]: ValueOf<Types[Name]> };

export interface Layout<Types = Record<string, FieldType>> {
  readonly size: number;
  readonly fields: readonly { name: keyof Types & string; type: FieldType; offset: number; size: number }[];
}

function roundUp(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}

/** Lays the fields out in order, each aligned to its size. */
function struct<const Types extends Record<string, FieldType>>(types: Types): Layout<Types> {
  let end = 0;
  let widest = 1;
  const fields = Object.entries(types).map(([name, type]) => {
    const size = typeof type === "number" ? type : SIZES[type];
    const alignment = typeof type === "number" ? 1 : size;
    const offset = roundUp(end, alignment);
    end = offset + size;
    widest = Math.max(widest, alignment);
    return { name, type, offset, size };
  });
  return { size: roundUp(end, widest), fields };
}

const NAMES = {
  name: "text",
  title: "text",
  subtitle: "text",
  artist: "text",
  subartist: "text",
  genre: "text",
  level: "text",
} as const;
const TEMPOS = { bpm: "f64", minBpm: "f64", maxBpm: "f64" } as const;

// prettier-ignore
export const STRUCTS = {
  error: struct({ result: "u32", message: 508, name: 256, offset: "u64", hint: "u32", reserved: 52 }),
  summary: struct({
    cover: "text", preview: "text", packSize: "u64", sourceSize: "u64", decodedSize: "u64", chartCount: "u32",
    fileCount: "u32", soundCount: "u32", imageCount: "u32", profile: "u32", layout: "u32", fingerprint: 16,
  }),
  chartSummary: struct({
    ...NAMES, ...TEMPOS, lengthUs: "i64", mode: "u32", difficulty: "u32", totalNotes: "u32", missingFiles: "u32",
    drawCount: "u32", md5: 16, sha256: 32, hasStatistics: "bool", hasLoudness: "bool", longNotes: "u32",
    scratchNotes: "u32", mines: "u32", mainBpm: "f64", density: "pointer", densityCount: "u32", peakDensity: "u32",
    previewStartUs: "i64", loudnessLufs: "f64",
  }),
  fileInfo: struct({
    name: "text", size: "u64", offset: "u64", decodedSize: "u64", frameCount: "u64", sampleRate: "u32",
    channels: "u32", width: "u32", height: "u32", kind: "u32", content: "u32", path: "pointer",
  }),
  chartOptions: struct({ structSize: "u32", draws: "pointer", drawCount: "u32", seed: "pointer", longMode: "u32" }),
  chartInfo: struct({
    ...NAMES, draws: "pointer", laneChannels: "pointer", scratchLanes: "u64", ...TEMPOS, total: "f64",
    judgePercent: "f64", volume: "f64", lengthUs: "i64", endUs: "i64", mode: "u32", longMode: "u32",
    difficulty: "u32", rank: "u32", totalNotes: "u32", idBase: "u32", stageImage: "u32", bannerImage: "u32",
    backImage: "u32", previewSound: "u32", drawCount: "u32", laneCount: "u32", headerCount: "u32", barCount: "u32",
    timingCount: "u32", objectCount: "u32", soundSlotCount: "u32", imageSlotCount: "u32",
  }),
  header: struct({ key: "text", value: "text" }),
  bar: struct({ timeUs: "i64", count: "f64", length: "f64", scale: "f64" }),
  timing: struct({ timeUs: "i64", stopUs: "i64", count: "f64", position: "f64", bpm: "f64", scroll: "f64" }),
  object: struct({
    timeUs: "i64", endUs: "i64", count: "f64", endCount: "f64", position: "f64", endPosition: "f64",
    layered: "pointer", id: "u32", endId: "u32", value: "f32", channel: "u16", lane: "i8", kind: "u8", longMode: "u8",
  }),
  soundSlot: struct({ startUs: "i64", lengthUs: "i64", file: "u32", volume: "i32", pan: "i32", sampleRate: "u32" }),
  imageSlot: struct({
    file: "u32", cropX: "i32", cropY: "i32", cropWidth: "i32", cropHeight: "i32", drawX: "i32", drawY: "i32",
    colorKey: "u32", cropped: "bool", keyed: "bool",
  }),
  cursorOptions: struct({ structSize: "u32", channels: "pointer", channelCount: "u32" }),
  loaderOptions: struct({
    structSize: "u32", memoryLimit: "u64", threads: "u32", flags: "u32", startUs: "i64", endUs: "i64",
    imageWindowUs: "i64",
  }),
  range: struct({ offset: "u64", size: "u64" }),
  mixerOptions: struct({ structSize: "u32", gain: "f64", sampleRate: "u32", format: "u32", flags: "u64", gainDb: "f64" }),
  triggerOptions: struct({ structSize: "u32", gain: "f64", pan: "f64", timeUs: "pointer", gainDb: "f64" }),
  ownSound: struct({
    structSize: "u32", samples: "pointer", frameCount: "u64", sampleRate: "u32", channels: "u32", gain: "f64",
    pan: "f64", fadeInUs: "i64", fadeOutUs: "i64", flags: "u64", gainDb: "f64",
  }),
};

/** Each is a macro or an enum's value, without its `BPK_`. */
export const BPK = {
  ERROR_NOT_YET: 12,
  NO_FILE: 0xffffffff,
  SAMPLES_S16: 0,
  SAMPLES_F32: 1,
  IMAGE_BLACK_TRANSPARENT: 1,
  LOADER_NO_THREADS: 1,
  LOADER_NO_IMAGES: 2,
  LOADER_NO_TRANSPARENT_LAYERS: 8,
  DRAW_MISS: 1,
  DRAW_NO_BACKGROUND: 2,
  MIXER_AUTOPLAY: 1,
  MIXER_NO_LIMIT: 8,
  MIXER_NO_DECLICK: 16,
  SOUND_LOOP: 1,
} as const;

/** The names that stand for each enum's values, from 0 on. */
export const ENUMS = {
  profile: ["compact", "instant"],
  layout: ["nested", "linear"],
  file: ["other", "chart", "sound", "image", "video"],
  long: ["player-chooses", "ln", "cn", "hcn"],
  object: ["note", "long", "mine", "invisible", "bgm", "bar", "image", "other"],
  layer: ["base", "layer-1", "layer-2", "miss"],
  finding: ["repair", "missing", "undecodable", "odd-file"],
  volume: ["all", "background", "keys"],
} as const;
