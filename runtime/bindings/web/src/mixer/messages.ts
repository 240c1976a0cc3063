/** What passes between a mixer's controls and its core, which may be on the audio thread. */
import type { Piece } from "../decoder/working-loader.js";
import type { Failure } from "../error.js";
import type { LoaderOptions, MixerOptions, PlayOptions, TriggerOptions } from "../options.js";
import type { ChartKey, PackTables } from "../wasm/native-pack.js";

export interface OwnSound extends PlayOptions {
  readonly samples: Int16Array;
  readonly sampleRate: number;
  readonly channels: number;
}

/** What the core needs to load the same chart as a loader has. */
export interface SongSetup {
  readonly tables: PackTables;
  readonly chart: ChartKey;
  readonly options: LoaderOptions;
}

export interface MixerSetup {
  readonly module: WebAssembly.Module;
  readonly song: SongSetup | undefined;
  readonly options: MixerOptions;
  readonly sampleRate: number;
  readonly format: "s16" | "f32";
}

/** Each has been checked where the call was made, since the audio thread cannot throw to the caller. */
export type Request =
  | { kind: "pieces"; pieces: readonly Piece[] }
  | { kind: "trigger"; slots: readonly number[]; options: TriggerOptions }
  | { kind: "stop-slot"; slot: number }
  | { kind: "volume"; which: number; gain: number; fadeUs: bigint }
  | { kind: "pause"; paused: boolean }
  | { kind: "rate"; rate: number }
  | { kind: "autoplay"; lanes: bigint }
  | { kind: "seek"; timeUs: bigint }
  | { kind: "play"; id: number; sound: OwnSound }
  | { kind: "stop"; id: number; fadeUs: bigint };

export interface Status {
  readonly timeUs: number;
  readonly ended: boolean;
  /** By which to tell a status from before the latest seek. */
  readonly seekCount: number;
  /** The game's own sounds that have ended since the last status. */
  readonly finishedSounds: readonly number[];
}

export const PROCESSOR_NAME = "bmspack-mixer";

export type ToWorklet = Request | { kind: "start" } | { kind: "close" };

export type FromWorklet =
  { kind: "started" } | { kind: "failed"; failure: Failure } | { kind: "status"; status: Status; clockMap: Uint8Array };
