/** Packs that come from a server, which may be a poor one. */
import { Loader, OfflineMixer, Pack, readSummary } from "bmspack";
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { noisySound } from "./support/media.mjs";
import { packBytes, packNames, packSong } from "./support/project.mjs";
import { Host } from "./support/server.mjs";
import { costOfStarting } from "./support/start.mjs";

const LONG = "packs/long.ck";
const longSize = packBytes("long").length;

async function startLoading(source, options) {
  const pack = await Pack.open(source, options);
  return { pack, loader: await Loader.start(await pack.loadChart()) };
}

async function render({ pack, loader }) {
  await loader.wait();
  const samples = new Int16Array(2 * 44100 * 82);
  (await OfflineMixer.open(loader, { autoplay: true })).mix(samples);
  pack.close();
  return Buffer.from(samples.buffer);
}

const expectedSound = await render(await startLoading(packBytes("long")));

async function assertPlaysWhole(loading) {
  assert.ok((await render(loading)).equals(expectedSound));
}

for (const name of ["long", ...packNames(".ck", "corpus/")]) {
  test(`each chart of ${name} starts after at most 6 requests and a third of the pack`, async () => {
    for (const chart of (await readSummary(packBytes(name))).charts) {
      const { requests, share } = await costOfStarting(`packs/${name}.ck`, chart.name);
      assert.ok(requests <= 6 && share < 1 / 3, `${chart.name} took ${requests} requests, and ${share} of the pack`);
    }
  });
}

test("a summary takes one small request", async (t) => {
  const host = await Host.startFor(t);
  assert.equal((await readSummary(host.url(LONG))).charts[0].title, "Long");
  assert.deepEqual(host.sent, [8192]);
});

test("the rest of a song follows, and hardly a byte comes twice", async (t) => {
  const host = await Host.startFor(t);
  const heard = [];
  await assertPlaysWhole(await startLoading(host.url(LONG), { onDownload: (...sizes) => heard.push(sizes) }));
  assert.ok(host.sentBytes < 1.05 * longSize);
  assert.deepEqual(heard.at(-1), [host.sentBytes, longSize]);
});

test("a server that ignores ranges sends the whole, once", async (t) => {
  const host = await Host.startFor(t);
  host.honoursRanges = false;
  await assertPlaysWhole(await startLoading(host.url(LONG)));
  assert.deepEqual(host.sent, [longSize]);
});

test("Content-Range may be hidden, as it is by a server of another origin", async (t) => {
  const host = await Host.startFor(t);
  host.tellsContentRange = false;
  await assertPlaysWhole(await startLoading(host.url(LONG)));
});

test("a dropped connection goes on from where it broke", async (t) => {
  const host = await Host.startFor(t);
  let dropCount = 0;
  host.interfere = ({ size }) => (size > 500_000 && dropCount++ < 3 ? { cutAfter: 400_000 } : undefined);
  await assertPlaysWhole(await startLoading(host.url(LONG)));
  assert.ok(dropCount >= 3);
  assert.ok(host.sentBytes < longSize + 3 * 400_000);
});

test("a download of the whole that is dropped starts again", async (t) => {
  const host = await Host.startFor(t);
  host.honoursRanges = false;
  host.interfere = () => (host.sent.length === 0 ? { cutAfter: 1000 } : undefined);
  await assertPlaysWhole(await startLoading(host.url(LONG)));
  assert.deepEqual(host.sent, [1000, longSize]);
});

test("a busy server is asked again", async (t) => {
  const host = await Host.startFor(t);
  host.interfere = () => (host.sent.length === 0 ? { status: 503 } : undefined);
  assert.equal((await readSummary(host.url(LONG))).packSize, longSize);
});

test("a connection that keeps dropping is reported, and retry() goes on", async (t) => {
  const host = await Host.startFor(t);
  host.interfere = ({ start }) => (start > longSize / 3 && start < 0.9 * longSize ? { cutAfter: 0 } : undefined);
  const loading = await startLoading(host.url(LONG));
  await loading.loader.wait(5_000_000);
  await assert.rejects(loading.loader.wait(), { code: "io", file: host.url(LONG), reason: /download failed 4 times/ });
  host.interfere = () => undefined;
  loading.loader.retry();
  await assertPlaysWhole(loading);
});

