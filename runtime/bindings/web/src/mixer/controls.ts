import type { Chart } from "../chart.js";
import type { ChartObject } from "../chart-tables.js";
import {
  between,
  BOOLEAN,
  checked,
  checkedOptions,
  having,
  listOf,
  NUMBER,
  type Rule,
  type Rules,
  WHOLE_NUMBER,
  wholeBetween,
} from "../checks.js";
import { PackError } from "../error.js";
import { Lifetime } from "../lifetime.js";
import { Loader } from "../loader.js";
import type { MixerOptions, PlayOptions, TriggerOptions } from "../options.js";
import type { Sound } from "../pack.js";
import { enumValue, toInt64 } from "../wasm/values.js";
import type { Request, Status } from "./messages.js";

/** "keys" are the notes, whoever plays them, and "all" takes in your own sounds. */
export type Volume = "all" | "background" | "keys";

/** One playing of a sound of your own. */
export interface PlayingSound {
  readonly isPlaying: boolean;
  /** Fades it out over `fadeUs`, or at least 5 ms. */
  stop(fadeUs?: number): void;
}

// The limits of mixer.h. The mixer refuses what passes them, but on a thread that cannot throw to the caller.
const GAIN = between(0, 100);
const PAN = between(-1, 1);
const RATE = between(0.5, 2);
const LANES = listOf(wholeBetween(0, 63));
const CHANNELS = wholeBetween(1, 8);
const FADE = between(0, Infinity);
/** @internal */
export const SAMPLE_RATE = wholeBetween(1, 1e6);

const SOUND = having("samples", "an object with samples, sampleRate and channels");
const SAMPLES: Rule = { wanted: "an Int16Array", holds: (value) => value instanceof Int16Array };
const NOTE = having("layered", "an object of the chart, or null");
const SLOT: Rule = { ...WHOLE_NUMBER, wanted: "a whole number, such as a note's id" };
const SOUNDING_KINDS: readonly ChartObject["kind"][] = ["note", "long", "mine", "invisible", "bgm"];

const TRIGGER_RULES: Rules<TriggerOptions> = { gain: GAIN, pan: PAN, timeUs: NUMBER };
const PLAY_RULES: Rules<PlayOptions> = { gain: GAIN, pan: PAN, loop: BOOLEAN, fadeInUs: FADE, fadeOutUs: FADE };
/** @internal */
export const MIXER_RULES: Rules<MixerOptions> = {
  autoplay: BOOLEAN,
  limit: BOOLEAN,
  declick: BOOLEAN,
  gain: GAIN,
  startUs: NUMBER,
  paused: BOOLEAN,
};
/** @internal */
export const LOADER: Rule = {
  wanted: "a Loader from Loader.start(), or null",
  holds: (value) => value === null || value instanceof Loader,
};

/** What `Mixer` and `OfflineMixer` share. Each call takes effect with the next buffer, and fades where it would click. */
export abstract class MixerControls {
  /** @internal */
  protected readonly lifetime: Lifetime;
  readonly #playingSounds = new Set<number>();
  readonly #chart: Chart | undefined;
  #soundCount = 0;
  #seekCount = 0;
  #doneSeekCount = 0;
  #timeUs: number;
  #ended = false;

  /** @internal */
  protected constructor(loader: Loader | null, startUs = 0) {
    this.#chart = loader?.chart;
    this.#timeUs = startUs;
    this.lifetime = new Lifetime("mixer", loader?.lifetime, () => {
      this.#playingSounds.clear();
      this.release();
    });
  }

  /** The chart time of the next frame to be mixed. It moves in steps, and is the new time as soon as you seek. */
  get timeUs(): number {
    return this.#timeUs;
  }

  /** Whether the chart's `endUs` has passed and its last sound has played out. */
  get ended(): boolean {
    return this.#ended;
  }

  /** Starts all the sounds of a note together, its `layered` ones too. Null, as an empty lane gives, plays nothing. */
  triggerNote(note: ChartObject | null, options: TriggerOptions = {}): void {
    const slots = note === null ? [] : this.#slotsOf(checked("the note", note, NOTE));
    this.#request({ kind: "trigger", slots, options: checkedOptions("triggerNote()", options, TRIGGER_RULES) });
  }

  /** Starts one sound slot, such as a long note's `endId`. */
  trigger(slot: number, options: TriggerOptions = {}): void {
    const slots = [checked("the slot", slot, SLOT)];
    this.#request({ kind: "trigger", slots, options: checkedOptions("trigger()", options, TRIGGER_RULES) });
  }

