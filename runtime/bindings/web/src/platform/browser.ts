// Bundlers find the files to copy by this very spelling of `new URL()` and `new Worker()`.
import { withRetries } from "../retries.js";
import type { ModuleName, Platform, Thread, ThreadListener } from "./platform.js";

/** Enough for the slowest line that could stream a song. */
const MODULE_TIMEOUT_MS = 30_000;

async function fetchModule(name: ModuleName): Promise<ArrayBuffer> {
  const signal = AbortSignal.timeout(MODULE_TIMEOUT_MS);
  const url =
    name === "song.wasm" ? new URL("./song.wasm", import.meta.url) : new URL("./bmspack.wasm", import.meta.url);
  const response = await fetch(url, { signal });
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  return response.arrayBuffer();
}

async function compileModule(name: ModuleName): Promise<WebAssembly.Module> {
  // compileStreaming() would insist on a content type that not every host sends.
  return WebAssembly.compile(await withRetries(() => fetchModule(name)));
}

function threadOf(worker: Worker, script: string, listener: ThreadListener): Thread {
  worker.onmessage = ({ data }) => {
    listener.onMessage(data);
  };
  worker.onerror = (event: Event) => {
    listener.onError(event instanceof ErrorEvent ? event.message : `cannot load ${script}`);
  };
  return {
    post(message, transfer) {
      worker.postMessage(message, transfer);
    },
    setBusy: () => undefined,
    terminate() {
      worker.terminate();
    },
  };
}

export const BROWSER: Platform = {
  compileModule,
  readsBlobsInPlace: true,
  startDecoderThread: (listener) =>
    threadOf(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }), "worker.js", listener),
  startSongThread: (listener) =>
    threadOf(new Worker(new URL("./song-worker.js", import.meta.url), { type: "module" }), "song-worker.js", listener),
};
