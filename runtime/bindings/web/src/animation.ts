import type { Chart, Layer } from "./chart.js";
import {
  BOOLEAN,
  checked,
  checkedOptions,
  having,
  listOf,
  oneOf,
  type Rule,
  type Rules,
  wholeBetween,
} from "./checks.js";
import type { DrawOptions } from "./options.js";
import type { Picture } from "./pack.js";
import type { Pointer } from "./wasm/exports.js";
import { BPK, ENUMS } from "./wasm/layouts.js";
import type { Runtime } from "./wasm/runtime.js";
import { flagIf, toInt64 } from "./wasm/values.js";

/** RGBA8 with the top row first and alpha not premultiplied: an `ImageData`, or in Node any object like one. */
export interface Frame {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

const DRAW_RULES: Rules<DrawOptions> = { missed: BOOLEAN, background: BOOLEAN, layers: listOf(oneOf(ENUMS.layer)) };
const FRAME = having("data", "an ImageData, or an object with its data, width and height");
const SIDE = wholeBetween(1, 16384);

function bytesRule(count: number): Rule {
  return {
    wanted: `a Uint8ClampedArray or Uint8Array of ${count} bytes`,
    holds: (value) => (value instanceof Uint8ClampedArray || value instanceof Uint8Array) && value.length === count,
  };
}

/**
 * Draws a loader's frames with the runtime's code, which sees only its own memory: so each layer's picture is copied
 * in when it changes, and the frame is copied out.
 * @internal
 */
export class Animation {
  readonly #chart: Chart;
  readonly #runtime: Runtime;
  readonly #pictureOf: (file: number | null) => Picture | null;
  readonly #copies = new Map<Layer, { picture: Picture; pixels: Pointer }>();
  #frame = { pixels: 0, size: 0 };
  /** All that the frame in the runtime's memory was made of. A game draws far more often than that changes. */
  #drawn = "";

  constructor(chart: Chart, pictureOf: (file: number | null) => Picture | null) {
    this.#chart = chart;
    this.#runtime = chart.pack.native.runtime;
    this.#pictureOf = pictureOf;
  }

  draw(timeUs: number, frame: Frame, options: DrawOptions): void {
    const { missed, background, layers: chosen = ENUMS.layer } = checkedOptions("drawAnimation()", options, DRAW_RULES);
    const { data, width, height } = checked("the frame", frame, FRAME);
    const size = 4 * checked("the frame's width", width, SIDE) * checked("the frame's height", height, SIDE);
    checked("the frame's data", data, bytesRule(size));

    const runtime = this.#runtime;
    const chart = this.#chart;
    const flags = flagIf(missed, BPK.DRAW_MISS) | flagIf(background === false, BPK.DRAW_NO_BACKGROUND);
    const layers = ENUMS.layer.map((layer) => {
      const shown = chart.imageAt(layer, timeUs);
      const file = chosen.includes(layer) ? shown?.file : null;
      const picture = this.#copyOf(layer, this.#pictureOf(file ?? null));
      return { shown, picture, opacity: chart.opacityAt(layer, timeUs) };
    });
    const wanted = JSON.stringify([layers, flags, width, height]);
    if (wanted !== this.#drawn) {
      const pixels = this.#roomForFrame(size);
      runtime.check((error) => {
        const pictures = runtime.temporaryCopy(Uint32Array.from(layers.flatMap(({ picture }) => picture)));
        const time = toInt64(timeUs);
        return runtime.c.bpki_animation_draw(chart.pointer, pictures, time, flags, pixels, width, height, error);
      });
      this.#drawn = wanted;
    }
    data.set(runtime.bytesAt(this.#frame.pixels, size));
  }

  close(): void {
    for (const { pixels } of [...this.#copies.values(), this.#frame]) {
      this.#runtime.c.free(pixels);
    }
    this.#copies.clear();
  }

  /** Returns the fields of a `layer_picture`. */
  #copyOf(layer: Layer, picture: Picture | null): [pixels: Pointer, width: number, height: number] {
    if (!picture) {
      return [0, 0, 0];
    }
    const runtime = this.#runtime;
    let copy = this.#copies.get(layer);
    if (copy?.picture !== picture) {
      const pixels = runtime.copyIn(runtime.allocate(picture.pixels.length), picture.pixels);
      runtime.c.free(copy?.pixels ?? 0);
      copy = { picture, pixels };
      this.#copies.set(layer, copy);
    }
    return [copy.pixels, picture.width, picture.height];
  }

  #roomForFrame(size: number): Pointer {
    if (size > this.#frame.size) {
      const pixels = this.#runtime.allocate(size);
      this.#runtime.c.free(this.#frame.pixels);
      this.#frame = { pixels, size };
    }
    return this.#frame.pixels;
  }
}
