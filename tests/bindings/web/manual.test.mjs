/** Runs each code block of docs/web.md and of the package's README, and the JavaScript of the project's README. */
import { Loader } from "bmspack";
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { dropPath, openEmptyPage } from "./support/browser.mjs";
import { BLACK, BLUE, GREEN, halvesImage, RED, steadySound } from "./support/media.mjs";
import { inCheckout, open, packSong, requireTool, zipFolder } from "./support/project.mjs";
import { Host } from "./support/server.mjs";

function examplesIn(language, path = inCheckout("docs/web.md")) {
  const blocks = readFileSync(path, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

copyFileSync("packs/sample.ck", "song.ck");

// The functions of the TypeScript blocks become a module, for Node and for a page.
const IMPORTS = `import { type Chart, type Cursor, Loader, Mixer, Pack, PackError, type Picture, readSummary } from "bmspack";`;
const exported = examplesIn("ts").map((block) => `${IMPORTS}\n${block.replace(/^(?=(async )?function)/gm, "export ")}`);
const [SONG_LIST, GAME, ERRORS, DROPPING] = exported.map((source, index) => {
  writeFileSync(`example-${index}.ts`, source);
  writeFileSync(`example-${index}.mjs`, requireTool("esbuild").transformSync(source, { loader: "ts" }).code);
  return `./example-${index}.mjs`;
});

test("the manual has no block that is not run here", () => {
  assert.deepEqual(
    ["html", "js", "ts"].map((language) => examplesIn(language).length),
    [1, 1, 4],
  );
});

test("the manual's functions pass the strict type checker", () => {
  const files = exported.map((_, index) => `example-${index}.ts`);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", ...files];
  const { status, stdout } = spawnSync(process.execPath, [requireTool.resolve("typescript/bin/tsc"), ...options]);
  assert.equal(status, 0, String(stdout));
});

test("the manual's page plays the song", async (t) => {
  writeFileSync("manual.html", examplesIn("html")[0]);
  const page = await openEmptyPage(t);
  await page.goto(`${page.url()}manual.html`);
  await page.click("button");
  // The first kick starts measure 1, which at 140 BPM is 4 * 60 / 140 seconds in.
  await page.getByText("1.714 s: lane 0").waitFor({ timeout: 120_000 });
});

test("each README's snippet sounds in a browser", async (t) => {
  const page = await openEmptyPage(t);
  const paths = [inCheckout("README.md"), "node_modules/bmspack/README.md"];
  const snippets = paths.flatMap((path) => examplesIn("js", path));
  assert.equal(snippets.length, 2);
  for (const [index, snippet] of snippets.entries()) {
    writeFileSync(`readme-${index}.mjs`, snippet);
    const peak = await page.evaluate(async (module) => {
      const context = new OfflineAudioContext(2, 5 * 44100, 44100);
      globalThis.AudioContext = function () {
        return context;
      };
      await import(module);
      return (await context.startRendering()).getChannelData(0).reduce((most, next) => Math.max(most, Math.abs(next)));
    }, `/readme-${index}.mjs`);
    assert.ok(peak > 0.1 && peak < 1, String(peak));
  }
});

test("the manual's program for Node renders the song, and ends by itself", () => {
  writeFileSync("render.mjs", examplesIn("js")[0]);
  execFileSync(process.execPath, ["render.mjs"]);
  const samples = readFileSync("song.raw");
  assert.ok(samples.length > 20 * 44100 * 4 && samples.some(Boolean));
});

test("the manual's song list gives a row, and a cover if there is one", async (t) => {
  const { songListRow, cover } = await import(SONG_LIST);
  packSong("bare", { "a.bms": "#TITLE Bare\n#00111:0101\n" });
  assert.equal(await songListRow("packs/bare.ck"), "Bare: 2 notes");
  assert.equal(await cover(await open(t, "bare")), null);
  const { width, height } = await cover(await open(t, "rich"));
  assert.deepEqual([width, height], [40, 30]);
});

test("the manual's game draws the layers and the notes, plays the note that is pressed, and rewinds", async (t) => {
  // Two notes, 125 ms apart, from 1 s on.
  packSong("game", {
    "a.bms":
      "#BPM 240\n#WAV01 half.wav\n#WAV02 eighth.wav\n#00111:0102000000000000\n" +
      "#BMP00 blue.bmp\n#BMP01 red.bmp\n#BMP02 green.bmp\n#00004:01\n#00007:02\n",
    "half.wav": steadySound(1 / 2, 1),
    "eighth.wav": steadySound(1 / 8, 1),
    "red.bmp": halvesImage(RED, RED),
    "green.bmp": halvesImage(BLACK, GREEN),
    "blue.bmp": halvesImage(BLUE, BLUE),
  });
  const page = await openEmptyPage(t);
  const result = await page.evaluate(async (module) => {
    const { drawFrame, press, rewind } = await import(module);
    const { Loader, Mixer, Pack } = await import("bmspack");
    const chart = await (await Pack.open("/packs/game.ck")).loadChart();
    const loader = await Loader.start(chart);
    await loader.wait();
    const audio = new OfflineAudioContext(2, 4410, 44100);
    const mixer = await Mixer.open(audio, loader, { startUs: 1_900_000 });
    const cursor = chart.openCursor([chart.info.lanes[0].channel]);
    const dueCounts = [[...cursor.due(mixer.clockUs())].length];
    rewind(mixer, cursor, 1_000_000);
    dueCounts.push([...cursor.due(mixer.clockUs())].length);

    const canvas = new OffscreenCanvas(600, 420).getContext("2d");
    const colorAt = (x, y) => [...canvas.getImageData(x, y, 1, 1).data];
    drawFrame(chart, loader, mixer, canvas);
    const colors = [colorAt(310, 10), colorAt(550, 10), colorAt(10, 404), colorAt(10, 354)];
    drawFrame(chart, loader, mixer, canvas, true);
    colors.push(colorAt(310, 10));

    press(chart, mixer, 0, new KeyboardEvent("keydown"));
    // An offline context outruns messages. The worklet has them all once it has answered a later mixer.
    await Mixer.open(audio, null);
    return { dueCounts, colors, level: (await audio.startRendering()).getChannelData(0)[2205] };
  }, GAME);
  assert.deepEqual(result, { dueCounts: [2, 1], colors: [RED, GREEN, BLACK, BLACK, BLUE], level: 1 / 4 });
});

test("the manual's wait asks to retry a download that failed", async (t) => {
  const { waitForStart } = await import(ERRORS);
  const host = await Host.startFor(t);
  const chart = await (await open(t, new URL(host.url("packs/long.ck")))).loadChart();
  host.interfere = () => ({ status: 403 });
  const loader = await Loader.start(chart);
  const questions = [];
  await waitForStart(loader, async (message) => {
    questions.push(message);
    host.interfere = () => undefined;
  });
  assert.match(questions.join(), /^\S+long\.ck: the server answered 403 Forbidden$/);
  assert.ok(loader.readyUs > 5_000_000);
});

test("the manual's drop opens a pack, a zip and a folder", async (t) => {
  const page = await openEmptyPage(t);
  await page.evaluate(async (module) => {
    const { openDropped } = await import(module);
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", async (event) => document.body.append((await openDropped(event)).summary.charts[0].title));
  }, DROPPING);
  for (const path of ["packs/rich.ck", zipFolder("packs/songs/rich"), "packs/songs/rich"]) {
    await dropPath(page, path);
  }
  await page.getByText("全部入り".repeat(3)).waitFor({ timeout: 120_000 });
});
