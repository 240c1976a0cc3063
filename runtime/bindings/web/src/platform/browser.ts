// Bundlers find the files to copy by this very spelling of `new URL()` and `new Worker()`.
import type { Platform, Thread, ThreadListener } from "./platform.js";

async function compileModule(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("./bmspack.wasm", import.meta.url));
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  // compileStreaming() would insist on a content type that not every host sends.
  return WebAssembly.compile(await response.arrayBuffer());
}

function startDecoderThread(listener: ThreadListener): Thread {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => {
    listener.onMessage(data);
  };
  worker.onerror = (event: Event) => {
    listener.onError(event instanceof ErrorEvent ? event.message : "cannot load worker.js");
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

export const BROWSER: Platform = { compileModule, startDecoderThread };
