/** Usage: bench.mjs SONGS. Prints the two tables of docs/web.md for a folder of songs. */
import { Pack, readSummary } from "bmspack";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchChromium } from "./support/browser.mjs";
import { runCommand } from "./support/project.mjs";
import { Host } from "./support/server.mjs";
import { costOfStarting } from "./support/start.mjs";

const ROUNDS = 7;

/** In the page: fetches the pack and takes out the files, so that no contender waits for the network. */
async function prepare(url) {
  const { Loader, Pack } = await import("bmspack");
  const bytes = await (await fetch(url)).arrayBuffer();
  const pack = await Pack.open(bytes);
  const sounds = pack.files.filter(({ kind, id, content }) => kind === "sound" && id === content);
  const files = await Promise.all(sounds.map(({ id }) => pack.readFile(id)));
  const isVorbis = files.every((file) => file[0] === "O".charCodeAt(0));
  pack.close();

  // A context of each sound's own rate, so that the browser does not resample.
  const rates = new Set(sounds.map(({ sampleRate }) => sampleRate));
  const contexts = new Map([...rates].map((rate) => [rate, new OfflineAudioContext(2, 1, rate)]));
  globalThis.contenders = {
    browser: () => Promise.all(sounds.map(({ sampleRate }, i) => contexts.get(sampleRate).decodeAudioData(files[i].slice().buffer))),
    async decodeSound() {
      const opened = await Pack.open(bytes);
      await Promise.all(sounds.map(({ id }) => opened.decodeSound(id)));
      opened.close();
    },
    async loader() {
      const opened = await Pack.open(bytes);
      const loader = await Loader.start(await opened.loadChart("every-sound.bms"), { images: false });
      await loader.wait();
      opened.close();
    },
  };
  return { isVorbis, soundCount: sounds.length };
}

async function cpuSecondsOf(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The CPU time of all of Chromium's processes. The contenders take turns, and garbage is collected on their time. */
async function measureDecoding(browser, page) {
  const session = await browser.newBrowserCDPSession();
  const seconds = { browser: [], loader: [], decodeSound: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [contender, times] of Object.entries(seconds)) {
      const before = await cpuSecondsOf(session);
      await page.evaluate(async (name) => void (await globalThis.contenders[name]()), contender);
      await page.requestGC();
      times.push((await cpuSecondsOf(session)) - before);
    }
  }
  return Object.values(seconds).map(median);
}

/** Adds a chart that plays each sound once, within two minutes, since no real one plays them all. */
async function addChartOfEverySound(host, path) {
  const pack = await Pack.open(host.url(path));
  const sounds = pack.files.filter(({ kind }) => kind === "sound");
  pack.close();
  const lines = sounds.flatMap(({ name }, index) => {
    const id = (index + 1).toString(36).padStart(2, "0");
    const measure = String(Math.floor((60 * index) / sounds.length)).padStart(3, "0");
    return [`#WAV${id} ${name}`, `#${measure}01:${id}`];
  });
  writeFileSync("every-sound.bms", ["#BPM 120", ...lines].join("\n"));
  runCommand("add", path, "every-sound.bms");
}

async function printStart(host, song, path) {
  const costs = [];
  for (const { name } of (await readSummary(host.url(path))).charts) {
    costs.push(await costOfStarting(host, path, name));
  }
  const most = (key) => Math.max(...costs.map((cost) => cost[key]));
  console.log(`| ${song} | ${most("requests")} | ${(100 * most("share")).toFixed(0)}% |`);
}

async function printDecoding(browser, host, song, path) {
  await addChartOfEverySound(host, path);
  const page = await browser.newPage();
  await page.goto(host.url());
  const { isVorbis, soundCount } = await page.evaluate(prepare, host.url(path));
  if (isVorbis) {
    const [theirs, ...ours] = await measureDecoding(browser, page);
    const ratios = ours.map((seconds) => (seconds / theirs).toFixed(2));
    console.log(`| ${song} | ${soundCount} | ${theirs.toFixed(2)} s | ${ratios.join(" | ")} |`);
  }
  await page.close();
}

const folder = process.argv[2];
const songs = readdirSync(folder);
const host = await Host.start();
mkdirSync("packs");
console.log("\n| Song | Requests | Share of the pack |\n|---|---|---|");
for (const song of songs) {
  runCommand("pack", join(folder, song), "-o", `packs/${song}.ck`);
  await printStart(host, song, `packs/${song}.ck`);
}
const browser = await launchChromium();
console.log(`\nChromium ${browser.version()}\n`);
console.log("| Song | Sounds | `decodeAudioData()` | `Loader` | `decodeSound()` |\n|---|---|---|---|---|");
for (const song of songs) {
  await printDecoding(browser, host, song, `packs/${song}.ck`);
}
await browser.close();
host.close();
