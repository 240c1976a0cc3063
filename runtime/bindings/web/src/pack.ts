import { WEB_PAGE } from "./bytes/http-source.js";
import type { ByteSource } from "./bytes/source.js";
import { Chart } from "./chart.js";
import {
  BOOLEAN,
  checked,
  checkedOptions,
  FUNCTION,
  having,
  listOf,
  OBJECT,
  oneOf,
  type Rule,
  type Rules,
  TEXT,
  WHOLE_NUMBER,
} from "./checks.js";
import { Decoder } from "./decoder/decoder.js";
import { closedError, PackError } from "./error.js";
import { Lifetime } from "./lifetime.js";
import { runtimeModule } from "./module.js";
import type { ChartOptions, OpenOptions, PackSource } from "./options.js";
import { asPackOrSong, type Folder, type SongInput } from "./song/input.js";
import { OpenSong, readSongSummary } from "./song/song.js";
import { copyFileInfo, copySummary, type FileInfo, type Summary } from "./summary.js";
import { sourceOf, TableReader } from "./table-reader.js";
import { ENUMS } from "./wasm/layouts.js";
import { NativePack } from "./wasm/native-pack.js";
import { Runtime } from "./wasm/runtime.js";

/** Interleaved frames, in the sound's own rate and channel count. */
export interface Sound<Samples = Int16Array<ArrayBuffer>> {
  readonly samples: Samples;
  readonly sampleRate: number;
  readonly channels: number;
}

/** RGBA8 with the top row first and alpha not premultiplied, as `new ImageData(pixels, width, height)` takes it. */
export interface Picture {
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
}

/** A pack starts with its summary, its charts and its cover. These sizes nearly always hold the first, and the two first. */
const SUMMARY_READ_SIZE = 8 << 10;
const PACK_READ_SIZE = 64 << 10;

const NEVER = new AbortController().signal;

const OPEN_RULES: Rules<OpenOptions> = {
  signal: having("aborted", "an AbortSignal"),
  request: OBJECT,
  onDownload: FUNCTION,
  onDelay: FUNCTION,
  encoding: TEXT,
  onFinding: FUNCTION,
};
const CHART_RULES: Rules<ChartOptions> = {
  draws: listOf(WHOLE_NUMBER),
  seed: {
    wanted: "a whole number: leave it out for fresh draws",
    holds: (value) => typeof value === "bigint" || Number.isInteger(value),
  },
  longMode: oneOf(ENUMS.long),
};
const FILE: Rule = { wanted: "a name or an id", holds: (value) => TEXT.holds(value) || WHOLE_NUMBER.holds(value) };

/** Reads the first `size` bytes, and whatever else `open` turns out to need. */
async function openWith<Opened>(
  bytes: ByteSource,
  options: OpenOptions,
  size: number,
  open: (reader: TableReader) => Opened,
): Promise<[Opened, TableReader]> {
  const reader = new TableReader(bytes, new Runtime(await runtimeModule()), options.signal ?? NEVER);
  try {
    await reader.readStart(size);
    return [await reader.supplying(() => open(reader)), reader];
  } catch (error) {
    if (!(error instanceof PackError) || error.file) {
      throw error;
    }
    const isWebPage = error.code === "not-a-pack" && bytes.isWebPage;
    throw new PackError(error.code, isWebPage ? WEB_PAGE : error.reason, bytes.name);
  }
}

async function readPackSummary(source: PackSource, options: OpenOptions): Promise<Summary> {
  const bytes = await sourceOf(source, options, true);
  const [summary, { runtime }] = await openWith(bytes, options, SUMMARY_READ_SIZE, ({ runtime, source: { size } }) =>
    runtime.open((handle, error) => runtime.c.bpkw_summary_open(BigInt(size), handle, error)),
  );
  return copySummary(runtime, summary);
}

/** What a song list shows. It reads only a pack's start, or another song's charts, and leaves nothing to close. */
export async function readSummary(source: PackSource | Folder, options: OpenOptions = {}): Promise<Summary> {
  const chosen = checkedOptions("readSummary()", options, OPEN_RULES);
  return asPackOrSong(
    source,
    chosen.signal,
    (pack) => readPackSummary(pack, chosen),
    (song) => readSongSummary(song, chosen),
  );
}

/** An open pack. Its calls take a file by its exact name or by its id, and decode it in a worker. */
export class Pack {
  readonly summary: Summary;
  /** In the byte order of their names. */
  readonly files: readonly FileInfo[];
  /** @internal */
  readonly native: NativePack;
  /** @internal */
  readonly [Symbol.toStringTag] = "Pack";
  /** @internal */
  readonly lifetime: Lifetime;
  /** @internal */
  readonly decoder: Decoder;
  #reader: TableReader | undefined;
  readonly #song: OpenSong | undefined;

