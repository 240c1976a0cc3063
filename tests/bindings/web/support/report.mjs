/** The rows of tests/bindings/report.c, made through the package. It runs in Node and in a page. */
import { Loader, OfflineMixer, Pack } from "bmspack";

const MOST_CHARTS = 2;
const PLAYBACK_STEPS = 40;
const BUFFER_FRAMES = 1000;
const BUFFERS_PER_STEP = 15;
const PICTURE = { width: 160, height: 120 };
const NO_FILE = 0xffffffff;

const LONG_MODES = ["player-chooses", "ln", "cn", "hcn"];
const FILE_KINDS = ["other", "chart", "sound", "image", "video"];
const OBJECT_KINDS = ["note", "long", "mine", "invisible", "bgm", "bar", "image", "other"];
const LAYERS = ["base", "layer-1", "layer-2", "miss"];
const NAMES = "name title subtitle artist subartist genre level";

const pick = (object, keys) => keys.split(" ").map((key) => object[key]);

/** FNV-1a. */
function hashOf({ buffer, byteOffset, byteLength }) {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let hash = 2166136261 | 0;
  for (let i = 0; i < bytes.length; i++) {
    hash = Math.imul(hash ^ bytes[i], 16777619);
  }
  return hash >>> 0;
}

const hashOfHex = (text) => hashOf(Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16)));

function statisticsOf({ statistics, loudnessLufs }) {
  const known = statistics ?? {};
  return [
    statistics !== null,
    ...pick(known, "longNotes scratchNotes mines mainBpm"),
    hashOf(known.density ?? new Uint8Array()),
    ...pick(known, "peakDensity previewStartUs"),
    loudnessLufs !== null,
    loudnessLufs,
  ].map((value) => value ?? 0);
}

function* summaryRows(song) {
  const counts = pick(song, "cover preview packSize sourceSize decodedSize fileCount soundCount imageCount");
  yield ["summary", ...counts, song.profile === "instant", song.layout === "linear", hashOfHex(song.fingerprint)];
  for (const chart of song.charts) {
    const basics = pick(chart, `${NAMES} bpm minBpm maxBpm lengthUs mode difficulty totalNotes missingFiles drawCount`);
    yield ["listed", ...basics, hashOfHex(chart.md5), hashOfHex(chart.sha256), ...statisticsOf(chart)];
  }
}

async function contentsOf(pack, { id, kind, name }) {
  if (kind === "sound") {
    return [(await pack.decodeSound(id)).samples, (await pack.decodeSound(name, "f32")).samples];
  }
  if (kind !== "image") {
    return [await pack.readFile(id)];
  }
  return name.includes(".jpg") ? [] : [(await pack.decodeImage(id, { blackTransparent: true })).pixels];
}

async function* fileRows(pack) {
  for (const file of pack.files) {
    const sizes = pick(file, "name size offset decodedSize frameCount sampleRate channels width height");
    yield [
      "file",
      ...sizes,
      FILE_KINDS.indexOf(file.kind),
      file.content,
      ...(await contentsOf(pack, file)).map(hashOf),
    ];
  }
}

function infoRow(info) {
  return [
    "chart",
    ...pick(info, `${NAMES} bpm minBpm maxBpm total judgePercent volume lengthUs endUs mode`),
    LONG_MODES.indexOf(info.longMode),
    ...pick(info, "difficulty rank totalNotes idBase"),
    ...pick(info, "stageImage bannerImage backImage previewSound").map((file) => file ?? NO_FILE),
    ...info.draws,
    ...info.lanes.flatMap((lane) => pick(lane, "channel isScratch")),
  ];
}

function objectRow(object) {
  const row = [
    "object",
    ...pick(object, "timeUs endUs count endCount position endPosition id endId value channel lane"),
  ];
  row.push(OBJECT_KINDS.indexOf(object.kind), LONG_MODES.indexOf(object.longMode));
  for (let layer = object.layered; layer; layer = layer.layered) {
    row.push(layer.id);
  }
  return row;
}

function* tableRows(chart) {
  yield* chart.headers.map((header) => ["header", header.key, header.value]);
  yield* chart.bars.map((bar) => ["bar", ...pick(bar, "timeUs count length scale")]);
  yield* chart.timing.map((timing) => ["timing", ...pick(timing, "timeUs stopUs count position bpm scroll")]);
  yield* chart.objects.map(objectRow);
}

