import type { ByteRange } from "../bytes/ranges.js";
import type { Extent } from "../bytes/sparse-bytes.js";
import { closedError, PackError } from "../error.js";
import type { LoaderOptions } from "../options.js";
import type { FileInfo } from "../summary.js";
import type { Pointer } from "../wasm/exports.js";
import { BPK } from "../wasm/layouts.js";
import { type ChartKey, NativePack, type PackTables } from "../wasm/native-pack.js";
import { Runtime } from "../wasm/runtime.js";
import { type Batch, WorkingLoader } from "./working-loader.js";

export type FileForm = "original" | "s16" | "f32" | "image" | "keyed-image";

/** What the worker does for one pack. It fetches nothing: the page's thread sends it the bytes. */
export class DecoderService {
  #opened: NativePack | undefined;
  readonly #loaders = new Map<number, WorkingLoader>();

  open(module: WebAssembly.Module, tables: PackTables): void {
    this.#opened = NativePack.fromTables(new Runtime(module), tables);
  }

  addBytes(extent: Extent): void {
    this.#pack.runtime.packBytes.add(extent);
    for (const loader of this.#loaders.values()) {
      loader.retry();
    }
  }

  decodeFile({ id, size, decodedSize }: FileInfo, form: FileForm): Uint8Array<ArrayBuffer> {
    const { runtime, pointer: pack } = this.#pack;
    const { c } = runtime;
    const fill = (
      byteCount: number,
      call: (out: Pointer, size: number, error: Pointer) => number,
    ): Uint8Array<ArrayBuffer> =>
      runtime.scoped(() => {
        const out = runtime.temporary(byteCount);
        runtime.check((error) => call(out, byteCount, error));
        return runtime.bytesAt(out, byteCount).slice();
      });
    switch (form) {
      case "original":
        return fill(size, (...rest) => c.bpk_file_read(pack, id, ...rest));
      case "s16":
        return fill(decodedSize, (...rest) => c.bpk_sound_decode(pack, id, BPK.SAMPLES_S16, ...rest));
      case "f32":
        return fill(2 * decodedSize, (...rest) => c.bpk_sound_decode(pack, id, BPK.SAMPLES_F32, ...rest));
      case "image":
        return fill(decodedSize, (...rest) => c.bpk_image_decode(pack, id, 0, ...rest));
      case "keyed-image":
        return fill(decodedSize, (...rest) => c.bpk_image_decode(pack, id, BPK.IMAGE_BLACK_TRANSPARENT, ...rest));
    }
  }

  /** A loader that has this id starts again from nothing. Returns how many images it leaves out. */
  startLoader(id: number, chart: ChartKey, options: LoaderOptions): number {
    this.closeLoader(id);
    const loader = new WorkingLoader(this.#pack, chart, options);
    this.#loaders.set(id, loader);
    return loader.imagesLeftOut;
  }

  seek(id: number, startUs: number): void {
    this.#loader(id).seek(startUs);
  }

  work(id: number, windowStartUs: number): Batch {
    return this.#loader(id).work(windowStartUs);
  }

  ranges(id: number, startUs: number, endUs: number): ByteRange[] {
    return this.#loader(id).ranges(startUs, endUs);
  }

  failedRanges(id: number): ByteRange[] {
    return this.#loader(id).failedRanges();
  }

  retry(id: number): void {
    this.#loader(id).retry();
  }

  closeLoader(id: number): void {
    this.#loaders.get(id)?.close();
    this.#loaders.delete(id);
  }

  get #pack(): NativePack {
    if (!this.#opened) {
      throw new PackError("memory", "the worker could not open the pack");
    }
    return this.#opened;
  }

  #loader(id: number): WorkingLoader {
    const loader = this.#loaders.get(id);
    if (!loader) {
      throw closedError("loader");
    }
    return loader;
  }
}
