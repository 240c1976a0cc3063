import { checked, checkedOptions, having, NUMBER, type Rule } from "../checks.js";
import { buffersIn } from "../decoder/messages.js";
import { fromFailure, PackError, reasonOf } from "../error.js";
import type { Loader } from "../loader.js";
import { runtimeModule } from "../module.js";
import type { MixerOptions } from "../options.js";
import { withRetries } from "../retries.js";
import { PageClock } from "./clock.js";
import { LOADER, MIXER_RULES, MixerControls } from "./controls.js";
import { type FromWorklet, type MixerSetup, PROCESSOR_NAME, type ToWorklet } from "./messages.js";

export interface AudioMixerOptions extends MixerOptions {
  /** The node to play into. The default is the context's destination. */
  readonly destination?: AudioNode;
}

const CONTEXT = having("destination", "an AudioContext");

function nodeOf(context: BaseAudioContext): Rule {
  return {
    wanted: "a node of the mixer's context",
    holds: (value) => (value as Partial<AudioNode> | null)?.context === context,
  };
}

function isLive(context: BaseAudioContext): context is AudioContext {
  return !("startRendering" in context);
}

/** An iPhone's switch mutes a page that has not said that its sound is what it is for. A page's own choice stands. */
function playThroughSilentSwitch(context: BaseAudioContext): void {
  const { audioSession } = navigator as { audioSession?: { type: string } };
  if (audioSession?.type === "auto" && isLive(context)) {
    audioSession.type = "playback";
  }
}

const worklets = new WeakMap<BaseAudioContext, Promise<void>>();
let failedWorkletCount = 0;

async function loadWorklet(context: BaseAudioContext): Promise<void> {
  const url = new URL("./worklet.js", import.meta.url);
  // A context never asks again for a URL that has failed.
  url.hash = failedWorkletCount > 0 ? String(failedWorkletCount) : "";
  try {
    await context.audioWorklet.addModule(url);
  } catch (error) {
    failedWorkletCount++;
    throw error;
  }
}

async function addWorklet(context: BaseAudioContext): Promise<void> {
  if (!("audioWorklet" in context)) {
    throw new PackError("unsupported", "the browser gives AudioWorklet only to pages from HTTPS or localhost");
  }
  const adding = worklets.get(context) ?? withRetries(() => loadWorklet(context));
  worklets.set(context, adding);
  try {
    await adding;
  } catch (error) {
    worklets.delete(context);
    throw new PackError("io", `cannot load the mixer: ${reasonOf(error)}`, "worklet.js");
  }
}

/** Plays a chart's sounds, and your own, in an AudioWorklet. Frames that are not loaded when due play as silence. */
export class Mixer extends MixerControls {
  readonly #node: AudioWorkletNode;
  readonly #clock: PageClock;
  readonly #loader: Loader | null;

  /** It plays as soon as the context runs. A loader has one mixer at a time; without one, only your own sounds play. */
  static async open(context: BaseAudioContext, loader: Loader | null, options: AudioMixerOptions = {}): Promise<Mixer> {
    checked("the context", context, CONTEXT);
    checked("the loader", loader, LOADER);
    const rules = { ...MIXER_RULES, destination: nodeOf(context) };
    const { destination = context.destination, ...mixing } = checkedOptions("Mixer.open()", options, rules);
    playThroughSilentSwitch(context);
    const [module] = await Promise.all([runtimeModule(), addWorklet(context)]);
    loader?.lifetime.check();
    const { sampleRate } = context;
    const mixer = new Mixer(context, loader, {
      module,
      song: loader?.songSetup,
      options: mixing,
      sampleRate,
      format: "f32",
    });
    try {
      if (mixing.startUs !== undefined) {
        loader?.seek(mixing.startUs);
      }
      await mixer.takeSoundsOf(loader);
      await mixer.#start();
      mixer.#node.connect(destination);
    } catch (error) {
      mixer.close();
      throw error;
    }
    return mixer;
  }

  private constructor(context: BaseAudioContext, loader: Loader | null, setup: MixerSetup) {
    const node = new AudioWorkletNode(context, PROCESSOR_NAME, {
      numberOfInputs: 0,
      outputChannelCount: [2],
      processorOptions: setup,
    });
    const clock = new PageClock(setup.module, context);
    super(loader, setup.options.startUs);
    this.#node = node;
    this.#clock = clock;
    this.#loader = loader;
  }

  /** It also turns the loader to that time, so that nothing before it holds play up. */
  override seek(timeUs: number): void {
    super.seek(timeUs);
    this.#loader?.seek(timeUs);
  }

  /** Going on also resumes a context that has been suspended, as by a phone call. Call it on a tap or a key then. */
  override setPaused(paused: boolean): void {
    super.setPaused(paused);
    const { context } = this.#node;
    if (!paused && context.state !== "running" && isLive(context)) {
      context.resume().catch(() => undefined);
    }
  }

  /**
   * The chart time that is being heard now, or at a time of `performance.now()` such as an event's `timeStamp`. Draw
   * and judge by it: it moves smoothly, and never goes back while `nowMs` does not. An earlier instant gives the time that
   * was heard then. After a seek it gives the new time at once, for earlier instants too, and moves on when that is heard.
   */
  clockUs(nowMs = performance.now()): number {
    this.lifetime.check();
    checked("nowMs", nowMs, NUMBER);
    return this.isSeeking ? this.timeUs : this.#clock.read(nowMs, this.timeUs);
  }

  /** @internal */
  protected send(message: ToWorklet): void {
    this.#node.port.postMessage(message, message.kind === "pieces" ? buffersIn(message) : []);
  }

  /** @internal */
  protected release(): void {
    this.send({ kind: "close" });
    this.#node.port.onmessage = null;
    this.#node.disconnect();
    this.#clock.close();
  }

  /** The worklet answers once it has taken in all that was sent before. */
  #start(): Promise<void> {
    this.lifetime.check();
    const { signal } = this.lifetime;
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => {
        reject(signal.reason as PackError);
      });
      this.#node.port.onmessage = ({ data }: MessageEvent<FromWorklet>) => {
        if (data.kind === "status") {
          this.#clock.follow(data.clockMap);
          this.follow(data.status);
        } else if (data.kind === "started") {
          resolve();
        } else {
          reject(fromFailure(data.failure));
        }
      };
      this.send({ kind: "start" });
    });
  }
}
