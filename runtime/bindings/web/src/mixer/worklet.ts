/** The mixer on the audio thread. */
import { toFailure } from "../error.js";
import { MixerCore } from "./core.js";
import { type FromWorklet, type MixerSetup, PROCESSOR_NAME, type ToWorklet } from "./messages.js";

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: unknown): void;

/**
 * A status goes out after this many calls. The browser makes a burst of calls for each buffer of the sound card, and the
 * clock needs a status from a burst's last call now and then: so this is a prime that is no usual length of a burst.
 */
const CALLS_PER_STATUS = 7;

/** Good enough for the messages that opening a mixer can fail with. */
function decodeAscii(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}

class MixerProcessor extends AudioWorkletProcessor {
  #core: MixerCore | undefined;
  #isStarted = false;
  #callCount = 0;

  constructor({ processorOptions }: { processorOptions: MixerSetup }) {
    super();
    try {
      this.#core = new MixerCore(processorOptions, decodeAscii);
    } catch (error) {
      this.#post({ kind: "failed", failure: toFailure(error) });
    }
    this.port.onmessage = ({ data }: MessageEvent<ToWorklet>) => {
      this.#take(data);
    };
  }

  process(_inputs: unknown, outputs: [[Float32Array, Float32Array]]): boolean {
    const core = this.#core;
    if (!core || !this.#isStarted) {
      return core !== undefined;
    }
    const left = outputs[0][0];
    const right = outputs[0][1];
    const samples = core.mix(left.length);
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = samples[2 * frame] ?? 0;
      right[frame] = samples[2 * frame + 1] ?? 0;
    }
    if (this.#callCount++ % CALLS_PER_STATUS === 0) {
      this.#post({ kind: "status", status: core.takeStatus(), clockMap: core.copyClockMap() });
    }
    return true;
  }

  #take(message: ToWorklet): void {
    if (message.kind === "start") {
      this.#isStarted = true;
      this.#post({ kind: "started" });
    } else if (message.kind === "close") {
      this.#core = undefined;
      this.port.close();
    } else {
      this.#core?.carryOut(message);
    }
  }

  #post(message: FromWorklet): void {
    this.port.postMessage(message);
  }
}

registerProcessor(PROCESSOR_NAME, MixerProcessor);