  /**
   * Reads a pack's start and its index, and the rest when it is asked for. Of a zip or a folder, a worker first looks at
   * each chart, sound and image.
   */
  static async open(source: PackSource | Folder, options: OpenOptions = {}): Promise<Pack> {
    const chosen = checkedOptions("Pack.open()", options, OPEN_RULES);
    const openPack = async (pack: PackSource): Promise<Pack> =>
      Pack.#openBytes(await sourceOf(pack, chosen, false), chosen);
    return asPackOrSong(source, chosen.signal, openPack, (song) => Pack.#openSong(song, chosen));
  }

  static async #openBytes(bytes: ByteSource, options: OpenOptions, song?: OpenSong): Promise<Pack> {
    const openNative = ({ runtime, source: { size } }: TableReader): NativePack => new NativePack(runtime, size);
    const [native, reader] = await openWith(bytes, options, PACK_READ_SIZE, openNative);
    return new Pack(native, reader, await runtimeModule(), song);
  }

  static async #openSong(input: SongInput, options: OpenOptions): Promise<Pack> {
    const song = await OpenSong.open(input, options);
    return Pack.#openBytes(song.source, options, song).catch((error: unknown) => {
      song.close();
      throw error;
    });
  }

  private constructor(
    native: NativePack,
    { source, runtime }: TableReader,
    module: WebAssembly.Module,
    song?: OpenSong,
  ) {
    this.#song = song;
    this.native = native;
    this.lifetime = new Lifetime("pack", undefined, () => {
      this.#reader = undefined;
      this.decoder.close();
      song?.close();
      runtime.close();
    });
    this.#reader = new TableReader(source, runtime, this.lifetime.signal);
    this.decoder = new Decoder(module, native, source, this.lifetime);
    const summary = copySummary(runtime, runtime.c.bpk_pack_summary(native.pointer));
    const files = Array.from({ length: summary.fileCount }, (_, id) => copyFileInfo(runtime, native.pointer, id));
    this.summary = song ? { ...summary, packSize: 0 } : summary;
    this.files = song ? files.map((file) => ({ ...file, size: song.sizes[file.id] ?? 0, offset: 0 })) : files;
  }

  /** Whether a download has failed because the server holds another pack now. Only opening it anew helps then. */
  get hasChanged(): boolean {
    return this.#reader?.source.hasChanged ?? false;
  }

  /** Loads the chart of this name, or the first that plays something. It reads no sound or image. */
  async loadChart(name?: string, options: ChartOptions = {}): Promise<Chart> {
    const reader = this.#reader;
    if (!reader) {
      throw closedError("pack");
    }
    name ??= this.summary.charts[0]?.name;
    if (name === undefined) {
      throw new PackError("not-found", "the pack holds no song");
    }
    const key = {
      name: new TextEncoder().encode(`${checked("the chart's name", name, TEXT)}\0`),
      // WebAssembly has no chance of its own.
      seed: crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n,
      ...checkedOptions("loadChart()", options, CHART_RULES),
    };
    await reader.read(this.native.chartRange(key));
    return reader.supplying(() => new Chart(this, key));
  }

  /** The original file, byte for byte. An instant pack does not keep those of its sounds and images. */
  async readFile(file: string | number): Promise<Uint8Array<ArrayBuffer>> {
    const info = this.#find(file);
    return this.#song?.readOriginal(info.id) ?? this.decoder.decodeFile(info, "original");
  }

  /** Decodes a whole sound to 16-bit samples, or with "f32" to floats whose full scale is 1. */
  decodeSound(file: string | number, format?: "s16"): Promise<Sound>;
  decodeSound(file: string | number, format: "f32"): Promise<Sound<Float32Array<ArrayBuffer>>>;
  async decodeSound(file: string | number, format: "s16" | "f32" = "s16"): Promise<Sound<Int16Array | Float32Array>> {
    const info = this.#find(file);
    const { buffer } = await this.decoder.decodeFile(info, checked("the format", format, oneOf(["s16", "f32"])));
    const samples = format === "f32" ? new Float32Array(buffer) : new Int16Array(buffer);
    return { samples, sampleRate: info.sampleRate, channels: info.channels };
  }

  /** `blackTransparent` keys out pure black, as BMS wants for its layers. */
  async decodeImage(file: string | number, options: { readonly blackTransparent?: boolean } = {}): Promise<Picture> {
    const info = this.#find(file);
    const { blackTransparent } = checkedOptions("decodeImage()", options, { blackTransparent: BOOLEAN });
    const { buffer } = await this.decoder.decodeFile(info, blackTransparent ? "keyed-image" : "image");
    return { pixels: new Uint8ClampedArray(buffer), width: info.width, height: info.height };
  }

  /** Stops its downloads and its worker, closes its charts with their loaders and mixers, and lets their memory go. */
  close(): void {
    this.lifetime.end();
  }

  #find(file: string | number): FileInfo {
    if (checked("the file", file, FILE) === "") {
      throw new PackError("not-found", "the name is empty, as a summary's cover or preview is if the song has none");
    }
    const info = typeof file === "string" ? this.files.find(({ name }) => name === file) : this.files[file];
    if (!info) {
      throw new PackError("not-found", "the song has no such file", String(file));
    }
    return info;
  }
}