function* slotRows(chart) {
  for (let id = 0; id < chart.info.soundSlotCount; id++) {
    const slot = chart.soundSlot(id);
    if (slot) {
      yield ["sound", id, slot.startUs, slot.lengthUs, slot.file ?? NO_FILE, ...pick(slot, "volume pan sampleRate")];
    }
  }
  for (let id = 0; id < chart.info.imageSlotCount; id++) {
    const slot = chart.imageSlot(id);
    if (slot) {
      const crop = slot.crop ? pick(slot.crop, "x y width height drawX drawY") : [];
      yield ["image", id, slot.file ?? NO_FILE, slot.colorKey ?? -1, ...crop];
    }
  }
}

function* frameRows(chart, cursor, timeUs) {
  const count = chart.countAt(timeUs);
  const position = chart.positionAt(timeUs);
  const clock = [count, position, chart.bpmAt(timeUs), chart.speedAt(timeUs), chart.barAt(timeUs), chart.timeAt(count)];
  const layers = LAYERS.flatMap((layer) => {
    const shown = chart.imageAt(layer, timeUs);
    return [chart.opacityAt(layer, timeUs), ...(shown ? [shown.file ?? NO_FILE, shown.sinceUs] : [-1, -1])];
  });
  const placeOf = (object) => [object.count, object.channel];
  yield ["frame", ...clock, chart.laneSound(0, timeUs)?.id ?? -1, ...layers];
  yield ["window", ...chart.window(position, position + 4).flatMap(placeOf)];
  yield ["due", ...[...cursor.due(timeUs)].flatMap(placeOf), cursor.ended];
}

function* playbackRows(chart) {
  const cursor = chart.openCursor();
  for (let step = -1; step <= PLAYBACK_STEPS + 1; step++) {
    yield* frameRows(chart, cursor, Math.floor(chart.info.endUs / PLAYBACK_STEPS) * step);
  }
}

function* momentRows(chart, loader) {
  const frame = { ...PICTURE, data: new Uint8Array(4 * PICTURE.width * PICTURE.height) };
  for (let step = 0; step <= PLAYBACK_STEPS; step++) {
    const timeUs = Math.floor(chart.info.endUs / PLAYBACK_STEPS) * step;
    loader.drawAnimation(timeUs, frame, { missed: step % 2 === 1, background: step % 4 < 2 });
    yield ["moment", chart.pressedNote(0, timeUs)?.count ?? -1, hashOf(frame.data)];
  }
}

function mixRow(mixer, SampleArray) {
  const samples = new SampleArray(2 * BUFFER_FRAMES);
  const hashes = Array.from({ length: BUFFERS_PER_STEP }, () => {
    mixer.mix(samples);
    return hashOf(samples);
  });
  return ["mix", ...hashes, mixer.timeUs, mixer.ended];
}

async function* autoplayRows(loader) {
  const mixer = await OfflineMixer.open(loader, { autoplay: true });
  while (!mixer.ended) {
    yield mixRow(mixer, Int16Array);
  }
  mixer.close();
}

async function* controlledRows(loader) {
  const options = { gain: 0.75, sampleRate: 48000, format: "f32", limit: false, declick: false };
  const mixer = await OfflineMixer.open(loader, options);
  mixer.trigger(1);
  mixer.trigger(2, { gain: 0.5, pan: -0.25, timeUs: 90000 });
  yield mixRow(mixer, Float32Array);
  mixer.stopSlot(1);
  mixer.setVolume("background", 0.5, 100000);
  mixer.setAutoplay([0, 2]);
  yield mixRow(mixer, Float32Array);
  mixer.setRate(1.5);
  mixer.seek(1500000);
  yield mixRow(mixer, Float32Array);
  const beep = { samples: Int16Array.of(0, 9000, 12000, 9000, 0, -9000, -12000, -9000), sampleRate: 8000, channels: 1 };
  const sound = mixer.play(beep, { gain: 0.5, pan: 0.75, fadeInUs: 200, fadeOutUs: 300, loop: true });
  mixer.setPaused(true);
  yield [...mixRow(mixer, Float32Array), sound.isPlaying];
  sound.stop(20000);
  mixer.setPaused(false);
  yield [...mixRow(mixer, Float32Array), sound.isPlaying];
}

async function* packRows(pack) {
  yield* summaryRows(pack.summary);
  yield* fileRows(pack);
  for (const { name } of pack.summary.charts.slice(0, MOST_CHARTS)) {
    const chart = await pack.loadChart(name, { seed: 7 });
    yield infoRow(chart.info);
    yield* tableRows(chart);
    yield* slotRows(chart);
    yield* playbackRows(chart);
    const loader = await Loader.start(chart);
    await loader.wait();
    yield* momentRows(chart, loader);
    yield* autoplayRows(loader);
    yield* controlledRows(loader);
    chart.close();
  }
}

export async function reportOn(source) {
  const pack = await Pack.open(source);
  const rows = [];
  for await (const row of packRows(pack)) {
    rows.push(row);
  }
  pack.close();
  return rows;
}
