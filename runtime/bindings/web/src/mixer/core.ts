import type { Piece } from "../decoder/working-loader.js";
import type { TriggerOptions } from "../options.js";
import type { Pointer } from "../wasm/exports.js";
import { BPK, STRUCTS } from "../wasm/layouts.js";
import { NativePack } from "../wasm/native-pack.js";
import { Runtime } from "../wasm/runtime.js";
import { flagIf, gainFields, toInt64 } from "../wasm/values.js";
import type { MixerSetup, OwnSound, Request, SongSetup, Status } from "./messages.js";

/** The most frames of one `mix()`. */
export const BLOCK_FRAMES = 4096;
const BLOCK_SAMPLES = 2 * BLOCK_FRAMES;

/** A `bpk_mixer`, in a runtime of its own that holds the chart's sounds. Dropping it frees them. */
export class MixerCore {
  readonly #runtime: Runtime;
  readonly #loader: Pointer = 0;
  readonly #mixer: Pointer;
  readonly #block: Pointer;
  readonly #blockType: Int16ArrayConstructor | Float32ArrayConstructor;
  #blockView: Int16Array | Float32Array = new Int16Array(0);
  /** By the ids that the controls give them. */
  readonly #ownSounds = new Map<number, { playing: number; samples: Pointer }>();
  #seekCount = 0;

