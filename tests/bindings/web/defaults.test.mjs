/** What a game gets with no options, and what it is told about wrong ones. At 240 BPM, measure n starts at n seconds. */
import { Loader, OfflineMixer, Pack, readSummary } from "bmspack";
import assert from "node:assert/strict";
import { test } from "node:test";
import { BLACK, BLUE, colorAt, GREEN, halvesImage, RED, steadySound } from "./support/media.mjs";
import { open, packBytes, packSong } from "./support/project.mjs";

const RATE = 44100;
/** The limiter's look-ahead. */
const DELAY_SECONDS = 66 / RATE;
const SIX = [1, 2, 3, 4, 5, 6];

const charts = {
  "one.bms": "#WAV01 half.wav\n#00001:01\n#00101:01\n",
  "six.bms": SIX.map((id) => `#WAV0${id} half.wav\n#00001:0${id}\n`).join(""),
  "keys.bms": "#WAV01 half.wav\n#00111:0102030000000000\n#001D1:00000005\n#00231:04\n#00351:0505\n",
  "random.bms": "#RANDOM 1000000000\n#ENDRANDOM\n#RANDOM 1000000000\n#ENDRANDOM\n",
  "branch.bms": "#WAV01 half.wav\n#WAV02 eighth.wav\n#RANDOM 2\n#IF 1\n#00001:01\n#ENDIF\n#IF 2\n#00001:02\n#ENDIF\n",
  "long.bms": SIX.map((id) => `#00${id}51:${"01".repeat(200)}\n`).join(""),
  "fixed.bms": "#LNMODE 1\n#00151:0101\n",
  "layers.bms":
    "#WAV01 half.wav\n#00001:01\n#BMP01 red.bmp\n#BMP02 green.bmp\n#BMP03 blue.bmp\n#EXBMP04 0,0,255,0 green.bmp\n" +
    "#BGA05 02 128 0 256 256 0 0\n#00104:01\n#00207:02\n#00307:04\n#00407:05\n#0050C:33\n#00606:03\n",
};
const layeredNote = (name) => ({ name, notes: [{ x: 1, y: 0 }] });
packSong("defaults", {
  ...Object.fromEntries(Object.entries(charts).map(([name, text]) => [name, `#BPM 240\n${text}`])),
  "layered.bmson": JSON.stringify({
    version: "1.0.0",
    info: { init_bpm: 240 },
    sound_channels: [layeredNote("half.wav"), layeredNote("eighth.wav")],
  }),
  "half.wav": steadySound(1 / 2, 2),
  "eighth.wav": steadySound(1 / 8, 2),
  "red.bmp": halvesImage(RED, RED),
  "green.bmp": halvesImage(BLACK, GREEN),
  "blue.bmp": halvesImage(BLUE, BLUE),
});
const SOUND_BYTES = 2 * 2 * RATE;
const IMAGE_BYTES = 4 * 256 * 256;

async function load(t, name, options) {
  const pack = await open(t, "defaults");
  const chart = await pack.loadChart(name);
  const loader = await Loader.start(chart, options);
  await loader.wait();
  return { pack, chart, loader };
}

/** The left side of what a mixer plays, once `control` has had it. */
async function play(loader, seconds, options = {}, control = () => undefined) {
  const mixer = await OfflineMixer.open(loader, { format: "f32", ...options });
  control(mixer);
  const samples = new Float32Array(2 * Math.round(RATE * seconds));
  mixer.mix(samples);
  mixer.close();
  return samples.filter((_, index) => index % 2 === 0);
}

const at = (samples, seconds) => samples[Math.round(RATE * seconds)];

function assertNear(actual, expected, tolerance = 1e-4) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

test("a mix stays within full scale, unless limit is false", async (t) => {
  const { loader } = await load(t, "six.bms");
  const limited = await play(loader, 1);
  assert.ok(limited.every((sample) => sample <= 1) && at(limited, 0.5) > 0.85);
  assertNear(at(await play(loader, 1, { limit: false }), 0.5), 1.5);
  assertNear(at(await play(loader, 1, { limit: false, gain: 1 }), 0.5), 3);
});

test("a slot that is started again fades, unless declick is false", async (t) => {
  const { loader } = await load(t, "one.bms");
  const halfwayThroughFade = 1 + DELAY_SECONDS + 0.0025;
  assertNear(at(await play(loader, 1.1), halfwayThroughFade), 1.5 / 4, 0.005);
  assertNear(at(await play(loader, 1.1, { declick: false }), halfwayThroughFade), 1 / 4);
});

