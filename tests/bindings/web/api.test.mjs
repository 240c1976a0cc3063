/** Errors, closing and the loader's options. */
import { Loader, OfflineMixer, Pack, PackError, readSummary } from "bmspack";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { open, packBytes } from "./support/project.mjs";

const fileId = (pack, name) => pack.files.find((file) => file.name === name).id;

async function mixOneSecond(loader, options) {
  const mixer = await OfflineMixer.open(loader, { autoplay: true, ...options });
  const samples = new Int16Array(2 * 44100);
  mixer.mix(samples);
  mixer.close();
  return samples;
}

test("a pack opens from a Blob, a buffer or a view, which stay whole", async (t) => {
  const bytes = new Uint8Array(packBytes("rich"));
  const padded = new Uint8Array([1, 2, 3, ...bytes]);
  for (const source of [new Blob([bytes]), bytes.buffer, padded.subarray(3)]) {
    const text = await (await open(t, source)).readFile("readme.txt");
    assert.equal(new TextDecoder().decode(text), "Carried as it is.\n");
  }
  assert.deepEqual(padded.subarray(3), bytes);
});

test("in Node a pack opens from a path or a file: URL, and a failure names the file", async () => {
  copyFileSync("packs/rich.ck", "packs/songs/曲 #1%.pack");
  for (const source of [
    "packs/songs/曲 #1%.pack",
    resolve("packs/rich.ck"),
    pathToFileURL("packs/songs/曲 #1%.pack"),
  ]) {
    const pack = await Pack.open(source);
    assert.equal(new TextDecoder().decode(await pack.readFile("readme.txt")), "Carried as it is.\n");
    assert.deepEqual(await readSummary(source), pack.summary);
    pack.close();
  }
  await assert.rejects(Pack.open("absent.ck"), { code: "io", file: "absent.ck", reason: /no such file/ });
  await assert.rejects(Pack.open("packs"), { code: "source", file: "packs", reason: /holds no chart/ });
  await assert.rejects(Pack.open("api.test.mjs"), { code: "not-a-pack", file: "api.test.mjs" });
});

test("errors are PackErrors with the runtime's code, message and file", async (t) => {
  await assert.rejects(Pack.open(new TextEncoder().encode("#TITLE not packed".repeat(9))), (error) => {
    return error instanceof PackError && error.code === "not-a-pack" && /not a .*pack/.test(error.message);
  });
  await assert.rejects(Pack.open(7), { code: "argument" });
  const pack = await open(t, "instant");
  await assert.rejects(pack.loadChart("無.bms"), { code: "not-found", file: "無.bms" });
  await assert.rejects(pack.decodeImage("absent.png"), { code: "not-found", file: "absent.png" });
  await assert.rejects(pack.decodeImage("鍵.wav"), { code: "argument", file: "鍵.wav" });
  await assert.rejects(pack.readFile("鍵.wav"), { code: "unsupported", file: "鍵.wav" });
  await assert.rejects(Loader.start(await pack.loadChart(), { memoryLimit: 1000 }), { code: "limit", file: "all.bms" });
});

test("the mixer refuses what is out of range where the call is made", async () => {
  const mixer = await OfflineMixer.open(null);
  assert.throws(() => mixer.setRate(3), { message: "rate is 3, and must be from 0.5 to 2" });
  assert.throws(() => mixer.setVolume("music", 1), {
    message: 'the volume is "music", and must be one of "all", "background", "keys"',
  });
  assert.throws(() => mixer.seek(NaN), { code: "argument" });
  assert.throws(() => mixer.mix(new Float32Array(2)), { message: /Int16Array/ });
});

test("a damaged sound is named, and the others still load", async (t) => {
  const bytes = packBytes("long");
  bytes[bytes.length >> 1] ^= 0xff;
  const loader = await Loader.start(await (await open(t, bytes)).loadChart());
  await assert.rejects(loader.wait(), { code: "corrupt", file: /^\d\d\.wav$/ });
  assert.equal(loader.readyUs, Infinity);
  assert.ok((await mixOneSecond(loader, { startUs: 78_000_000 })).some(Boolean));
});

