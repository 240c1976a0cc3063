import {
  type Bar,
  type ChartInfo,
  type ChartObject,
  copyChartInfo,
  copyImageSlot,
  copyObject,
  copySoundSlot,
  type Header,
  type ImageSlot,
  type SoundSlot,
  type Timing,
} from "./chart-tables.js";
import { checked, listOf, NUMBER, WHOLE_NUMBER } from "./checks.js";
import { Cursor } from "./cursor.js";
import { Lifetime } from "./lifetime.js";
import type { Pack } from "./pack.js";
import type { Exports, Pointer } from "./wasm/exports.js";
import { STRUCTS } from "./wasm/layouts.js";
import type { ChartKey } from "./wasm/native-pack.js";
import type { Runtime } from "./wasm/runtime.js";
import { enumValue, toInt64 } from "./wasm/values.js";

/** In drawing order. The miss image stands in for the others after a miss. */
export type Layer = "base" | "layer-1" | "layer-2" | "miss";

export interface ShownImage extends ImageSlot {
  /** When it began to show, for a video. */
  readonly sinceUs: number;
}

const POINTER_SIZE = 4;

/** The identity of the chart that gave each object. */
const origins = new WeakMap<ChartObject, string>();

/** Copies a table whose function gives NULL past its end. */
function copyTable<Row>(rowAt: (index: number) => Pointer, copy: (pointer: Pointer) => Row): Row[] {
  const rows: Row[] = [];
  for (let row = rowAt(0); row; row = rowAt(rows.length)) {
    rows.push(copy(row));
  }
  return rows;
}

/**
 * A chart with its branches drawn. No call waits, so all suit a frame. Each object is made once: whichever call gives a
 * note, it is the same value.
 */
export class Chart {
  readonly info: ChartInfo;
  /** @internal */
  readonly [Symbol.toStringTag] = "Chart";
  /** @internal */
  readonly lifetime: Lifetime;
  /** @internal */
  readonly pack: Pack;
  /** @internal */
  readonly pointer: Pointer;
  /**
   * Loads this very chart again, on another thread.
   * @internal
   */
  readonly key: ChartKey;
  /** Two loads of one chart have the same if they drew the same. */
  readonly #identity: string;
  readonly #runtime: Runtime;
  readonly #objectsByPointer = new Map<Pointer, ChartObject>();
  #headers: Header[] | undefined;
  #bars: Bar[] | undefined;
  #timing: Timing[] | undefined;
  #objects: ChartObject[] | undefined;

  /** @internal */
  constructor(pack: Pack, key: ChartKey) {
    const pointer = pack.native.loadChart(key);
    this.pack = pack;
    this.pointer = pointer;
    this.#runtime = pack.native.runtime;
    this.lifetime = new Lifetime("chart", pack.lifetime, () => {
      this.#objectsByPointer.clear();
      this.#runtime.c.bpk_chart_close(pointer);
    });
    this.info = copyChartInfo(this.#runtime, this.#c.bpk_chart_get_info(pointer));
    this.key = { ...key, draws: [...this.info.draws] };
    this.#identity = JSON.stringify([pack.summary.fingerprint, this.info.name, this.info.draws]);
  }

  /** Every live header in file order, except those that fill slots or the timing table. */
  get headers(): readonly Header[] {
    return (this.#headers ??= copyTable(
      (index) => this.#c.bpk_chart_header(this.pointer, index),
      (row) => this.#runtime.read(STRUCTS.header, row),
    ));
  }