test("a gain of 0 is silent wherever it is given", async (t) => {
  const { chart, loader } = await load(t, "keys.bms");
  const beep = { samples: new Int16Array(RATE).fill(9000), sampleRate: RATE, channels: 1 };
  const ways = [
    (gain) => play(loader, 0.1, { gain }, (mixer) => mixer.trigger(1)),
    (gain) => play(loader, 0.1, {}, (mixer) => mixer.trigger(1, { gain })),
    (gain) => play(loader, 0.1, {}, (mixer) => mixer.triggerNote(chart.laneNotes(0)[0], { gain })),
    (gain) => play(loader, 0.1, {}, (mixer) => mixer.play(beep, { gain })),
  ];
  for (const way of ways) {
    assert.ok((await way(1)).some(Boolean) && !(await way(0)).some(Boolean), String(way));
  }
});

test("each load draws afresh, and its draws or a seed give the same again", async (t) => {
  const pack = await open(t, "defaults");
  const drawsOf = async (options) => (await pack.loadChart("random.bms", options)).info.draws;
  const draws = await drawsOf();
  assert.equal(draws.length, 2);
  assert.notDeepEqual(await drawsOf(), draws);
  assert.deepEqual(await drawsOf({ draws }), draws);
  assert.deepEqual(await drawsOf({ draws: [1] }), [1, 1]);
  assert.deepEqual(await drawsOf({ seed: 0 }), await drawsOf({ seed: 0n }));
  await assert.rejects(drawsOf({ seed: 0.25 }), {
    code: "argument",
    message: /^seed is 0.25, and must be a whole number/,
  });
});

test("the loader and the mixer follow the branch that the chart drew", async (t) => {
  const pack = await open(t, "defaults");
  for (const seen = new Set(); seen.size < 2;) {
    const chart = await pack.loadChart("branch.bms");
    const loader = await Loader.start(chart);
    await loader.wait();
    const [draw] = chart.info.draws;
    assertNear(at(await play(loader, 0.1), 0.05), draw === 1 ? 1 / 4 : 1 / 16);
    seen.add(draw);
  }
});

test("a press means the nearest note, and between notes the lane's sound", async (t) => {
  const { chart } = await load(t, "keys.bms");
  const notes = chart.laneNotes(0);
  assert.deepEqual(
    notes.map(({ kind, timeUs }) => `${kind} ${timeUs}`),
    ["note 1000000", "note 1125000", "note 1250000", "long 3000000"],
  );
  for (const note of notes) {
    for (const errorUs of [-60_000, 0, 60_000]) {
      assert.equal(chart.pressedNote(0, note.timeUs + errorUs), note);
    }
  }
  assert.equal(chart.pressedNote(0, 2_500_000).kind, "invisible");
  assert.deepEqual([chart.pressedNote(1, 0), chart.laneNotes(1), chart.pressedNote(-1, 0)], [null, [], null]);
});

test("a note plays its layered sounds too, and null plays nothing", async (t) => {
  const { chart, loader } = await load(t, "layered.bmson");
  const pressed = (lane) => play(loader, 0.1, {}, (mixer) => mixer.triggerNote(chart.pressedNote(lane, 0)));
  assertNear(at(await pressed(0), 0.05), 1 / 4 + 1 / 16);
  assert.ok(!(await pressed(1)).some(Boolean));
});

test("seeks before one buffer sound as the last alone, whose time shows at once", async (t) => {
  const { loader } = await load(t, "one.bms");
  const once = await play(loader, 0.1, {}, (mixer) => mixer.seek(500_000));
  const often = await play(loader, 0.1, {}, (mixer) => {
    for (let step = 1000; step >= 500; step--) {
      mixer.seek(1000 * step);
      assert.equal(mixer.timeUs, 1000 * step);
    }
  });
  assert.deepEqual(often, once);
});

test("no request is lost, however many come before a buffer", async (t) => {
  const { loader } = await load(t, "keys.bms");
  const samples = await play(loader, 0.1, {}, (mixer) => {
    for (let count = 0; count < 1000; count++) {
      mixer.stopSlot(1);
    }
    mixer.trigger(1);
  });
  assertNear(at(samples, 0.05), 1 / 4);
});