test("a missing pack is reported with its URL and the server's answer", async (t) => {
  const url = (await Host.startFor(t)).url("packs/absent.ck");
  await assert.rejects(Pack.open(url), { code: "io", message: `${url}: the server answered 404 Not Found` });
});

test("a pack that is cut short, or empty, is reported", async (t) => {
  const host = await Host.startFor(t);
  writeFileSync("cut.ck", packBytes("long").subarray(0, 100_000));
  writeFileSync("empty.ck", "");
  await assert.rejects(Pack.open(host.url("cut.ck")), { code: "corrupt" });
  await assert.rejects(Pack.open(host.url("empty.ck")), { code: "not-a-pack" });
});

test("a pack that is replaced on the server is reported", async (t) => {
  const host = await Host.startFor(t);
  copyFileSync(LONG, "changing.ck");
  const pack = await Pack.open(host.url("changing.ck"));
  appendFileSync("changing.ck", "more");
  await assert.rejects(pack.decodeSound("20.wav"), { code: "io", reason: "the pack has changed on the server" });
  pack.close();
});

test("opening can be given up while the server is silent", async (t) => {
  const host = await Host.startFor(t);
  const aborter = new AbortController();
  host.interfere = () => new Promise(() => aborter.abort());
  await assert.rejects(Pack.open(host.url(LONG), { signal: aborter.signal }), { name: "AbortError" });
});

test("a server that compresses ranges is asked for the whole", async (t) => {
  const host = Object.assign(await Host.startFor(t), { compresses: "file" });
  const pack = await Pack.open(host.url("packs/rich.ck"));
  t.after(() => pack.close());
  assert.equal(new TextDecoder().decode(await pack.readFile("readme.txt")), "Carried as it is.\n");
  assert.equal(host.sent.length, 2);
});

test("after a seek only what play needs from there is waited for, and all of it sounds as it should", async (t) => {
  // One sound rings throughout, and another at the start and again late.
  const ids = Array.from({ length: 30 }, (_, index) => 10 + index);
  packSong("ringing", {
    "a.bms":
      "#BPM 120\n#WAV01 all.wav\n#WAV02 twice.wav\n#00001:01\n#00012:02\n#02512:02\n#02912:02\n" +
      ids.map((id) => `#WAV${id} ${id}.wav\n#0${String(id - 10).padStart(2, "0")}11:${id}\n`).join(""),
    "all.wav": noisySound(1, 60),
    "twice.wav": noisySound(2, 4),
    ...Object.fromEntries(ids.map((id) => [`${id}.wav`, noisySound(id, 1)])),
  });
  const mixFrom = (mixer, timeUs, seconds) => {
    const samples = new Int16Array(2 * 44100 * seconds);
    mixer.seek(timeUs);
    mixer.mix(samples);
    return Buffer.from(samples.buffer);
  };
  const host = await Host.startFor(t);
  const [local, remote] = [await startLoading(packBytes("ringing")), await startLoading(host.url("packs/ringing.ck"))];
  t.after(() => [local, remote].forEach(({ pack }) => pack.close()));
  await local.loader.wait();
  const [expected, mixer] = await Promise.all(
    [local, remote].map(({ loader }) => OfflineMixer.open(loader, { autoplay: true })),
  );
  await remote.loader.wait(4_000_000);
  const progress = [];
  for (const timeUs of [52_000_000, 30_000_000]) {
    remote.loader.seek(timeUs);
    await remote.loader.wait(timeUs + 4_000_000);
    progress.push(remote.loader.progress);
    const heard = mixFrom(mixer, timeUs, 4);
    assert.ok(host.sentBytes < 0.6 * packBytes("ringing").length, String(host.sent));
    // Its first 10 ms have the fading end of what was heard before.
    assert.ok(heard.subarray(4 * 441).equals(mixFrom(expected, timeUs, 4).subarray(4 * 441)));
  }
  await remote.loader.wait();
  assert.ok(0 < progress[0] && progress[0] < progress[1] && remote.loader.progress === 1, String(progress));
  assert.ok(mixFrom(mixer, 0, 62).equals(mixFrom(expected, 0, 62)));
});
