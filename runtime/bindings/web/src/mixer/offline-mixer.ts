import { checked, checkedOptions, oneOf, type Rules } from "../checks.js";
import { closedError, PackError } from "../error.js";
import type { Loader } from "../loader.js";
import { runtimeModule } from "../module.js";
import type { MixerOptions } from "../options.js";
import { LOADER, MIXER_RULES, MixerControls, SAMPLE_RATE } from "./controls.js";
import { BLOCK_FRAMES, MixerCore } from "./core.js";
import type { MixerSetup, Request } from "./messages.js";

export interface OfflineMixerOptions extends MixerOptions {
  /** The default is 44100. */
  readonly sampleRate?: number;
  /** "s16", the default, clamps; "f32" does not. */
  readonly format?: "s16" | "f32";
}

const OFFLINE_RULES: Rules<OfflineMixerOptions> = {
  ...MIXER_RULES,
  sampleRate: SAMPLE_RATE,
  format: oneOf(["s16", "f32"]),
};

/** The mixer on the calling thread: for Node, or to render a song. Frames that are not loaded yet play as silence. */
export class OfflineMixer extends MixerControls {
  readonly #samplesType: Int16ArrayConstructor | Float32ArrayConstructor;
  #core: MixerCore | undefined;

  /** A loader has one mixer at a time. Without a loader, it plays only your own sounds. */
  static async open(loader: Loader | null, options: OfflineMixerOptions = {}): Promise<OfflineMixer> {
    checked("the loader", loader, LOADER);
    const chosen = checkedOptions("OfflineMixer.open()", options, OFFLINE_RULES);
    const { sampleRate = 44100, format = "s16" } = chosen;
    const module = await runtimeModule();
    loader?.lifetime.check();
    const mixer = new OfflineMixer(loader, { module, song: loader?.songSetup, options: chosen, sampleRate, format });
    try {
      await mixer.takeSoundsOf(loader);
    } catch (error) {
      mixer.close();
      throw error;
    }
    return mixer;
  }

  private constructor(loader: Loader | null, setup: MixerSetup) {
    const core = new MixerCore(setup);
    super(loader);
    this.#core = core;
    this.#samplesType = setup.format === "f32" ? Float32Array : Int16Array;
    this.follow(core.takeStatus());
  }

  /** Fills `samples`, which is of the mixer's format, with the next interleaved stereo frames. */
  mix(samples: Int16Array | Float32Array): void {
    if (!this.#core) {
      throw closedError("mixer");
    }
    if (!(samples instanceof this.#samplesType) || samples.length % 2 !== 0) {
      throw new PackError("argument", `this mixer fills an even number of samples in a ${this.#samplesType.name}`);
    }
    for (let done = 0; done < samples.length; done += 2 * BLOCK_FRAMES) {
      const sampleCount = Math.min(samples.length - done, 2 * BLOCK_FRAMES);
      samples.set(this.#core.mix(sampleCount / 2).subarray(0, sampleCount), done);
    }
    this.follow(this.#core.takeStatus());
  }

  /** @internal */
  protected send(request: Request): void {
    this.#core?.carryOut(request);
  }

  /** @internal */
  protected release(): void {
    this.#core = undefined;
  }
}
