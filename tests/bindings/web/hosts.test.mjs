/** The package in Chromium, whose cache and rules stand between it and hosts of each kind. */
import { Loader, OfflineMixer } from "bmspack";
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { hurryTimers, openEmptyPage } from "./support/browser.mjs";
import { noisyImage, noisySound } from "./support/media.mjs";
import { open, packBytes, packSong } from "./support/project.mjs";
import { Host } from "./support/server.mjs";

const CORS = { "Access-Control-Allow-Origin": "*" };

// Two packs of one size, which an instant one keeps whatever its sounds are.
for (const [name, seed] of Object.entries({ first: 1, second: 2 })) {
  const chart = "#BPM 240\n#WAV01 a.wav\n#WAV02 b.wav\n#00001:0102\n";
  packSong(
    name,
    { "a.bms": chart, "a.wav": noisySound(seed, 1), "b.wav": noisySound(seed + 2, 1) },
    "--profile=instant",
  );
}

/** Runs here and in a page. Returns a sum over a song's first seconds. */
async function sumOfSound({ Loader, OfflineMixer }, pack) {
  const loader = await Loader.start(await pack.loadChart());
  await loader.wait();
  const samples = new Int16Array(4 * 44100);
  (await OfflineMixer.open(loader, { autoplay: true })).mix(samples);
  return samples.reduce((sum, sample) => (31 * sum + sample) | 0, 0);
}

const expectedSum = async (t, name) => sumOfSound({ Loader, OfflineMixer }, await open(t, name));

/** The page has the package as `bmspack`. `play()` gives the sum of a pack's sound, or why there is none. */
async function visit(t, host) {
  const page = await openEmptyPage(t, host);
  await page.evaluate(`import("bmspack").then((exports) => { bmspack = exports; sumOfSound = ${sumOfSound}; })`);
  const play = (url) =>
    page.evaluate(
      (source) =>
        globalThis.bmspack.Pack.open(source)
          .then((pack) => globalThis.sumOfSound(globalThis.bmspack, pack).finally(() => pack.close()))
          .catch((error) => error.reason),
      url,
    );
  return { page, play };
}

test("a visitor who returns after the pack was uploaded again gets the new one, and else the cached one", async (t) => {
  const host = Object.assign(await Host.startFor(t), { allowsCaching: true });
  const { page, play } = await visit(t, host);
  writeFileSync("uploaded.ck", packBytes("first"));
  await page.evaluate(async () => (await globalThis.bmspack.Pack.open("/uploaded.ck")).close());
  writeFileSync("uploaded.ck", packBytes("second"));
  assert.equal(await play("/uploaded.ck"), await expectedSum(t, "second"));
  host.sent = [];
  assert.equal(await play("/uploaded.ck"), await expectedSum(t, "second"));
  assert.ok(host.sentBytes < packBytes("second").length / 2, String(host.sent));
});

test("a pack that is uploaded again while it is open is told from a damaged one, at the same size too", async (t) => {
  const host = Object.assign(await Host.startFor(t), { allowsCaching: true });
  const { page } = await visit(t, host);
  const padded = (name) => Buffer.concat([packBytes(name)], 200_000);
  writeFileSync("swapped.ck", padded("first"));
  const pack = await page.evaluateHandle(() => globalThis.bmspack.Pack.open("/swapped.ck"));
  writeFileSync("swapped.ck", padded("second"));
  const outcome = await pack.evaluate((opened) =>
    opened.decodeSound("b.wav").catch(({ code, reason }) => [code, reason, opened.hasChanged]),
  );
  assert.deepEqual(outcome, ["io", "the pack has changed on the server", true]);
});

test("a host whose machines give one pack different dates serves it all the same", async (t) => {
  const host = await Host.startFor(t);
  host.interfere = () => void (host.headers = { "Last-Modified": new Date(1e9 * host.sent.length).toUTCString() });
  assert.equal(await (await visit(t, host)).play("/packs/first.ck"), await expectedSum(t, "first"));
});

test("a host that compresses ranges or ignores them serves a pack, from another origin too", async (t) => {
  const host = Object.assign(await Host.startFor(t), { headers: CORS });
  const expected = await expectedSum(t, "first");
  for (const { page, play } of [await visit(t, host), await visit(t)]) {
    await hurryTimers(page);
    for (const [compresses, honoursRanges] of [
      ["file", true],
      ["range", true],
      ["file", false],
      [null, false],
    ]) {
      Object.assign(host, { compresses, honoursRanges });
      assert.equal(await play(host.url("packs/first.ck")), expected, `${compresses} ${honoursRanges}`);
    }
  }
});

test("a small pack of another origin opens without a request past its end, whose answer may lack CORS", async (t) => {
  packSong("small", { "a.bms": "#WAV01 a.wav\n#00001:01\n", "a.wav": noisySound(1, 0.1) });
  const host = Object.assign(await Host.startFor(t), { headers: CORS });
  assert.equal(await (await visit(t)).play(host.url("packs/small.ck")), await expectedSum(t, "small"));
  assert.deepEqual(host.sent, [packBytes("small").length]);
});

test("a summary does not wait for the rest from a host that ignores ranges", async (t) => {
  const host = Object.assign(await Host.startFor(t), { honoursRanges: false });
  host.interfere = () => ({ holdAfter: 20_000 });
  const { page } = await visit(t, host);
  const summary = await page.evaluate(() => globalThis.bmspack.readSummary("/packs/long.ck"));
  assert.deepEqual([summary.charts[0].title, host.sent], ["Long", [20_000]]);
});

