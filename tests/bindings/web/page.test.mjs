/** samples/web, as a visitor uses it. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  colorCountOf,
  openPlayer,
  PHONE,
  readResult,
  screenshot,
  waitForText,
  waitUntilPlaying,
} from "./support/player.mjs";
import { BLACK, BLUE, GREEN, halvesImage, RED } from "./support/media.mjs";
import { inCheckout, packBytes, packSong } from "./support/project.mjs";

const MARKUP = '<img src=x onerror="throw Error()">';
const kick = readFileSync(inCheckout("samples/song/kick.wav"));

// Its judge takes a press that is minutes off as perfect, so that no test depends on the machine's speed.
packSong("lenient", {
  "a.bms": "#TITLE Lenient\n#BPM 240\n#DEFEXRANK 1000000\n#WAV01 kick.wav\n#00211:0101\n#00212:01\n#00216:01\n",
  "kick.wav": kick,
});
packSong("markup", {
  "<i>.bms": ["TITLE", "ARTIST", "GENRE", "PLAYLEVEL"].map((key) => `#${key} ${MARKUP}\n`).join("") + "#00111:01\n",
});

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, contents]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(contents)], fileName));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** Runs in the page, and returns the bytes of a WebM file. */
async function recordGreenVideo() {
  const context = document.createElement("canvas").getContext("2d");
  context.fillStyle = "#0f0";
  const recorder = new MediaRecorder(context.canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
  const parts = [];
  recorder.ondataavailable = ({ data }) => data.size > 0 && parts.push(data);
  recorder.start(50);
  while (parts.length < 5) {
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((resolve) => {
    recorder.onstop = resolve;
    recorder.stop();
  });
  return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}

async function assertFits(page, selectors) {
  const { width, height } = page.viewportSize();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  for (const selector of selectors) {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, selector);
  }
}

test("it opens on the sample song, with its cover and its charts' statistics", async (t) => {
  const { page } = await openPlayer(t);
  await waitForText(page, "#title", "Twelve Bytes");
  await page.waitForFunction(() => document.querySelector("#cover").width > 0);
  assert.ok((await colorCountOf(page, "#cover")) > 4);
  assert.deepEqual(await page.locator(".difficulty").allTextContents(), ["Normal", "Hyper"]);
  assert.match(await page.locator(".figures").last().textContent(), /^7 keys\d+ notes.*BPM0:\d\dpeak \d+\/s/);
  await screenshot(page, "song");
});

test("the keyboard alone starts autoplay, and pauses, seeks, and sets speed and volume", async (t) => {
  const { page } = await openPlayer(t);
  const pressAll = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };
  await waitForText(page, "#title", "Twelve Bytes");
  await pressAll("ArrowDown", "Tab", "Tab", "Enter");
  await waitUntilPlaying(page);
  assert.match(await page.textContent("#now-playing"), /hyper/i);
  await pressAll("ArrowRight", "ArrowRight");
  await page.waitForFunction(() => Number(document.querySelector("#combo").textContent) > 12);
  await screenshot(page, "playing");
  assert.ok((await colorCountOf(page, "#animation")) > 4);

  await pressAll("Space");
  await waitForText(page, "#waiting", "Paused");
  await page.locator("#seek").focus();
  await pressAll("Home", "ArrowRight");
  await waitForText(page, "#time", /^0:01 /);
  await page.locator("#play-screen").focus();
  const fieldImage = () => page.locator("#field").evaluate((canvas) => canvas.toDataURL());
  const before = await fieldImage();
  await pressAll("ArrowDown", "ArrowDown", "Minus");
  await waitForText(page, "#speed-value", "×0.50");
  await page.waitForFunction((image) => document.querySelector("#field").toDataURL() !== image, before);
  assert.equal(await page.inputValue("#volume"), "75");

  await pressAll("Escape");
  await page.locator("#song").waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.value), "hyper.bme");
});

test("keys are judged, and the result counts them", async (t) => {
  const { page } = await openPlayer(t, "?pack=../packs/lenient.ck");
  await page.click("#play");
  await waitUntilPlaying(page);
  await page.evaluate(() => {
    for (const code of ["KeyZ", "KeyZ", "KeyS", "ShiftLeft"]) {
      dispatchEvent(new KeyboardEvent("keydown", { code }));
      dispatchEvent(new KeyboardEvent("keyup", { code }));
    }
  });
  const tally = { Perfect: 4, Great: 0, Good: 0, Miss: 0, "Best combo": 4, Score: 8 };
  assert.deepEqual(await readResult(page), { verdict: "Full combo", ...tally });
  await screenshot(page, "result");
  await page.keyboard.press("Enter");
  await waitForText(page, "#score", /^0$/);
  await waitUntilPlaying(page);
  await page.keyboard.press("z");
  await waitForText(page, "#score", /^2$/);
});

test("notes that nobody plays are missed", async (t) => {
  packSong("strict", { "a.bms": "#BPM 240\n#WAV01 kick.wav\n#00011:010101\n", "kick.wav": kick });
  const { page } = await openPlayer(t, "?pack=../packs/strict.ck");
  await page.click("#play");
  const { verdict, Miss, Score } = await readResult(page);
  assert.deepEqual([verdict, Miss, Score], ["Not cleared", 3, 0]);
});

test("the easiest chart that has notes is chosen", async (t) => {
  const charts = { "empty.bms": "#00101:01", "full.bms": "#00111:010101", "sparse.bms": "#00111:01" };
  packSong("choice", charts);
  const { page } = await openPlayer(t, "?pack=../packs/choice.ck");
  assert.equal(await page.inputValue("#charts :checked"), "sparse.bms");
  assert.deepEqual(await page.locator(".name").allTextContents(), ["sparse.bms", "full.bms", "empty.bms"]);
});