test("the game picks the long notes' mode where the chart leaves it open", async (t) => {
  const pack = await open(t, "defaults");
  for (const [longMode, totalNotes] of Object.entries({ "player-chooses": 600, ln: 600, cn: 1200, hcn: 1200 })) {
    const chart = await pack.loadChart("long.bms", { longMode });
    assert.deepEqual([chart.info.longMode, chart.laneNotes(0)[0].longMode], [longMode, longMode]);
    assert.equal(chart.info.totalNotes, totalNotes);
    // beatoraja's default.
    assertNear(chart.info.total, (7.605 * totalNotes) / (0.01 * totalNotes + 6.5));
  }
  const { info } = await pack.loadChart("fixed.bms", { longMode: "hcn" });
  assert.deepEqual([info.longMode, info.totalNotes], ["ln", 1]);
});

test("a frame has its layers with their keys, crops and opacities, or the miss image", async (t) => {
  for (const transparentLayers of [undefined, false]) {
    const { loader } = await load(t, "layers.bms", { transparentLayers });
    const halvesAt = (seconds, options, size = 256) => {
      const frame = { data: new Uint8Array(4 * size * size), width: size, height: size };
      loader.drawAnimation(seconds * 1e6, frame, options);
      return [colorAt(frame, size / 2 - 1, 0), colorAt(frame, size / 2, size - 1)];
    };
    assert.deepEqual(halvesAt(0), [BLACK, BLACK]);
    assert.deepEqual(halvesAt(0, { background: false }).flat(), Array(8).fill(0));
    assert.deepEqual(halvesAt(2), [RED, GREEN]);
    assert.deepEqual(halvesAt(2.5), [RED, GREEN]);
    assert.deepEqual(halvesAt(2.5, { missed: true }, 512), [RED, GREEN]);
    assert.deepEqual(halvesAt(3), [BLACK, RED]);
    assert.deepEqual(halvesAt(4), [GREEN, RED]);
    assert.deepEqual(halvesAt(5), [[0xcc, 0x33, 0, 255], RED]);
    assert.deepEqual(halvesAt(6, { missed: true }), [BLUE, BLUE]);
    loader.close();
    assert.throws(() => halvesAt(2), { message: "the loader is closed" });
  }
});

test("images that pass the memory limit are left out and counted, and the song plays", async (t) => {
  const { pack, chart, loader } = await load(t, "layers.bms", { memoryLimit: SOUND_BYTES + IMAGE_BYTES });
  const held = pack.files.filter(({ id }) => loader.image(id)).map(({ name }) => name);
  assert.deepEqual([held, loader.imagesLeftOut], [["red.bmp"], 2]);
  assertNear(at(await play(loader, 0.1), 0.05), 1 / 4);
  await assert.rejects(Loader.start(chart, { memoryLimit: SOUND_BYTES - 1 }), {
    code: "limit",
    message: /sounds need/,
  });
});

test("an image that finds no room in the window is counted, and fails no wait", async (t) => {
  const options = { memoryLimit: SOUND_BYTES + IMAGE_BYTES, imageWindowUs: 1_500_000 };
  const { pack, loader } = await load(t, "layers.bms", options);
  assert.equal(loader.imagesLeftOut, 0);
  loader.setTime(1_000_000);
  // The worker answers in order.
  await pack.readFile("one.bms");
  assert.equal(loader.imagesLeftOut, 1);
  await loader.wait();
});

test("the default memory limit is 512 MiB, and what it leaves out is known from the start", async (t) => {
  // Each is on a layer, so it takes two copies of 64 MiB.
  const ids = [1, 2, 3, 4, 5];
  packSong("large", {
    "a.bms": `#00007:0102030405\n${ids.map((id) => `#BMP0${id} ${id}.bmp\n`).join("")}`,
    ...Object.fromEntries(ids.map((id) => [`${id}.bmp`, halvesImage(RED, [0, 0, id], 4096)])),
  });
  for (const [options, count] of [
    [{}, 1],
    [{ memoryLimit: Infinity }, 0],
  ]) {
    const pack = await open(t, "large");
    assert.equal((await Loader.start(await pack.loadChart(), options)).imagesLeftOut, count);
    pack.close();
  }
});

async function assertRefused(calls) {
  for (const [message, call] of Object.entries(calls)) {
    await assert.rejects(
      async () => call(),
      (error) => error.name === "PackError" && error.code === "argument" && error.message.startsWith(message),
      message,
    );
  }
}