test("a redirect is followed to another origin, and still by ranges", async (t) => {
  const [front, store] = [await Host.startFor(t), Object.assign(await Host.startFor(t), { headers: CORS })];
  front.interfere = () => ({ status: 302, headers: { Location: store.url("packs/second.ck") } });
  assert.equal(await (await visit(t, front)).play("/packs/first.ck"), await expectedSum(t, "second"));
  assert.equal(store.sent[0], 65536);
});

test("Retry-After is kept to, in seconds or as a date, and a long one is reported", async (t) => {
  const host = await Host.startFor(t);
  const { page, play } = await visit(t, host);
  const asked = await hurryTimers(page);
  const answers = [
    { status: 429, headers: { "Retry-After": "7" } },
    { status: 503, headers: { Date: new Date(1e6).toUTCString(), "Retry-After": new Date(1e6 + 9000).toUTCString() } },
  ];
  host.interfere = () => answers.shift();
  assert.equal(await play("/packs/first.ck"), await expectedSum(t, "first"));
  assert.deepEqual(
    (await asked()).slice(0, 2).map((delayMs) => Math.ceil(delayMs / 1000)),
    [7, 9],
  );
  host.interfere = () => ({ status: 503, headers: { "Retry-After": "3600" } });
  assert.equal(await play("/packs/first.ck"), "the server answered 503 Service Unavailable, and asks to wait 3600 s");
});

test("a missing CORS header, a host that is down, a web page and an empty address are each named", async (t) => {
  const [other, down] = [await Host.startFor(t), await Host.start()];
  const downUrl = down.url("packs/first.ck");
  down.close();
  const { page, play } = await visit(t);
  await hurryTimers(page);
  assert.match(await play(other.url("packs/first.ck")), /has to send the CORS header Access-Control-Allow-Origin/);
  assert.match(await play(downUrl), /^the server cannot be reached/);
  assert.match(await play("/"), /^the server sent a web page in place of the pack/);
  assert.equal(await play(""), "the pack's address is empty");
  other.headers = { ...CORS, "Content-Type": "text/html" };
  assert.equal(await play(other.url("packs/first.ck")), await expectedSum(t, "first"));
});

test("an outage of the package's own files passes by itself, or if it is long with the next call", async (t) => {
  const host = await Host.startFor(t);
  const { page } = await visit(t, host);
  await hurryTimers(page);
  host.outages = { "bmspack.wasm": 1, "worker.js": 5, "worklet.js": 5 };
  const { reasons, isSilent } = await page.evaluate(async () => {
    const { Loader, Mixer, Pack } = globalThis.bmspack;
    const reasons = [];
    const twice = (call) => call().catch(({ reason }) => reasons.push(reason) && call());
    const chart = await (await Pack.open("/packs/first.ck")).loadChart();
    const loader = await twice(() => Loader.start(chart));
    await loader.wait();
    const context = new OfflineAudioContext(2, 4410, 44100);
    await twice(() => Mixer.open(context, loader));
    return { reasons, isSilent: !(await context.startRendering()).getChannelData(0).some(Boolean) };
  });
  assert.match(reasons.join("|"), /^the worker failed: cannot load worker.js\|cannot load the mixer: [^|]+$/);
  assert.ok(!isSilent);
});

test("retry() fetches a damaged file again, and no wait succeeds while it is still damaged", async (t) => {
  const whole = packBytes("first");
  const damaged = Buffer.from(whole);
  damaged[150_000] ^= 0xff;
  writeFileSync("damaged.ck", damaged);
  const host = await Host.startFor(t);
  const { page } = await visit(t, host);
  const loader = await page.evaluateHandle(async () => {
    const { Loader, Pack } = globalThis.bmspack;
    const started = await Loader.start(await (await Pack.open("/damaged.ck")).loadChart());
    await started.wait().catch(() => undefined);
    return started;
  });
  const retry = () =>
    loader.evaluate(async (failed) => {
      const before = failed.failure?.file;
      failed.retry();
      return [before, await failed.wait().catch(({ code }) => code), failed.failure?.file];
    });
  assert.deepEqual(await retry(), ["b.wav", "corrupt", "b.wav"]);
  writeFileSync("damaged.ck", whole);
  assert.deepEqual(await retry(), ["b.wav", undefined, undefined]);
});

test("images that have no room are not downloaded", async (t) => {
  const ids = Array.from({ length: 20 }, (_, index) => 10 + index);
  packSong("film", {
    "a.bms": ids.map((id) => `#BMP${id} ${id}.bmp\n#0${id}04:${id}\n`).join("") + "#00111:01\n",
    ...Object.fromEntries(ids.map((id) => [`${id}.bmp`, noisyImage(id, 128)])),
  });
  const host = await Host.startFor(t);
  const { page } = await visit(t, host);
  const leftOut = await page.evaluate(async () => {
    const { Loader, Pack } = globalThis.bmspack;
    const pack = await Pack.open("/packs/film.ck");
    const loader = await Loader.start(await pack.loadChart(), { memoryLimit: 4 * (4 * 128 * 128) });
    await loader.wait();
    // A download that went on would have asked for more by the time that these have been answered.
    for (let turn = 0; turn < 20; turn++) {
      await pack.readFile("a.bms");
    }
    return loader.imagesLeftOut;
  });
  assert.equal(leftOut, 16);
  assert.ok(host.sentBytes < packBytes("film").length / 3, String(host.sent));
});
