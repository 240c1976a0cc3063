/** Prints the bytes of buffers and WebAssembly memory that a song takes. It ends only if no worker is left running. */
import { Loader, OfflineMixer, Pack, readSummary } from "bmspack";
import { setImmediate } from "node:timers/promises";
import { packBytes } from "./project.mjs";

async function bytesInUse() {
  // Buffers are freed a turn after they are found dead.
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc();
    await setImmediate();
  }
  return process.memoryUsage().external;
}

const { decodedSize } = await readSummary(packBytes("long"));
const before = await bytesInUse();
const pack = await Pack.open(packBytes("long"));
const chart = await pack.loadChart();
const loader = await Loader.start(chart);
await loader.wait();
globalThis.kept = [pack, chart, loader, await OfflineMixer.open(loader)];
const whileOpen = (await bytesInUse()) - before;
pack.close();
console.log(JSON.stringify({ decodedSize, whileOpen, afterClosing: (await bytesInUse()) - before }));
