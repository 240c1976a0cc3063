/** Usage: bench.mjs SONGS. Prints the two tables of docs/web.md for a folder of songs. */
import { Pack, readSummary } from "bmspack";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, findProgram, runCommand } from "./support/project.mjs";
import { Host } from "./support/server.mjs";
import { costOfStarting } from "./support/start.mjs";

const ROUNDS = 3;
/** /proc counts CPU time in these. */
const TICK_SECONDS = 0.01;

/** Of all the processes of a group, with their threads that have ended. */
function cpuSecondsOf(group) {
  let ticks = 0;
  for (const id of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
      const [processGroup, user, system] = [fields[2], fields[11], fields[12]];
      ticks += processGroup === group ? user + system : 0;
    } catch {
      // It has ended meanwhile.
    }
  }
  return ticks * TICK_SECONDS;
}

/** Runs decoding.html in a Chromium of its own. No debugger drives it, since one would add its work to each worker. */
async function measureDecoding(host, path, contender) {
  const page = host.url(`support/decoding.html?contender=${contender}&pack=/${encodeURIComponent(path)}`);
  const flags = [...CHROMIUM_FLAGS, "--headless", "--no-first-run", "--disable-background-networking"];
  flags.push("--disable-component-update", "--disable-sync", `--user-data-dir=${mkdtempSync("profile-")}`);
  if (process.getuid() === 0) {
    flags.push("--no-sandbox");
  }
  const chromium = spawn(findProgram("chromium"), [...flags, page], { detached: true, stdio: "ignore" });
  // In a group of its own, it would outlive an interrupted benchmark.
  const endChromium = () => chromium.kill();
  process.once("exit", endChromium);
  const { seconds, failure } = await new Promise((resolve, reject) => {
    chromium.on("exit", () => reject(new Error("Chromium has ended early")));
    host.calls = { "cpu-seconds": () => cpuSecondsOf(chromium.pid), done: resolve };
  });
  process.off("exit", endChromium);
  endChromium();
  await once(chromium, "exit");
  if (failure) {
    throw new Error(failure);
  }
  return seconds;
}

/** Adds a chart that plays each sound once, within two minutes, since no real one plays them all. */
function addChartOfEverySound(path, sounds) {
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
    costs.push(await costOfStarting(path, name));
  }
  const most = (key) => Math.max(...costs.map((cost) => cost[key]));
  console.log(`| ${song} | ${most("requests")} | ${(100 * most("share")).toFixed(0)}% |`);
}

async function printDecoding(host, song, path) {
  const pack = await Pack.open(host.url(path));
  const sounds = pack.files.filter(({ kind }) => kind === "sound");
  pack.close();
  if (!sounds.every(({ name }) => name.endsWith(".ogg"))) {
    return;
  }
  addChartOfEverySound(path, sounds);
  const seconds = { browser: [], open: [], unopened: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [contender, times] of Object.entries(seconds)) {
      times.push(await measureDecoding(host, path, contender));
    }
  }
  const [theirs, ...ours] = Object.values(seconds).map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  const ratios = ours.map((time) => (time / theirs).toFixed(2));
  console.log(`| ${song} | ${sounds.length} | ${theirs.toFixed(2)} s | ${ratios.join(" | ")} |`);
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => process.exit(1));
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
console.log("\n| Song | Sounds | `decodeAudioData()` | `Loader` | With opening the pack |\n|---|---|---|---|---|");
for (const song of songs) {
  await printDecoding(host, song, `packs/${song}.ck`);
}
host.close();
