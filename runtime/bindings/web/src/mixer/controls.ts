import { PackError } from "../error.js";
import { Lifetime } from "../lifetime.js";
import type { Loader } from "../loader.js";
import type { PlayOptions, TriggerOptions } from "../options.js";
import type { Sound } from "../pack.js";
import { ENUMS } from "../wasm/layouts.js";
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

/** The limits of mixer.h. The mixer refuses what passes them, but on a thread that cannot throw to the caller. */
const RANGES = {
  gain: [0, 100],
  pan: [-1, 1],
  rate: [0.5, 2],
  lane: [0, 63],
  channels: [1, 8],
  sampleRate: [1, 1e6],
  fadeUs: [0, Number.MAX_SAFE_INTEGER],
} as const;

function inRange(name: keyof typeof RANGES, value: number): number {
  const [least, most] = RANGES[name];
  if (!(value >= least && value <= most)) {
    throw new PackError("argument", `${name} is ${value}, and must be from ${least} to ${most}`);
  }
  return value;
}

/** In C, a gain of 0 stands for the default. */
function gainOf({ gain = 1 }: PlayOptions): number {
  return Math.max(inRange("gain", gain), Number.MIN_VALUE);
}

/** What `Mixer` and `OfflineMixer` share. Each call takes effect with the next buffer, and fades where it would click. */
export abstract class MixerControls {
  /** @internal */
  protected readonly lifetime: Lifetime;
  readonly #playingSounds = new Set<number>();
  #soundCount = 0;
  #seekCount = 0;
  #timeUs: number;
  #ended = false;

  /** @internal */
  protected constructor(loader: Loader | null, startUs = 0) {
    this.#timeUs = startUs;
    this.lifetime = new Lifetime("mixer", loader?.lifetime, () => {
      this.#playingSounds.clear();
      this.release();
    });
  }

  /** The chart time of the next frame to be mixed. It moves in steps. */
  get timeUs(): number {
    return this.#timeUs;
  }

  /** Whether the chart's `endUs` has passed and its last sound has played out. */
  get ended(): boolean {
    return this.#ended;
  }

  /** Starts a sound slot: an object's `id`, that of each object `layered` on it, or a long note's `endId`. */
  trigger(slot: number, options: TriggerOptions = {}): void {
    const timeUs = options.timeUs === undefined ? undefined : toInt64(options.timeUs);
    this.#request({ kind: "trigger", slot, gain: gainOf(options), pan: inRange("pan", options.pan ?? 0), timeUs });
  }

  stopSlot(slot: number): void {
    this.#request({ kind: "stop-slot", slot });
  }

  /** Each volume starts at 1, and may be from 0 to 100. It moves in a straight line, over `fadeUs` or at least 5 ms. */
  setVolume(volume: Volume, gain: number, fadeUs = 0): void {
    const which = enumValue(ENUMS.volume, volume);
    this.#request({ kind: "volume", which, gain: inRange("gain", gain), fadeUs: toInt64(fadeUs) });
  }

  /** Holds the chart and its time. Your own sounds go on. */
  setPaused(paused: boolean): void {
    this.#request({ kind: "pause", paused });
  }

  /** How fast the chart plays, from 0.5 to 2. Its pitch follows. */
  setRate(rate: number): void {
    this.#request({ kind: "rate", rate: inRange("rate", rate) });
  }

  /** Whose notes the mixer plays by itself: those of every lane, of none, or of the lanes that are listed. */
  setAutoplay(lanes: boolean | readonly number[]): void {
    let mask = lanes === true ? -1n : 0n;
    for (const lane of typeof lanes === "boolean" ? [] : lanes) {
      mask |= 1n << toInt64(inRange("lane", lane));
    }
    this.#request({ kind: "autoplay", lanes: mask });
  }

  /** Goes on from this time, with the sounds that began earlier still ringing. A negative time gives a lead-in. */
  seek(timeUs: number): void {
    const request = { kind: "seek", timeUs: toInt64(timeUs) } as const;
    this.#seekCount++;
    this.#timeUs = timeUs;
    this.#ended = false;
    this.#request(request);
  }

  /** Plays a copy of a sound of your own, whatever the chart's time and rate. One past 32 at once ends unheard. */
  play(sound: Sound<Int16Array>, options: PlayOptions = {}): PlayingSound {
    if (!(sound.samples instanceof Int16Array)) {
      throw new PackError("argument", "a sound's samples must be an Int16Array");
    }
    const checked = {
      samples: sound.samples,
      sampleRate: inRange("sampleRate", sound.sampleRate),
      channels: inRange("channels", sound.channels),
      gain: gainOf(options),
      pan: inRange("pan", options.pan ?? 0),
      fadeInUs: inRange("fadeUs", options.fadeInUs ?? 0),
      fadeOutUs: inRange("fadeUs", options.fadeOutUs ?? 0),
      loop: options.loop ?? false,
    };
    const id = this.#soundCount++;
    const playingSounds = this.#playingSounds.add(id);
    this.#request({ kind: "play", id, sound: checked });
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
    if (status.seekCount === this.#seekCount) {
      this.#timeUs = status.timeUs;
      this.#ended = status.ended;
    }
    for (const id of status.finishedSounds) {
      this.#playingSounds.delete(id);
    }
  }

  #request(request: Request): void {
    this.lifetime.check();
    this.send(request);
  }
}
