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

async function loadEverySound(pack) {
  const chart = await pack.loadChart("every-sound.bms");
  const loader = await Loader.start(chart, { images: false });
  await loader.wait();
  chart.close();
}

async function contendersFor(packBytes) {
  const openPack = await Pack.open(packBytes);
  const sounds = openPack.files.filter(({ kind, id, content }) => kind === "sound" && id === content);
  const files = await Promise.all(sounds.map(({ id }) => openPack.readFile(id)));
  // A context of each sound's own rate, so that the browser does not resample.
  const rates = new Set(sounds.map(({ sampleRate }) => sampleRate));
  const contexts = new Map(Array.from(rates, (rate) => [rate, new OfflineAudioContext(2, 1, rate)]));
  const decodeInBrowser = (sound, index) => contexts.get(sound.sampleRate).decodeAudioData(files[index].slice().buffer);
  return {
    // It refuses a few sounds, which only saves it time.
    browser: () => Promise.allSettled(sounds.map(decodeInBrowser)),
    open: () => loadEverySound(openPack),
    async unopened() {
      const pack = await Pack.open(packBytes);
      await loadEverySound(pack);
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
  const contenders = await contendersFor(packBytes);
  return { seconds: await cpuSecondsPerRun(contenders[query.get("contender")]) };
}

await callHost("done", await measure().catch((error) => ({ failure: String(error) })));
