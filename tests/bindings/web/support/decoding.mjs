/** The browser's half of bench.mjs: decodes all the sounds of a pack in one of three ways, from bytes in memory. */
import { Loader, Pack } from "bmspack";

/** Enough that a contender pays for collecting its garbage. */
const RUNS = 8;
/** Chromium goes on starting up for a while after the page has loaded. */
const SETTLE_MS = 3000;

async function callHost(name, value = null) {
  const response = await fetch(`/${name}`, { method: "POST", body: JSON.stringify(value) });
  return response.json();
}

function contendersFor(packBytes, sounds, files) {
  // A context of each sound's own rate, so that the browser does not resample.
  const rates = new Set(sounds.map(({ sampleRate }) => sampleRate));
  const contexts = new Map(Array.from(rates, (rate) => [rate, new OfflineAudioContext(2, 1, rate)]));
  const decodeInBrowser = (sound, index) => contexts.get(sound.sampleRate).decodeAudioData(files[index].slice().buffer);
  return {
    // It refuses a few sounds, which only saves it time.
    browser: () => Promise.allSettled(sounds.map(decodeInBrowser)),
    async loader() {
      const pack = await Pack.open(packBytes);
      const loader = await Loader.start(await pack.loadChart("every-sound.bms"), { images: false });
      await loader.wait();
      pack.close();
    },
    async decodeSound() {
      const pack = await Pack.open(packBytes);
      await Promise.all(sounds.map(({ id }) => pack.decodeSound(id)));
      pack.close();
    },
  };
}

async function cpuSecondsPerRun(contender) {
  await contender();
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  const before = await callHost("cpu-seconds");
  for (let run = 0; run < RUNS; run++) {
    await contender();
  }
  return ((await callHost("cpu-seconds")) - before) / RUNS;
}

async function measure() {
  const query = new URLSearchParams(location.search);
  const packBytes = await (await fetch(query.get("pack"))).arrayBuffer();
  const pack = await Pack.open(packBytes);
  const sounds = pack.files.filter(({ kind, id, content }) => kind === "sound" && id === content);
  const files = await Promise.all(sounds.map(({ id }) => pack.readFile(id)));
  pack.close();
  return { seconds: await cpuSecondsPerRun(contendersFor(packBytes, sounds, files)[query.get("contender")]) };
}

await callHost("done", await measure().catch((error) => ({ failure: String(error) })));