const beep = { samples: new Int16Array(8), sampleRate: RATE, channels: 1 };
const dot = { data: new Uint8Array(4), width: 1, height: 1 };

test("each call that takes options names one that is misspelt", async (t) => {
  const { pack, chart, loader } = await load(t, "keys.bms");
  const mixer = await OfflineMixer.open(loader);
  await assertRefused({
    'Pack.open() has no option "onDownLoad"': () => Pack.open(packBytes("defaults"), { onDownLoad() {} }),
    'readSummary() has no option "headers"': () => readSummary(packBytes("defaults"), { headers: {} }),
    'loadChart() has no option "lnMode": it has draws, seed, longMode': () => pack.loadChart(null, { lnMode: "cn" }),
    'decodeImage() has no option "transparent"': () => pack.decodeImage("red.bmp", { transparent: true }),
    'Loader.start() has no option "startUS"': () => Loader.start(chart, { startUS: 1 }),
    'drawAnimation() has no option "miss"': () => loader.drawAnimation(0, dot, { miss: true }),
    'OfflineMixer.open() has no option "autoPlay"': () => OfflineMixer.open(null, { autoPlay: true }),
    'trigger() has no option "volume"': () => mixer.trigger(1, { volume: 0 }),
    'triggerNote() has no option "time"': () => mixer.triggerNote(null, { time: 0 }),
    'play() has no option "timeUs"': () => mixer.play(beep, { timeUs: 0 }),
  });
});

test("a value of the wrong type is named", async (t) => {
  const { pack, chart, loader } = await load(t, "keys.bms");
  const mixer = await OfflineMixer.open(loader);
  await assertRefused({
    "the chart's name is an object": () => pack.loadChart({ seed: 1 }),
    "draws is 2,": () => pack.loadChart(null, { draws: 2 }),
    "draws is an Array, and must be a list, each item a whole number": () => pack.loadChart(null, { draws: [1.5] }),
    'longMode is "CN"': () => pack.loadChart(null, { longMode: "CN" }),
    'the format is "image"': () => pack.decodeSound("half.wav", "image"),
    "the options argument of decodeImage() is true": () => pack.decodeImage("red.bmp", true),
    "the lane is undefined": () => chart.pressedNote(undefined, 0),
    "the time is undefined": () => chart.pressedNote(0),
    'the channel is "11"': () => chart.channelObjects("11"),
    "images is 0, and must be true or false": () => Loader.start(chart, { images: 0 }),
    "memoryLimit is -1": () => Loader.start(chart, { memoryLimit: -1 }),
    "the time is NaN": () => loader.wait(NaN),
    "the frame is a Uint8Array": () => loader.drawAnimation(0, dot.data),
    "the frame's width is 0": () => loader.drawAnimation(0, { ...dot, width: 0 }),
    "the frame's data is a Uint8Array, and must be": () => loader.drawAnimation(0, { ...dot, height: 2 }),
    'limit is "false"': () => OfflineMixer.open(null, { limit: "false" }),
    'gain is "0"': () => OfflineMixer.open(null, { gain: "0" }),
    "gain is null": () => mixer.trigger(1, { gain: null }),
    "the time is 5n": () => mixer.seek(5n),
    "paused is undefined": () => mixer.setPaused(),
  });
});

test("objects that do not belong together are refused", async (t) => {
  const { pack, chart, loader } = await load(t, "keys.bms");
  const mixer = await OfflineMixer.open(loader);
  const [note] = chart.laneNotes(0);
  const [foreignNote] = (await pack.loadChart("fixed.bms")).laneNotes(0);
  await assertRefused({
    "the chart is a Pack": () => Loader.start(pack),
    "the chart is a promise that was not awaited": () => Loader.start(pack.loadChart()),
    "the loader is a Chart": () => OfflineMixer.open(chart),
    "the slot is an object": () => mixer.trigger(note),
    "the note is 1": () => mixer.triggerNote(note.id),
    "the mixer is not playing the note's chart": () => mixer.triggerNote(foreignNote),
    'an object of the kind "bar" has no sound': () => mixer.triggerNote(chart.objects.at(-1)),
  });
  mixer.triggerNote({ ...note, wasHit: true });
  mixer.triggerNote((await pack.loadChart("keys.bms")).laneNotes(0)[0]);
});
