import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import type { Thread, ThreadListener } from "./platform.js";

export async function compileModule(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL("./bmspack.wasm", import.meta.url)));
}

export function startDecoderThread(listener: ThreadListener): Thread {
  // The program's own flags, such as --input-type, need not suit a worker.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", (message) => {
    listener.onMessage(message);
  });
  worker.on("error", (error) => {
    listener.onError(error.message);
  });
  return {
    post(message, transfer) {
      worker.postMessage(message, transfer);
    },
    setBusy(isBusy) {
      if (isBusy) {
        worker.ref();
      } else {
        worker.unref();
      }
    },
    terminate() {
      void worker.terminate();
    },
  };
}
