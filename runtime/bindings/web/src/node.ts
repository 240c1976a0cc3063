/** The package's entry point in Node. The build leaves its imports as they are, so it may take only index.ts. */
import { open, readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { usePlatform } from "./index.js";
import type { LocalFile, Thread, ThreadListener } from "./platform/platform.js";

export * from "./index.js";

async function compileModule(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL("./bmspack.wasm", import.meta.url)));
}

/** The file is open only for each read, so a pack that is never closed holds none. */
async function readPart(path: string, start: number, end: number): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(new Uint8Array(end - start), 0, end - start, start);
    if (bytesRead < buffer.length) {
      throw new Error("the file has become shorter");
    }
    return buffer;
  } finally {
    await file.close();
  }
}

async function openFile(name: string): Promise<LocalFile | undefined> {
  if (/^(https?|blob|data):/i.test(name)) {
    return undefined;
  }
  const path = /^file:/i.test(name) ? fileURLToPath(name) : resolve(name);
  const status = await stat(path);
  if (!status.isFile()) {
    throw new Error(status.isDirectory() ? "it is a folder" : "it is no regular file");
  }
  return { size: status.size, read: (start, end) => readPart(path, start, end) };
}

function startDecoderThread(listener: ThreadListener): Thread {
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

usePlatform({ compileModule, startDecoderThread, openFile });