test("a video is shown as the animation", async (t) => {
  const { page } = await openPlayer(t);
  const video = Buffer.from(await page.evaluate(recordGreenVideo));
  packSong("video", { "a.bms": "#BPM 60\n#BMP01 green.webm\n#00004:01\n#09911:01\n", "green.webm": video });
  await drop(page, "video.ck", packBytes("video"));
  await waitForText(page, "#title", "a.bms");
  await page.click("#watch");
  await page.waitForFunction(() => {
    const canvas = document.querySelector("#animation");
    const [red, green, blue] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    return green > 200 && red < 50 && blue < 50;
  });
});

test("a layer is drawn over the base, and the miss image in place of both", async (t) => {
  const notes = Array.from({ length: 90 }, (_, index) => `#${String(index).padStart(3, "0")}11:01010101\n`).join("");
  packSong("layered", {
    "a.bms": "#BPM 240\n#BMP00 blue.bmp\n#BMP01 red.bmp\n#BMP02 green.bmp\n#00004:01\n#00007:02\n#99911:01\n" + notes,
    "red.bmp": halvesImage(RED, RED),
    "green.bmp": halvesImage(BLACK, GREEN),
    "blue.bmp": halvesImage(BLUE, BLUE),
  });
  const { page } = await openPlayer(t, "?pack=../packs/layered.ck");
  const waitForHalves = (...colors) =>
    page.waitForFunction((expected) => {
      const canvas = document.querySelector("#animation");
      const colorAt = (share) => canvas.getContext("2d").getImageData(canvas.width * share, 100, 1, 1).data;
      return String([...colorAt(0.25), ...colorAt(0.75)]) === String(expected);
    }, colors);
  await page.click("#play");
  await waitForHalves(BLUE, BLUE);
  await page.check("#autoplay");
  await waitForHalves(RED, GREEN);
});

test("a pack can be dropped or picked, and a file that is none leaves the song there", async (t) => {
  const { page } = await openPlayer(t);
  await waitForText(page, "#title", "Twelve Bytes");
  await drop(page, "lenient.ck", packBytes("lenient"));
  await waitForText(page, "#title", "Lenient");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.press("#open", "Enter")]);
  await chooser.setFiles("packs/rich.ck");
  await waitForText(page, "#title", "全部入り");
  await drop(page, "kick.wav", kick);
  await waitForText(page, "#message", "kick.wav is not a pack. Open a .ck file");
  assert.equal(await page.textContent("#title"), "全部入り");
  await screenshot(page, "no-pack");
});

test("a pack that is not on the server gets a message", async (t) => {
  const { page } = await openPlayer(t, "?pack=absent.ck");
  await waitForText(page, "#message", "Cannot open absent.ck: the server answered 404 Not Found.");
});

test("a song's text is never markup", async (t) => {
  const { page } = await openPlayer(t, "?pack=../packs/markup.ck");
  await page.click("#watch");
  await waitUntilPlaying(page);
  for (const selector of ["#title", "#artist", "#genre", ".level", ".name", "#now-playing"]) {
    assert.equal(await page.textContent(selector), MARKUP);
  }
  await drop(page, MARKUP, kick);
  await waitForText(page, "#message", `${MARKUP} is not a pack`);
  assert.equal(await page.locator("img, i").count(), 0);
});

test("a loading bar shows until the start has come, and a failed download can be tried again", async (t) => {
  const { page, host } = await openPlayer(t, "?pack=../packs/long.ck");
  await waitForText(page, "#title", "Long");
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  host.interfere = () => held;
  await page.click("#watch");
  await page.locator("#loading").waitFor();
  await screenshot(page, "loading");
  answer({ status: 503 });
  await waitForText(page, "#waiting", /Loading has stopped.*503/);
  await screenshot(page, "stopped");
  host.interfere = () => undefined;
  await page.click("#retry");
  await waitForText(page, "#combo", /[1-9]/);
});

for (const [name, viewport] of Object.entries({ upright: PHONE.viewport, sideways: { width: 700, height: 360 } })) {
  test(`it fits a phone that is held ${name}, where a lane can be tapped`, async (t) => {
    const { page } = await openPlayer(t, "", { ...PHONE, viewport });
    await waitForText(page, "#title", "Twelve Bytes");
    await assertFits(page, ["#open", "#play", "#watch"]);
    await screenshot(page, `phone-${name}-song`);
    await page.tap("#watch");
    await waitForText(page, "#combo", /[3-9]/);
    await assertFits(page, ["#back", "#field", "#animation", "#pause", "#seek", "#speed", "#volume", "#autoplay"]);
    assert.ok((await page.locator("#seek").boundingBox()).width > 100);
    await screenshot(page, `phone-${name}-playing`);

    await drop(page, "lenient.ck", packBytes("lenient"));
    await page.tap("#play");
    await waitUntilPlaying(page);
    await page.tap("#field", { position: { x: 10, y: 50 } });
    assert.equal((await readResult(page)).Perfect, 1);
    await assertFits(page, ["#verdict", "#again"]);
    await screenshot(page, `phone-${name}-result`);
  });
}

test("the server of ./dev web gives the page, and ranges of the pack", async (t) => {
  const server = spawn(process.execPath, [inCheckout("build-web/serve.js"), "site", "0"]);
  t.after(() => server.kill());
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  assert.match(await (await fetch(url)).text(), /<title>bmspack player/);
  const part = await fetch(`${url}song.ck`, { headers: { Range: "bytes=10-19" } });
  assert.deepEqual(Buffer.from(await part.arrayBuffer()), readFileSync("site/song.ck").subarray(10, 20));
  assert.equal((await fetch(`${url}..%2Fpackage.json`)).status, 404);
});
