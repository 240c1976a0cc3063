import { HttpSource } from "./bytes/http-source.js";
import type { ByteRange } from "./bytes/ranges.js";
import { blobSource, type ByteSource, LocalSource, memorySource } from "./bytes/source.js";
import type { Extent } from "./bytes/sparse-bytes.js";
import { checked, type Rule } from "./checks.js";
import { PackError, reasonOf } from "./error.js";
import type { OpenOptions, PackSource } from "./options.js";
import { platform } from "./platform/platform.js";
import { MissingBytes, type Runtime } from "./wasm/runtime.js";

const BUFFER: Rule = {
  wanted: "a File, a Blob, bytes, a URL, or in Node a path",
  holds: (value) => value instanceof ArrayBuffer,
};

function absoluteUrl(url: URL | string): string {
  try {
    return new Request(url).url;
  } catch {
    throw new PackError("argument", "this URL cannot be fetched", String(url));
  }
}

async function fileSource(name: string): Promise<ByteSource | undefined> {
  try {
    const file = await platform.openFile?.(name);
    return file && new LocalSource(file.size, false, file.read, name);
  } catch (error) {
    throw new PackError("io", `cannot open the pack: ${reasonOf(error)}`, name);
  }
}

export async function sourceOf(source: PackSource, options: OpenOptions, wantsOnlyStart: boolean): Promise<ByteSource> {
  if (source === "") {
    // As a URL it would mean the page itself.
    throw new PackError("argument", "the pack's address is empty");
  }
  if (typeof source === "string" || source instanceof URL) {
    return (await fileSource(String(source))) ?? new HttpSource(absoluteUrl(source), options, wantsOnlyStart);
  }
  if (source instanceof Blob) {
    return blobSource(source);
  }
  if (ArrayBuffer.isView(source)) {
    return memorySource(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  }
  return memorySource(new Uint8Array(checked("the pack's source", source, BUFFER)));
}

/** Fails, where `ByteSource.read()` stops short, if the source ends before the range does. */
export async function readRange(
  source: ByteSource,
  range: ByteRange,
  take: (extent: Extent) => void,
  signal: AbortSignal,
): Promise<void> {
  await source.read(range, take, signal);
  if (source.size < range.end) {
    throw new PackError("corrupt", "the pack is cut short");
  }
}

/** Brings the calling thread's runtime what it reads itself: the summary, the index and the charts. */
export class TableReader {
  constructor(
    readonly source: ByteSource,
    readonly runtime: Runtime,
    readonly signal: AbortSignal,
  ) {}

  /** Reads the pack's first bytes, which also tells its size. */
  async readStart(size: number): Promise<void> {
    await this.source.read({ start: 0, end: size }, this.#keep, this.signal);
  }

  async read(range: ByteRange): Promise<void> {
    for (const gap of this.runtime.packBytes.gapsIn(range)) {
      await readRange(this.source, gap, this.#keep, this.signal);
    }
  }

  /** Makes a call again and again, each time with the bytes that it missed. */
  async supplying<Result>(call: () => Result): Promise<Result> {
    for (;;) {
      this.signal.throwIfAborted();
      try {
        return call();
      } catch (error) {
        if (!(error instanceof MissingBytes)) {
          throw error;
        }
        await this.read(error.range);
      }
    }
  }

  readonly #keep = (extent: Extent): void => {
    this.runtime.packBytes.add(extent);
  };
}
