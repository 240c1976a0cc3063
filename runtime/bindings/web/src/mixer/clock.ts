import { PackError } from "../error.js";
import type { Pointer } from "../wasm/exports.js";
import { Runtime } from "../wasm/runtime.js";
import { toInt64 } from "../wasm/values.js";

/** The mixer's smooth clock, on the page's thread and in the time of `performance.now()`. wasm/clock.c says how. */
export class PageClock {
  readonly #runtime: Runtime;
  readonly #context: BaseAudioContext;
  readonly #clock: Pointer;
  readonly #map: Pointer;

  constructor(module: WebAssembly.Module, context: BaseAudioContext) {
    this.#runtime = new Runtime(module);
    this.#context = context;
    const { c } = this.#runtime;
    this.#map = this.#runtime.allocate(c.bpkw_clock_map_size());
    this.#clock = c.bpkw_clock_open(context.sampleRate);
    if (!this.#clock) {
      throw new PackError("memory", "cannot allocate the mixer's clock");
    }
    context.addEventListener("statechange", this.#forgetStamps);
  }

  /** Call it as soon as a map arrives. */
  follow(clockMap: Uint8Array): void {
    // An offline context has neither, and not every browser has the second.
    const { baseLatency = 0, outputLatency = 0 } = this.#context as Partial<AudioContext>;
    const delayUs = toInt64((baseLatency + outputLatency) * 1e6);
    const map = this.#runtime.copyIn(this.#map, clockMap);
    this.#runtime.c.bpkw_clock_follow(this.#clock, map, toInt64(performance.now() * 1000), delayUs);
  }

  read(nowMs: number, unstampedUs: number): number {
    return Number(this.#runtime.c.bpkw_clock_read(this.#clock, toInt64(nowMs * 1000), toInt64(unstampedUs)));
  }

  close(): void {
    this.#context.removeEventListener("statechange", this.#forgetStamps);
    this.#runtime.close();
  }

  readonly #forgetStamps = (): void => {
    this.#runtime.c.bpkw_clock_forget_stamps(this.#clock);
  };
}
