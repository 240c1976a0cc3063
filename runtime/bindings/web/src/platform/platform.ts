/** What differs between a browser and Node. */
import { BROWSER } from "./browser.js";

export interface Thread {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  /** A thread that is not busy does not keep Node running. */
  setBusy(isBusy: boolean): void;
  terminate(): void;
}

export interface ThreadListener {
  onMessage(message: unknown): void;
  onError(reason: string): void;
}

export interface LocalFile {
  readonly size: number;
  /** Gives these bytes in a buffer of their own. */
  readonly read: (start: number, end: number) => Promise<Uint8Array>;
}

export type ModuleName = "bmspack.wasm" | "song.wasm";

export interface Platform {
  compileModule(name: ModuleName): Promise<WebAssembly.Module>;
  startDecoderThread(listener: ThreadListener): Thread;
  startSongThread(listener: ThreadListener): Thread;
  /** Whether the song's thread can wait for a part of a Blob. */
  readonly readsBlobsInPlace: boolean;
  /** Each gives nothing for a URL that is to be fetched. */
  pathOf?(name: string): string | undefined;
  openFile?(name: string): Promise<LocalFile | undefined>;
}

export let platform = BROWSER;

/** Node's entry point is a small file beside the browser's, so that the package holds all the rest only once. */
export function usePlatform(other: Platform): void {
  platform = other;
}
