/** What the song's worker does. It runs song.wasm, which is the packer's own code for reading a song. */
import type { ByteRange } from "../bytes/ranges.js";
import { closedError, PackError } from "../error.js";
import { copySummary, type Summary } from "../summary.js";
import type { Pointer } from "../wasm/exports.js";
import { ENUMS } from "../wasm/layouts.js";
import { Runtime } from "../wasm/runtime.js";
import { enumName, fileOrNull } from "../wasm/values.js";
import { charsetImports } from "./charsets.js";
import { fileImports, type Files } from "./files.js";
import { type GivenFile, GivenFiles } from "./given-files.js";
import type { Finding } from "./input.js";
import { StandIn } from "./stand-in.js";

/** What song.wasm exports: the build takes its list of functions from here. They are in packer/song/open/web_song.c. */
interface SongExports {
  malloc(size: number): Pointer;
  free(memory: Pointer): void;
  bpk_summary_chart(summary: Pointer, index: number): Pointer;
  bpkw_song_summary(path: Pointer, encoding: Pointer, summary: Pointer, error: Pointer): number;
  bpkw_song_open(path: Pointer, encoding: Pointer, song: Pointer, error: Pointer): number;
  bpkw_song_send_data(song: Pointer, file: number, error: Pointer): number;
  bpkw_song_send_original(song: Pointer, file: number, error: Pointer): number;
}

export interface SongRequest {
  readonly module: WebAssembly.Module;
  readonly path: string;
  readonly encoding: string | undefined;
}

/** One song, in an instance of song.wasm of its own. */
class Song {
  readonly findings: Finding[] = [];
  readonly sizes: number[] = [];
  readonly standIn = new StandIn((file, size) => this.#gather("bpkw_song_send_data", file, size));
  readonly #runtime: Runtime;
  #pointer = 0;
  /** The part of a file that is still to come. */
  #room = new Uint8Array();

  constructor(
    private readonly request: SongRequest,
    files: Files,
  ) {
    const runtime = (): Runtime => this.#runtime;
    const imports = { ...fileImports(runtime, files), ...charsetImports(runtime), ...this.#imports(runtime) };
    this.#runtime = new Runtime(request.module, undefined, imports);
  }

  summarise(): Summary {
    return copySummary(this.#runtime, this.#openWith("bpkw_song_summary"));
  }

  open(): void {
    this.#pointer = this.#openWith("bpkw_song_open");
  }

  readOriginal(file: number): Uint8Array<ArrayBuffer> {
    return this.#gather("bpkw_song_send_original", file, this.sizes[file] ?? 0);
  }

  get #c(): SongExports {
    return this.#runtime.c as unknown as SongExports;
  }

  #openWith(call: "bpkw_song_open" | "bpkw_song_summary"): Pointer {
    const { path, encoding } = this.request;
    const copy = (text: string): Pointer => this.#runtime.temporaryCopy(new TextEncoder().encode(`${text}\0`));
    try {
      return this.#runtime.open((handle, error) =>
        this.#c[call](copy(path), encoding === undefined ? 0 : copy(encoding), handle, error),
      );
    } catch (error) {
      // WebAssembly has no longjmp(), so that is how the reader of JSON gives up.
      throw error instanceof WebAssembly.RuntimeError ? new PackError("memory", "out of memory", path) : error;
    }
  }

  #gather(
    call: "bpkw_song_send_data" | "bpkw_song_send_original",
    file: number,
    size: number,
  ): Uint8Array<ArrayBuffer> {
    const bytes = (this.#room = new Uint8Array(size));
    try {
      this.#runtime.check((error) => this.#c[call](this.#pointer, file, error));
    } finally {
      this.#room = new Uint8Array();
    }
    return bytes;
  }

  #imports(runtime: () => Runtime): WebAssembly.ModuleImports {
    return {
      hear: (kind: number, file: Pointer, line: number, message: Pointer, count: bigint): void => {
        const texts = { file: runtime().textAt(file), message: runtime().textAt(message) };
        this.findings.push({ kind: enumName(ENUMS.finding, kind), ...texts, line, count: Number(count) });
      },
      put: (offset: bigint, data: Pointer, size: number, file: number): void => {
        this.standIn.put(Number(offset), runtime().bytesAt(data, size), fileOrNull(file >>> 0));
      },
      tellSize: (file: number, size: bigint): void => {
        this.sizes[file] = Number(size);
      },
      // If a file has changed unseen, the stand-in's checksums tell.
      append: (data: Pointer, size: number): void => {
        this.#room.set(runtime().bytesAt(data, Math.min(size, this.#room.length)));
        this.#room = this.#room.subarray(size);
      },
    };
  }
}

export class SongService {
  #given: GivenFiles | undefined;
  #song: Song | undefined;

  /** `disk` is for Node. */
  constructor(private readonly disk?: Files) {}

  /** The next song is on the disk, unless files are given after this. */
  start(): void {
    this.#given = undefined;
  }

  give(files: readonly GivenFile[]): void {
    (this.#given ??= new GivenFiles()).add(files);
  }

  fill(path: string, offset: number, bytes: Uint8Array): void {
    this.#given?.fill(path, offset, bytes);
  }

  summarise(request: SongRequest): { summary: Summary; findings: Finding[] } {
    const song = this.#take(request);
    return { summary: song.summarise(), findings: song.findings };
  }

  /** Gives the size of the stand-in, and those of the song's files. */
  open(request: SongRequest): { size: number; sizes: number[]; findings: Finding[] } {
    const song = (this.#song = this.#take(request));
    song.open();
    return { size: song.standIn.size, sizes: song.sizes, findings: song.findings };
  }

  read(range: ByteRange): Uint8Array {
    return this.#opened.standIn.read(range);
  }

  readOriginal(file: number): Uint8Array<ArrayBuffer> {
    return this.#opened.readOriginal(file);
  }

  #take(request: SongRequest): Song {
    const files = this.#given ?? this.disk ?? new GivenFiles();
    this.#given = undefined;
    return new Song(request, files);
  }

  get #opened(): Song {
    if (!this.#song) {
      throw closedError("song");
    }
    return this.#song;
  }
}
