/** The package's entry point in Node. The build leaves its imports as they are, so it may take only index.ts. */
import { open, readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { usePlatform } from "./index.js";
import type { LocalFile, ModuleName, Thread, ThreadListener } from "./platform/platform.js";

export * from "./index.js";

async function compileModule(name: ModuleName): Promise<WebAssembly.Module> {
  return WebAssembly.compile(
    await readFile(
      name === "song.wasm" ? new URL("./song.wasm", import.meta.url) : new URL("./bmspack.wasm", import.meta.url),
    ),
  );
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

function pathOf(name: string): string | undefined {
  if (/^(https?|blob|data):/i.test(name)) {
    return undefined;
  }
  return /^file:/i.test(name) ? fileURLToPath(name) : resolve(name);
}

async function openFile(name: string): Promise<LocalFile | undefined> {
  const path = pathOf(name);
  if (path === undefined) {
    return undefined;
  }
  const status = await stat(path);
  if (!status.isFile() && !status.isDirectory()) {
    throw new Error("it is no regular file");
  }
  // With no bytes a folder is no pack, and so is tried as a song.
  return { size: status.isFile() ? status.size : 0, read: (start, end) => readPart(path, start, end) };
}

function startThread(script: URL, listener: ThreadListener): Thread {
  // The program's own flags, such as --input-type, need not suit a worker.
  const worker = new Worker(script, { execArgv: [] });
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

usePlatform({
  compileModule,
  startDecoderThread: (listener) => startThread(new URL("./node-worker.js", import.meta.url), listener),
  startSongThread: (listener) => startThread(new URL("./node-song-worker.js", import.meta.url), listener),
  readsBlobsInPlace: false,
  pathOf,
  openFile,
});