  constructor({ module, song, options, sampleRate, format }: MixerSetup, decodeText?: (bytes: Uint8Array) => string) {
    const runtime = new Runtime(module, decodeText);
    this.#runtime = runtime;
    const { chart, loader } = song ? openSong(runtime, song) : { chart: 0, loader: 0 };
    this.#loader = loader;
    this.#mixer = runtime.open((mixer, error) => {
      const chosen = runtime.temporaryOptions(STRUCTS.mixerOptions, {
        ...gainFields(options.gain),
        sampleRate,
        format: format === "f32" ? BPK.SAMPLES_F32 : BPK.SAMPLES_S16,
        flags:
          flagIf(options.autoplay, BPK.MIXER_AUTOPLAY) |
          flagIf(options.limit === false, BPK.MIXER_NO_LIMIT) |
          flagIf(options.declick === false, BPK.MIXER_NO_DECLICK),
      });
      return runtime.c.bpk_mixer_open(chart, loader, chosen, mixer, error);
    });
    this.#blockType = format === "f32" ? Float32Array : Int16Array;
    this.#block = runtime.allocate(BLOCK_SAMPLES * this.#blockType.BYTES_PER_ELEMENT);
    if (options.startUs) {
      runtime.c.bpk_mixer_seek(this.#mixer, toInt64(options.startUs));
    }
    if (options.paused) {
      this.carryOut({ kind: "pause", paused: true });
    }
  }

  /** Returns a block that starts with the frames, interleaved. It lasts until the next call. */
  mix(frameCount: number): Int16Array | Float32Array {
    this.#runtime.c.bpk_mixer_mix(this.#mixer, this.#block, frameCount);
    // A view is empty once the memory has grown.
    if (this.#blockView.length === 0) {
      this.#blockView = new this.#blockType(this.#runtime.c.memory.buffer, this.#block, BLOCK_SAMPLES);
    }
    return this.#blockView;
  }

  carryOut(request: Request): void {
    this.#runtime.scoped(() => {
      this.#queue(request);
    });
  }

  takeStatus(): Status {
    const { c } = this.#runtime;
    const finishedSounds: number[] = [];
    for (const [id, { playing, samples }] of this.#ownSounds) {
      if (!playing || !c.bpk_mixer_is_playing(this.#mixer, playing)) {
        c.free(samples);
        this.#ownSounds.delete(id);
        finishedSounds.push(id);
      }
    }
    const timeUs = Number(c.bpk_mixer_time_us(this.#mixer));
    return { timeUs, ended: c.bpk_mixer_ended(this.#mixer) !== 0, seekCount: this.#seekCount, finishedSounds };
  }

  copyClockMap(): Uint8Array<ArrayBuffer> {
    const { c } = this.#runtime;
    return this.#runtime.bytesAt(c.bpkw_mixer_clock_map(this.#mixer), c.bpkw_clock_map_size()).slice();
  }

  #queue(request: Request): void {
    const { c } = this.#runtime;
    const mixer = this.#mixer;
    switch (request.kind) {
      case "pieces":
        this.#receive(request.pieces);
        break;
      case "trigger":
        this.#trigger(request.slots, request.options);
        break;
      case "stop-slot":
        this.#withRoom(() => c.bpk_mixer_stop_slot(mixer, request.slot));
        break;
      case "volume":
        this.#withRoom(() => c.bpk_mixer_set_volume(mixer, request.which, request.gain, request.fadeUs));
        break;
      case "pause":
        this.#withRoom(() => c.bpk_mixer_set_paused(mixer, Number(request.paused)));
        break;
      case "rate":
        this.#withRoom(() => c.bpk_mixer_set_rate(mixer, request.rate));
        break;
      case "autoplay":
        this.#withRoom(() => c.bpk_mixer_set_autoplay(mixer, request.lanes));
        break;
      case "seek":
        this.#seekCount++;
        c.bpk_mixer_jump(mixer, request.timeUs);
        break;
      case "play":
        this.#play(request.id, request.sound);
        break;
      case "stop":
        this.#stop(request.id, request.fadeUs);
        break;
    }
  }

  /**
   * Requests wait for the next buffer, so that seeks merge. But they come on the mixing thread, which can empty the
   * mixer's queue when that is full.
   */
  #withRoom(request: () => number): number {
    const result = request();
    if (result) {
      return result;
    }
    this.mix(0);
    return request();
  }

  #trigger(slots: readonly number[], { gain, pan, timeUs }: TriggerOptions): void {
    const runtime = this.#runtime;
    const options = runtime.temporaryOptions(STRUCTS.triggerOptions, {
      ...gainFields(gain),
      pan,
      timeUs: timeUs === undefined ? 0 : runtime.temporaryCopy(BigInt64Array.of(toInt64(timeUs))),
    });
    for (const slot of slots) {
      this.#withRoom(() => runtime.c.bpk_mixer_trigger_with(this.#mixer, slot, options));
    }
  }

  #receive(pieces: readonly Piece[]): void {
    const runtime = this.#runtime;
    for (const { file, firstFrame, run, bytes } of pieces) {
      runtime.copyIn(runtime.c.bpkw_loader_receive(this.#loader, file, BigInt(firstFrame), ...run), bytes);
    }
  }

  #play(id: number, sound: OwnSound): void {
    const runtime = this.#runtime;
    const samples = runtime.copyIn(runtime.allocate(sound.samples.byteLength), sound.samples);
    const frameCount = Math.floor(sound.samples.length / sound.channels);
    const flags = flagIf(sound.loop, BPK.SOUND_LOOP);
    const described = runtime.temporaryOptions(STRUCTS.ownSound, {
      ...sound,
      ...gainFields(sound.gain),
      samples,
      frameCount,
      flags,
    });
    this.#ownSounds.set(id, {
      playing: this.#withRoom(() => runtime.c.bpk_mixer_play(this.#mixer, described)),
      samples,
    });
  }

  #stop(id: number, fadeUs: bigint): void {
    const playing = this.#ownSounds.get(id)?.playing;
    if (playing) {
      this.#withRoom(() => this.#runtime.c.bpk_mixer_stop(this.#mixer, playing, fadeUs));
    }
  }
}

/** The loader does no work. It makes room for the sounds, which come from the worker. */
function openSong(runtime: Runtime, song: SongSetup): { chart: Pointer; loader: Pointer } {
  const pack = NativePack.fromTables(runtime, song.tables);
  const chart = pack.loadChart(song.chart);
  const loader = runtime.open((handle, error) => {
    const options = pack.temporaryLoaderOptions({ ...song.options, images: false });
    return runtime.c.bpk_loader_start(pack.pointer, chart, options, handle, error);
  });
  return { chart, loader };
}