test("draws choose the branches, and a channel's objects are those of the table", async (t) => {
  const chart = await (await open(t, "rich")).loadChart("all.bms", { draws: [3] });
  const channel = parseInt("13", 36);
  const notes = chart.channelObjects(channel);
  assert.deepEqual(
    notes.map(({ id }) => id),
    [6, 5, 3, 3, 3],
  );
  assert.ok(notes.every((note) => chart.objects.includes(note)));
  const cursor = chart.openCursor([channel]);
  cursor.seek(notes[2].timeUs);
  assert.deepEqual([...cursor.due(Infinity)], notes.slice(2));
});

test("the loader has each image, and a layer's also with its black keyed out", async (t) => {
  const pack = await open(t, "rich");
  const loader = await Loader.start(await pack.loadChart());
  await loader.wait();
  const layer = fileId(pack, "layer.bmp");
  assert.equal(loader.progress, 1);
  assert.deepEqual(loader.image(layer), await pack.decodeImage(layer));
  assert.deepEqual(loader.image(layer, true), await pack.decodeImage(layer, { blackTransparent: true }));
  assert.equal(loader.image(null), null);
});

test("an image window follows the time", async (t) => {
  const pack = await open(t, "long");
  const loader = await Loader.start(await pack.loadChart(), { imageWindowUs: 3_000_000 });
  const held = () => pack.files.filter(({ id }) => loader.image(id)).map(({ name }) => name);
  await loader.wait();
  assert.deepEqual(held(), ["01.bmp", "02.bmp"]);
  loader.setTime(40_500_000);
  // The worker answers in order.
  await pack.readFile("a.bms");
  assert.deepEqual(held(), ["21.bmp", "22.bmp"]);
});

test("loading from the middle of a sound gives what loading all gives", async (t) => {
  const chart = await (await open(t, "rich")).loadChart();
  const whole = await Loader.start(chart);
  const stretch = await Loader.start(chart, { startUs: 3_000_000, endUs: 4_500_000 });
  const onward = await Loader.start(chart, { startUs: 3_000_000 });
  await Promise.all([whole.wait(), stretch.wait(), onward.wait()]);
  const expected = await mixOneSecond(whole, { startUs: 3_000_000 });
  assert.ok(expected.some(Boolean));
  assert.deepEqual(await mixOneSecond(stretch, { startUs: 3_000_000 }), expected);
  assert.deepEqual(await mixOneSecond(onward), await mixOneSecond(whole));
});

test("a loader takes one mixer at a time", async (t) => {
  const loader = await Loader.start(await (await open(t, "rich")).loadChart());
  await OfflineMixer.open(loader);
  await assert.rejects(OfflineMixer.open(loader), { message: /has a mixer already/ });
});

test("closing a pack closes all that came from it, and ends what waits", async (t) => {
  const pack = await open(t, "long");
  const chart = await pack.loadChart();
  const { objects } = chart;
  const cursor = chart.openCursor();
  const loader = await Loader.start(chart);
  const mixer = await OfflineMixer.open(loader);
  const waiting = Promise.allSettled([loader.wait(), pack.decodeSound("40.wav")]);
  pack.close();
  assert.deepEqual(
    (await waiting).map(({ reason }) => reason.code),
    ["cancelled", "cancelled"],
  );
  assert.throws(() => chart.positionAt(0), { message: "the chart is closed" });
  assert.throws(() => cursor.seek(0), { message: "the cursor is closed" });
  assert.throws(() => mixer.mix(new Int16Array(2)), { message: "the mixer is closed" });
  await assert.rejects(pack.loadChart(), { message: "the pack is closed" });
  [mixer, loader, cursor, chart].forEach((closed) => closed.close());
  assert.equal(objects.at(-1).kind, "bar");
});

test("memory is returned on close, though the program keeps the objects", () => {
  const { stdout, stderr } = spawnSync(process.execPath, ["--expose-gc", "support/memory.mjs"], { encoding: "utf8" });
  assert.equal(stderr, "");
  const { decodedSize, whileOpen, afterClosing } = JSON.parse(stdout);
  assert.ok(whileOpen > decodedSize, stdout);
  assert.ok(afterClosing < decodedSize / 10, stdout);
});