  stopSlot(slot: number): void {
    this.#request({ kind: "stop-slot", slot: checked("the slot", slot, SLOT) });
  }

  /** Each volume starts at 1, and may be from 0 to 100. It moves in a straight line, over `fadeUs` or at least 5 ms. */
  setVolume(volume: Volume, gain: number, fadeUs = 0): void {
    const which = enumValue("volume", volume);
    this.#request({ kind: "volume", which, gain: checked("gain", gain, GAIN), fadeUs: toInt64(fadeUs) });
  }

  /** Holds the chart and its time. Your own sounds go on. */
  setPaused(paused: boolean): void {
    this.#request({ kind: "pause", paused: checked("paused", paused, BOOLEAN) });
  }

  /** How fast the chart plays, from 0.5 to 2. Its pitch follows. */
  setRate(rate: number): void {
    this.#request({ kind: "rate", rate: checked("rate", rate, RATE) });
  }

  /** Whose notes the mixer plays by itself: those of every lane, of none, or of the lanes that are listed. */
  setAutoplay(lanes: boolean | readonly number[]): void {
    let mask = lanes === true ? -1n : 0n;
    for (const lane of typeof lanes === "boolean" ? [] : checked("lanes", lanes, LANES)) {
      mask |= 1n << BigInt(lane);
    }
    this.#request({ kind: "autoplay", lanes: mask });
  }

  /** Goes on from this time, with the sounds that began earlier still ringing. A negative time gives a lead-in. */
  seek(timeUs: number): void {
    const request = { kind: "seek", timeUs: toInt64(timeUs) } as const;
    this.#seekCount++;
    this.#timeUs = Math.round(timeUs);
    this.#ended = false;
    this.#request(request);
  }

  /** Plays a copy of a sound of your own, whatever the chart's time and rate. One past 32 at once ends unheard. */
  play(sound: Sound<Int16Array>, options: PlayOptions = {}): PlayingSound {
    const { samples, sampleRate, channels } = checked("the sound", sound, SOUND);
    const ownSound = {
      samples: checked("samples", samples, SAMPLES),
      sampleRate: checked("sampleRate", sampleRate, SAMPLE_RATE),
      channels: checked("channels", channels, CHANNELS),
      ...checkedOptions("play()", options, PLAY_RULES),
    };
    const id = this.#soundCount++;
    const playingSounds = this.#playingSounds.add(id);
    this.#request({ kind: "play", id, sound: ownSound });
    return {
      get isPlaying() {
        return playingSounds.has(id);
      },
      stop: (fadeUs = 0) => {
        if (playingSounds.has(id)) {
          this.#request({ kind: "stop", id, fadeUs: toInt64(fadeUs) });
        }
      },
    };
  }

  /** Falls silent, and lets the chart's sounds go. Another mixer of the same loader has them decoded again. */
  close(): void {
    this.lifetime.end();
  }

  /**
   * Whether the latest seek has still to be mixed.
   * @internal
   */
  protected get isSeeking(): boolean {
    return this.#doneSeekCount !== this.#seekCount;
  }

  /** @internal */
  protected abstract send(request: Request): void;

  /** @internal */
  protected abstract release(): void;

  /** @internal */
  protected async takeSoundsOf(loader: Loader | null): Promise<void> {
    await loader?.feed((pieces) => {
      this.send({ kind: "pieces", pieces });
    }, this.lifetime);
  }

  /** @internal */
  protected follow(status: Status): void {
    this.#doneSeekCount = status.seekCount;
    if (!this.isSeeking) {
      this.#timeUs = status.timeUs;
      this.#ended = status.ended;
    }
    for (const id of status.finishedSounds) {
      this.#playingSounds.delete(id);
    }
  }

  #slotsOf(note: ChartObject): number[] {
    if (!this.#chart?.mayHave(note)) {
      throw new PackError("argument", "the mixer is not playing the note's chart, or is playing other draws of it");
    }
    if (!SOUNDING_KINDS.includes(note.kind)) {
      throw new PackError("argument", `an object of the kind "${note.kind}" has no sound`);
    }
    const slots = [];
    for (let sound: ChartObject | null = note; sound; sound = sound.layered) {
      slots.push(sound.id);
    }
    return slots;
  }

  #request(request: Request): void {
    this.lifetime.check();
    this.send(request);
  }
}
