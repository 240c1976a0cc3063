/** samples/web, as a visitor uses it. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { dropPath, hurryTimers } from "./support/browser.mjs";
import {
  colorCountOf,
  drop,
  openPlayer,
  waitForHalves,
  PHONE,
  readResult,
  screenshot,
  waitForText,
  waitUntilPlaying,
} from "./support/player.mjs";
import { BLACK, BLUE, GREEN, halvesImage, RED } from "./support/media.mjs";
import { inCheckout, packBytes, packSong, zipFolder } from "./support/project.mjs";

const MARKUP = '<img src=x onerror="throw Error()">';
const CONTROLS = ["#back", "#restart", "#field", "#animation", "#pause", "#seek", "#speed", "#volume", "#autoplay"];
const kick = readFileSync(inCheckout("samples/song/kick.wav"));

// Its judge takes a press that is minutes off as perfect, so that no test depends on the machine's speed.
packSong("lenient", {
  "a.bms": "#TITLE Lenient\n#BPM 240\n#DEFEXRANK 1000000\n#WAV01 kick.wav\n#00211:0101\n#00212:01\n#00216:01\n",
  "kick.wav": kick,
});
packSong("markup", {
  "<i>.bms": ["TITLE", "ARTIST", "GENRE", "PLAYLEVEL"].map((key) => `#${key} ${MARKUP}\n`).join("") + "#00111:01\n",
});

async function assertFits(page, selectors) {
  const { width, height } = page.viewportSize();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  const message = await page.locator("#message").boundingBox();
  for (const selector of selectors) {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, selector);
    assert.ok(!message || box.y >= message.y + message.height, `the message covers ${selector}`);
  }
}

test("it opens on the sample song, with its cover and its charts' statistics", async (t) => {
  const { page } = await openPlayer(t);
  await waitForText(page, "#title", "Twelve Bytes");
  await waitForText(page, "#purpose", /Play a BMS song.*takes a pack.*a\s+zip\s+or\s+a\s+folder/s);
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
  const [listedLength] = /\d:\d\d/.exec(await page.locator(".figures").last().textContent());
  assert.match(await page.textContent("#time"), new RegExp(` / ${listedLength}$`));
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

test("a layer is drawn over the base, and the miss image in place of both", async (t) => {
  const notes = Array.from({ length: 90 }, (_, index) => `#${String(index).padStart(3, "0")}11:01010101\n`).join("");
  packSong("layered", {
    "a.bms": "#BPM 240\n#BMP00 blue.bmp\n#BMP01 red.bmp\n#BMP02 green.bmp\n#00004:01\n#00007:02\n#99911:01\n" + notes,
    "red.bmp": halvesImage(RED, RED),
    "green.bmp": halvesImage(BLACK, GREEN),
    "blue.bmp": halvesImage(BLUE, BLUE),
  });
  const { page } = await openPlayer(t, "?pack=../packs/layered.ck");
  await page.click("#play");
  await waitForHalves(page, BLUE, BLUE);
  await page.check("#autoplay");
  await waitForHalves(page, RED, GREEN);
});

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

test("a video is shown between two image layers and after a miss, and one that cannot be gets a word", async (t) => {
  const { page } = await openPlayer(t, "?pack=");
  const notes = Array.from({ length: 90 }, (_, index) => `#${String(index).padStart(3, "0")}11:01010101\n`).join("");
  const chart = (lines) => `#BPM 240\n#BMP01 red.bmp\n#BMP02 green.webm\n#BMP03 blue.bmp\n${lines}\n${notes}`;
  packSong("video", {
    "between.bms": chart("#00004:01\n#00007:02\n#0000A:03"),
    "miss.bms": chart("#00004:01\n#00006:02"),
    "old.bms": chart("#BMP04 old.mpg\n#00004:04"),
    "broken.bms": chart("#BMP04 broken.mp4\n#00004:04"),
    "green.webm": Buffer.from(await page.evaluate(recordGreenVideo)),
    "red.bmp": halvesImage(RED, RED),
    "blue.bmp": halvesImage(BLACK, BLUE),
    "old.mpg": Buffer.concat([Buffer.from([0, 0, 1, 0xba])], 99),
    "broken.mp4": Buffer.concat([Buffer.from("\0\0\0\x18ftypmp42")], 99),
  });
  await drop(page, "video.ck", packBytes("video"));
  const start = async (name, button) => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await page.check(`[value="${name}"]`);
    await page.click(button);
  };
  await start("between.bms", "#watch");
  await waitForHalves(page, GREEN, BLUE);
  await start("miss.bms", "#play");
  await waitForHalves(page, GREEN, GREEN);
  await start("old.bms", "#watch");
  await waitForText(page, "#video-note", "No video: browsers cannot play old.mpg.");
  await start("broken.bms", "#watch");
  await waitForText(page, "#video-note", "No video: this browser cannot play broken.mp4.");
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

test("a zip or a folder can be dropped or picked, and a sound that stays silent is named", async (t) => {
  packSong("mp3", { "a.bms": "#TITLE Silent\n#WAV01 a.mp3\n#00111:01\n", "a.mp3": Buffer.of(0xff, 0xfb, 0x90, 0) });
  const { page } = await openPlayer(t);
  await waitForText(page, "#title", "Twelve Bytes");
  await dropPath(page, zipFolder("packs/songs/mp3"));
  await waitForText(page, "#message", /a.mp3: cannot be decoded.*it is an MP3/);
  await screenshot(page, "zip");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open-folder")]);
  await chooser.setFiles("packs/songs/rich");
  await waitForText(page, "#title", "全部入り");
  await dropPath(page, "packs/songs/lenient");
  await waitForText(page, "#title", "Lenient");
  await page.click("#watch");
  assert.equal((await readResult(page)).Perfect, 4);
});

test("the folder around an extracted song will do, and so will the song's files by themselves", async (t) => {
  const song = "extracted/outer/song";
  mkdirSync(`${song}/sounds`, { recursive: true });
  mkdirSync("extracted/__MACOSX");
  for (const path of ["extracted/__MACOSX/._outer", "extracted/.DS_Store", `${song}/a.wav`, `${song}/sounds/b.wav`]) {
    writeFileSync(path, kick);
  }
  const { page } = await openPlayer(t);
  await waitForText(page, "#title", "Twelve Bytes");
  const ways = {
    Dropped: () => dropPath(page, "extracted"),
    Picked: () => page.setInputFiles("#folder", "extracted"),
    Loose: () => dropPath(page, ...["a.wav", "sounds", "z.bms"].map((name) => `${song}/${name}`)),
  };
  for (const [title, give] of Object.entries(ways)) {
    writeFileSync(`${song}/z.bms`, `#TITLE ${title}\n#WAV01 a.wav\n#WAV02 sounds/b.wav\n#00111:0102\n`);
    await give();
    await waitForText(page, "#title", title);
    await waitForText(page, "#song-screen", "2 sounds");
  }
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
  await hurryTimers(page);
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
    await assertFits(page, ["#open", "#open-folder", "#play", "#watch"]);
    await screenshot(page, `phone-${name}-song`);
    await drop(page, "kick.wav", "no pack");
    await waitForText(page, "#message", "is not a pack");
    await assertFits(page, ["#open", "#open-folder", "#play", "#watch"]);
    await page.tap("#watch");
    await waitForText(page, "#combo", /[3-9]/);
    await assertFits(page, CONTROLS);
    assert.ok((await page.locator("#seek").boundingBox()).width > 100);
    for (const slider of ["#seek", "#speed", "#volume"]) {
      const { width, height } = await page.locator(slider).boundingBox();
      assert.ok(width >= 70 && height >= 44, slider);
    }
    await screenshot(page, `phone-${name}-playing`);

    await drop(page, "kick.wav", "no pack");
    await waitForText(page, "#message", "is not a pack");
    await assertFits(page, CONTROLS);
    await screenshot(page, `phone-${name}-message`);
    await page.keyboard.press("Escape");
    assert.deepEqual([await page.isVisible("#message"), await page.isVisible("#field")], [false, true]);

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