  /** One for each measure, and a closing bar of length 0. */
  get bars(): readonly Bar[] {
    return (this.#bars ??= copyTable(
      (index) => this.#c.bpk_chart_bar(this.pointer, index),
      (row) => this.#runtime.read(STRUCTS.bar, row),
    ));
  }

  /** One at count 0, and one wherever there is a tempo change, a stop or a scroll change. */
  get timing(): readonly Timing[] {
    return (this.#timing ??= copyTable(
      (index) => this.#c.bpk_chart_timing(this.pointer, index),
      (row) => this.#runtime.read(STRUCTS.timing, row),
    ));
  }

  /** All of them, in order of position. */
  get objects(): readonly ChartObject[] {
    return (this.#objects ??= copyTable((index) => this.#c.bpk_chart_object(this.pointer, index), this.objectAt));
  }

  /** The notes and long notes of one lane, in the same order: those that a game judges. */
  laneNotes(lane: number): ChartObject[] {
    checked("the lane", lane, WHOLE_NUMBER);
    return copyTable((index) => this.#c.bpk_chart_lane_note(this.pointer, lane, index), this.objectAt);
  }

  /** The objects of one channel, in the same order. */
  channelObjects(channel: number): ChartObject[] {
    checked("the channel", channel, WHOLE_NUMBER);
    return copyTable((index) => this.#c.bpk_chart_channel_object(this.pointer, channel, index), this.objectAt);
  }

  /** Null for an id that the chart does not declare, like the next. */
  soundSlot(id: number): SoundSlot | null {
    const slot = this.#c.bpk_chart_sound_slot(this.pointer, checked("the id", id, WHOLE_NUMBER));
    return slot ? copySoundSlot(this.#runtime, slot) : null;
  }

  imageSlot(id: number): ImageSlot | null {
    const slot = this.#c.bpk_chart_image_slot(this.pointer, checked("the id", id, WHOLE_NUMBER));
    return slot ? copyImageSlot(this.#runtime, slot) : null;
  }

  /** Count and position stand still during a stop. Before 0 and after the end, the nearest tempo carries on. */
  countAt(timeUs: number): number {
    return this.#c.bpk_chart_count_at(this.pointer, toInt64(timeUs));
  }

  positionAt(timeUs: number): number {
    return this.#c.bpk_chart_position_at(this.pointer, toInt64(timeUs));
  }

  bpmAt(timeUs: number): number {
    return this.#c.bpk_chart_bpm_at(this.pointer, toInt64(timeUs));
  }

  /** The #SPEED factor, by which to multiply the distance between positions when drawing. */
  speedAt(timeUs: number): number {
    return this.#c.bpk_chart_speed_at(this.pointer, toInt64(timeUs));
  }

  /** The index of the last bar that has begun, or 0 before the first. */
  barAt(timeUs: number): number {
    return this.#c.bpk_chart_bar_at(this.pointer, toInt64(timeUs));
  }

  /** When a count is reached. On a stop, that is when the stop begins. */
  timeAt(count: number): number {
    return Number(this.#c.bpk_chart_time_at(this.pointer, checked("the count", count, NUMBER)));
  }

  /**
   * The notes, long notes, mines and bar lines that reach into the positions `from` to `to`, in chart order. Where
   * scroll runs backwards it may hold objects whose time has passed: compare `endUs` to leave them out.
   */
  window(from: number, to: number): ChartObject[] {
    const runtime = this.#runtime;
    const count = this.#c.bpk_chart_window(
      this.pointer,
      checked("from", from, NUMBER),
      checked("to", to, NUMBER),
      0,
      0,
    );
    return runtime.scoped(() => {
      const found = runtime.temporary(count * POINTER_SIZE);
      runtime.c.bpk_chart_window(this.pointer, from, to, found, count);
      return Array.from(new Uint32Array(runtime.view.buffer, found, count), this.objectAt);
    });
  }

  /**
   * The note that a press at this time means, for `triggerNote()`: the lane's nearest note or long note within 250 ms,
   * or else `laneSound()`. It knows nothing of earlier presses, so where your judge has matched a note, play that one.
   */
  pressedNote(lane: number, timeUs: number): ChartObject | null {
    const note = this.#c.bpk_chart_pressed_note(this.pointer, checked("the lane", lane, WHOLE_NUMBER), toInt64(timeUs));
    return note ? this.objectAt(note) : null;
  }

  /**
   * The sound that a lane has between its notes: its latest note or invisible note, or its first if none has come. Null
   * in an empty lane.
   */
  laneSound(lane: number, timeUs: number): ChartObject | null {
    const note = this.#c.bpk_chart_lane_sound(this.pointer, checked("the lane", lane, WHOLE_NUMBER), toInt64(timeUs));
    return note ? this.objectAt(note) : null;
  }

  /** What a layer shows, or null if it is blank. */
  imageAt(layer: Layer, timeUs: number): ShownImage | null {
    const runtime = this.#runtime;
    const slot = this.#c.bpk_chart_image_at(this.pointer, enumValue("layer", layer), toInt64(timeUs), runtime.result);
    if (!slot) {
      return null;
    }
    return { ...copyImageSlot(runtime, slot), sinceUs: Number(runtime.view.getBigInt64(runtime.result, true)) };
  }

  /** 255 is opaque. */
  opacityAt(layer: Layer, timeUs: number): number {
    return this.#c.bpk_chart_opacity_at(this.pointer, enumValue("layer", layer), toInt64(timeUs));
  }

  /** A cursor over these channels, or over all. */
  openCursor(channels?: readonly number[]): Cursor {
    return new Cursor(this, channels === undefined ? channels : checked("channels", channels, listOf(WHOLE_NUMBER)));
  }

  /** Also closes its cursors and loaders. The values that it gave stay valid. */
  close(): void {
    this.lifetime.end();
  }

  /** @internal */
  readonly objectAt = (pointer: Pointer): ChartObject => {
    let object = this.#objectsByPointer.get(pointer);
    if (!object) {
      object = copyObject(this.#runtime, pointer);
      this.#objectsByPointer.set(pointer, object);
      origins.set(object, this.#identity);
    }
    return object;
  };

  /**
   * A game's own copy of an object may be of any chart.
   * @internal
   */
  mayHave(object: ChartObject): boolean {
    return (origins.get(object) ?? this.#identity) === this.#identity;
  }

  get #c(): Exports {
    this.lifetime.check();
    return this.#runtime.c;
  }
}
