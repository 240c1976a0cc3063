import type { Chart } from "./chart.js";
import type { ChartObject } from "./chart-tables.js";
import { Lifetime } from "./lifetime.js";
import type { Exports, Pointer } from "./wasm/exports.js";
import { STRUCTS } from "./wasm/layouts.js";
import { toInt64 } from "./wasm/values.js";

/** Gives a chart's objects as they come due: each once, and in order. */
export class Cursor {
  readonly #chart: Chart;
  readonly #pointer: Pointer;
  readonly #lifetime: Lifetime;

  /** @internal */
  constructor(chart: Chart, channels: readonly number[] | undefined) {
    const { runtime } = chart.pack.native;
    chart.lifetime.check();
    this.#chart = chart;
    this.#pointer = runtime.open((cursor, error) => {
      const options = runtime.temporaryOptions(STRUCTS.cursorOptions, {
        channels: channels && runtime.temporaryCopy(Uint16Array.from(channels)),
        channelCount: channels?.length,
      });
      return runtime.c.bpk_cursor_open(chart.pointer, options, cursor, error);
    });
    this.#lifetime = new Lifetime("cursor", chart.lifetime, () => {
      runtime.c.bpk_cursor_close(this.#pointer);
    });
  }

  /** Whether it has given everything, and has been taken to the chart's `endUs`. */
  get ended(): boolean {
    return this.#c.bpk_cursor_ended(this.#pointer) !== 0;
  }

  /** The objects that are due at this time and have not been given yet. */
  *due(timeUs: number): Generator<ChartObject, void, undefined> {
    const time = toInt64(timeUs);
    for (let next; (next = this.#c.bpk_cursor_next(this.#pointer, time));) {
      yield this.#chart.objectAt(next);
    }
  }

  /** Moves either way, so that the next object is the first at or after this time. */
  seek(timeUs: number): void {
    this.#c.bpk_cursor_seek(this.#pointer, toInt64(timeUs));
  }

  close(): void {
    this.#lifetime.end();
  }

  get #c(): Exports {
    this.#lifetime.check();
    return this.#chart.pack.native.runtime.c;
  }
}
