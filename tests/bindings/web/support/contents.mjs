/** All that a song gives a game, whichever way it is stored. It runs in Node and in a page. */
import { Loader, OfflineMixer, Pack } from "bmspack";

async function digestOf(array) {
  const digest = await crypto.subtle.digest("SHA-1", array);
  return String(new Uint32Array(digest));
}

async function fileContents(pack, { id, name, kind, size, sampleRate, channels, width }) {
  const decoded = { sound: async () => (await pack.decodeSound(id)).samples };
  decoded.image = async () => (await pack.decodeImage(id)).pixels;
  const digest = await digestOf(await (decoded[kind]?.() ?? pack.readFile(id)));
  return { name, kind, size, sampleRate, channels, width, digest };
}

async function chartContents(pack, name) {
  const chart = await pack.loadChart(name, { seed: 7 });
  const { info, headers, bars, timing, objects } = chart;
  const sounds = Array.from({ length: info.soundSlotCount }, (_, id) => chart.soundSlot(id));
  const images = Array.from({ length: info.imageSlotCount }, (_, id) => chart.imageSlot(id));
  chart.close();
  return {
    info,
    headers,
    tables: await digestOf(new TextEncoder().encode(JSON.stringify([bars, timing, objects, sounds, images]))),
  };
}

/** The first ten seconds, through a loader. */
async function firstSound(pack) {
  const loader = await Loader.start(await pack.loadChart(undefined, { seed: 7 }), { endUs: 10_000_000 });
  await loader.wait();
  const samples = new Int16Array(2 * 441_000);
  (await OfflineMixer.open(loader, { autoplay: true })).mix(samples);
  return digestOf(samples);
}

export async function contentsOf(source, { plays = false, ...options } = {}) {
  const pack = await Pack.open(source, options);
  try {
    const { charts, cover, preview } = pack.summary;
    return {
      listed: JSON.stringify([charts.map((chart) => ({ ...chart, loudnessLufs: null })), cover, preview]),
      sound: plays && (await firstSound(pack)),
      charts: await Promise.all(charts.map(({ name }) => chartContents(pack, name))),
      files: await Promise.all(pack.files.map((file) => fileContents(pack, file))),
    };
  } finally {
    pack.close();
  }
}
