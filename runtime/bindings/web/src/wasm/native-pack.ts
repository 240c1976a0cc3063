import type { ByteRange } from "../bytes/ranges.js";
import type { Extent } from "../bytes/sparse-bytes.js";
import type { ChartOptions, LoaderOptions } from "../options.js";
import type { Pointer, RangeList } from "./exports.js";
import { BPK, STRUCTS } from "./layouts.js";
import type { Runtime } from "./runtime.js";
import { enumValue, flagIf } from "./values.js";

/** What another thread needs to open the same pack, and the charts that have been loaded. */
export interface PackTables {
  readonly size: number;
  readonly extents: readonly Extent[];
}

/** What another thread needs to load the same chart. */
export interface ChartKey extends ChartOptions {
  /** In UTF-8, ended by a zero. */
  readonly name: Uint8Array;
}

/** A `bpk_pack`, and the calls on it that more than one thread makes. */
export class NativePack {
  readonly pointer: Pointer;

  constructor(
    readonly runtime: Runtime,
    readonly size: number,
  ) {
    this.pointer = runtime.open((pack, error) => runtime.c.bpkw_pack_open(BigInt(size), pack, error));
  }

  static fromTables(runtime: Runtime, tables: PackTables): NativePack {
    for (const extent of tables.extents) {
      runtime.packBytes.add(extent);
    }
    return new NativePack(runtime, tables.size);
  }

  get tables(): PackTables {
    return { size: this.size, extents: this.runtime.packBytes.extents };
  }

  fileRange(file: number): ByteRange {
    const { runtime } = this;
    runtime.c.bpkw_file_range(this.pointer, file, runtime.result);
    return runtime.rangeAt(runtime.result);
  }

  chartRange({ name }: ChartKey): ByteRange {
    const { runtime } = this;
    runtime.scoped(() => {
      runtime.c.bpkw_chart_range(this.pointer, runtime.temporaryCopy(name), runtime.result);
    });
    return runtime.rangeAt(runtime.result);
  }

  loadChart({ name, draws = [], seed, longMode = "player-chooses" }: ChartKey): Pointer {
    const { runtime } = this;
    const clamped = Uint32Array.from(draws, (draw) => Math.min(Math.max(draw, 0), 0xffffffff));
    return runtime.open((chart, error) => {
      const options = runtime.temporaryOptions(STRUCTS.chartOptions, {
        draws: draws.length > 0 ? runtime.temporaryCopy(clamped) : 0,
        drawCount: draws.length,
        seed: seed === undefined ? 0 : runtime.temporaryCopy(BigUint64Array.of(BigInt(seed))),
        longMode: enumValue("long", longMode),
      });
      return runtime.c.bpk_chart_load(this.pointer, runtime.temporaryCopy(name), options, chart, error);
    });
  }

  temporaryLoaderOptions(options: LoaderOptions): Pointer {
    const flags =
      BPK.LOADER_NO_THREADS |
      flagIf(options.images === false, BPK.LOADER_NO_IMAGES) |
      flagIf(options.transparentLayers === false, BPK.LOADER_NO_TRANSPARENT_LAYERS);
    return this.runtime.temporaryOptions(STRUCTS.loaderOptions, { ...options, flags });
  }

  listRanges(call: (...list: RangeList) => number): ByteRange[] {
    const { runtime } = this;
    const list = (ranges: Pointer, capacity: number): number => {
      runtime.check((error) => call(ranges, capacity, runtime.result, error));
      return runtime.view.getUint32(runtime.result, true);
    };
    return runtime.scoped(() => {
      const count = list(0, 0);
      const ranges = runtime.temporary(count * STRUCTS.range.size);
      list(ranges, count);
      return Array.from({ length: count }, (_, index) => runtime.rangeAt(ranges + index * STRUCTS.range.size));
    });
  }
}
