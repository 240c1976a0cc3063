import type { ByteRange } from "../bytes/ranges.js";
import { type Failure, toFailure } from "../error.js";
import type { LoaderOptions } from "../options.js";
import type { Pointer } from "../wasm/exports.js";
import type { ChartKey, NativePack } from "../wasm/native-pack.js";
import type { Runtime } from "../wasm/runtime.js";
import { fromTime, toInt64 } from "../wasm/values.js";

/** Some 16-bit frames of a sound, or a whole image. */
export interface Piece {
  /** A content id. */
  readonly file: number;
  readonly firstFrame: number;
  /** The frames that the sound has, now that it has these. */
  readonly run: readonly [first: bigint, end: bigint];
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** An image's copy with its black keyed out. */
  readonly transparent: Uint8Array<ArrayBuffer> | null;
}

/** What one spell of work has brought. */
export interface Batch {
  readonly pieces: readonly Piece[];
  /** Those that have left the image window. */
  readonly droppedImages: readonly number[];
  readonly readyUs: number;
  readonly progress: number;
  readonly imagesLeftOut: number;
  readonly failure: Failure | null;
  readonly hasMoreWork: boolean;
}

/** The audio thread copies a batch in between two buffers, so it has to be small. */
const BATCH_BYTES = 1 << 20;

/** A `bpk_loader` in the worker. It hands over what it decodes, and keeps nothing. */
export class WorkingLoader {
  readonly #pack: NativePack;
  readonly #runtime: Runtime;
  readonly #chart: Pointer;
  readonly #pointer: Pointer;
  readonly #heldImages = new Set<number>();
  readonly #options: LoaderOptions;
  #shouldRetry = false;

  constructor(pack: NativePack, chart: ChartKey, options: LoaderOptions) {
    const { runtime } = pack;
    this.#pack = pack;
    this.#runtime = runtime;
    this.#options = options;
    this.#chart = pack.loadChart(chart);
    try {
      this.#pointer = runtime.open((loader, error) => {
        const chosen = pack.temporaryLoaderOptions(options);
        return runtime.c.bpkw_loader_start_handing_over(pack.pointer, this.#chart, chosen, loader, error);
      });
    } catch (error) {
      runtime.c.bpk_chart_close(this.#chart);
      throw error;
    }
  }

  get imagesLeftOut(): number {
    return this.#runtime.c.bpk_loader_images_left_out(this.#pointer);
  }

  /** Takes effect with the next work, since bytes arrive far more often than that. */
  retry(): void {
    this.#shouldRetry = true;
  }

  /** The bytes that it reads for this stretch of play. */
  ranges(startUs: number, endUs: number): ByteRange[] {
    const [start, end] = [toInt64(startUs), toInt64(endUs)];
    return this.#pack.listRanges((...list) =>
      this.#runtime.c.bpk_loader_ranges(this.#pointer, this.#chart, start, end, ...list),
    );
  }

  failedRanges(): ByteRange[] {
    return this.#pack.listRanges((...list) =>
      this.#runtime.c.bpki_loader_failed_ranges(this.#pointer, this.#chart, ...list),
    );
  }

  /** Turns to what play needs from here, and keeps what it has decoded. */
  seek(startUs: number): void {
    this.#runtime.check((error) => {
      const options = this.#pack.temporaryLoaderOptions({ ...this.#options, startUs });
      return this.#runtime.c.bpk_loader_restart(this.#pointer, this.#chart, options, error);
    });
  }

  work(windowStartUs: number): Batch {
    const { c } = this.#runtime;
    if (this.#shouldRetry) {
      this.#shouldRetry = false;
      c.bpk_loader_retry(this.#pointer);
    }
    const windowFailure = this.#failureOf((error) =>
      c.bpk_loader_set_time(this.#pointer, toInt64(windowStartUs), error),
    );
    const droppedImages = [...this.#heldImages].filter((file) => !c.bpk_loader_image(this.#pointer, file, 0));
    for (const file of droppedImages) {
      this.#heldImages.delete(file);
    }
    return {
      ...this.#decode(),
      droppedImages,
      readyUs: fromTime(c.bpk_loader_ready_us(this.#pointer)),
      progress: c.bpk_loader_progress(this.#pointer),
      imagesLeftOut: this.imagesLeftOut,
      // A negative time only asks whether anything has failed.
      failure: windowFailure ?? this.#failureOf((error) => c.bpk_loader_wait(this.#pointer, -1n, error)),
    };
  }

  close(): void {
    this.#runtime.c.bpk_loader_close(this.#pointer);
    this.#runtime.c.bpk_chart_close(this.#chart);
  }

  #decode(): Pick<Batch, "pieces" | "hasMoreWork"> {
    const runtime = this.#runtime;
    const pieces: Piece[] = [];
    let byteCount = 0;
    runtime.takePiece = (file, firstFrame, size, data, transparent, ...run) => {
      pieces.push({
        file,
        firstFrame: Number(firstFrame),
        run,
        bytes: runtime.bytesAt(data, size).slice(),
        transparent: transparent ? runtime.bytesAt(transparent, size).slice() : null,
      });
      byteCount += size;
    };
    let hasMoreWork = true;
    while (hasMoreWork && byteCount < BATCH_BYTES) {
      hasMoreWork = runtime.c.bpk_loader_work(this.#pointer) !== 0;
    }
    for (const { file } of pieces) {
      if (runtime.c.bpk_loader_image(this.#pointer, file, 0)) {
        this.#heldImages.add(file);
      }
    }
    return { pieces, hasMoreWork };
  }

  #failureOf(call: (error: Pointer) => number): Failure | null {
    try {
      this.#runtime.check(call);
      return null;
    } catch (error) {
      return toFailure(error);
    }
  }
}
