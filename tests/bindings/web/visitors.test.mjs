/** samples/web, where things go wrong: with a link, a host, a finger or a keyboard. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { hurryTimers } from "./support/browser.mjs";
import { steadySound } from "./support/media.mjs";
import {
  DESKTOP,
  openPlayer,
  PHONE,
  readResult,
  screenshot,
  waitForText,
  waitUntilPlaying,
} from "./support/player.mjs";
import { packBytes, packSong } from "./support/project.mjs";

// The judge takes a press that is minutes off as perfect, so that no test depends on the machine's speed.
const LENIENT = "#BPM 240\n#DEFEXRANK 1000000\n#WAV01 a.wav\n";
packSong("runs", {
  "notes.bms": `${LENIENT}#09011:01010101\n#09019:01\n`,
  "hold.bms": "#BPM 15\n#DEFEXRANK 10000\n#LNMODE 1\n#00051:01\n#09951:01\n",
  "short.bms": "#BPM 960\n#DEFEXRANK 1000000\n#00011:0101\n",
  "empty.bms": "#BPM 960\n#00001:01\n",
  "a.wav": steadySound(1 / 8, 0.1),
});

async function start(page, chartName, button = "#play") {
  await page.check(`[value="${chartName}"]`);
  await page.click(button);
  await waitUntilPlaying(page);
}

async function openRun(t, chartName, prepare) {
  const { page } = await openPlayer(t, "?pack=../packs/runs.ck", DESKTOP, prepare);
  await start(page, chartName);
  return page;
}

/** As a keyboard of another layout sends it. */
function strike(page, code, key, shiftKey = false) {
  return page.evaluate((init) => ["keydown", "keyup"].forEach((type) => dispatchEvent(new KeyboardEvent(type, init))), {
    code,
    key,
    shiftKey,
  });
}

function nextFrames(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

/** The labels that the lanes have in a frame, in the order of the lanes. */
async function drawnLabels(page) {
  await page.evaluate(() => {
    const context = document.querySelector("#field").getContext("2d");
    context.clearRect = () => (context.texts = []);
    context.fillText = (text) => context.texts.push(text);
  });
  await nextFrames(page);
  return page.evaluate(() => document.querySelector("#field").getContext("2d").texts.slice(0, 8).join(" "));
}

test("a link that fails says why and can be tried again, and a file's name may have a plus or a space", async (t) => {
  const { page, host } = await openPlayer(t, "?pack=../late.ck");
  await waitForText(page, "#message", "Cannot open ../late.ck: the server answered 404 Not Found.");
  await screenshot(page, "not-found");
  writeFileSync("late.ck", packBytes("rich"));
  await page.click("#message-retry");
  await waitForText(page, "#title", "全部入り");
  assert.ok(await page.isHidden("#message"));

  const visit = (query) => page.goto(host.url(`site/index.html?pack=${query}`));
  for (const [name, query] of [
    ["A+B.ck", "A+B.ck"],
    ["C D.ck", "C+D.ck"],
    ["#1.ck", "%231.ck"],
  ]) {
    writeFileSync(`site/${name}`, packBytes("rich"));
    await visit(query);
    await waitForText(page, "#title", "全部入り");
  }
  await visit("");
  await waitForText(page, "#message", "The link names no pack");
  await visit("index.html");
  await waitForText(page, "#message", "Cannot open index.html: the server sent a web page in place of the pack");
});

test("a host that hangs gets a word after 4 s, and is given up after half a minute", async (t) => {
  let onRequest;
  const nextRequest = () => new Promise((resolve) => (onRequest = resolve));
  let request = nextRequest();
  const { page } = await openPlayer(t, "", DESKTOP, async ({ page, host }) => {
    host.interfere = () => new Promise(() => onRequest());
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
  });
  await request;
  await page.clock.runFor(4000);
  assert.equal(await page.textContent("#opening-delay"), "Still trying: the server is slow to answer.");
  request = nextRequest();
  await page.clock.runFor(11_000);
  await waitForText(page, "#opening-delay", "does not answer");
  await page.clock.runFor(1000);
  await request;
  await page.clock.runFor(15_000);
  await waitForText(page, "#message", "Cannot open song.ck: the server does not answer.");
  assert.ok(await page.isVisible("#message-retry"));
});

test("a seek fetches what play needs from there, and damage that comes to light later is told", async (t) => {
  const damaged = packBytes("long");
  damaged[Math.round(0.3 * damaged.length)] ^= 0xff;
  writeFileSync("late-damage.ck", damaged);
  const { page, host } = await openPlayer(t, "?pack=../late-damage.ck");
  let release;
  const held = new Promise((resolve) => (release = resolve));
  // What lies between the first seconds and the time that is sought never comes, until the song plays there.
  host.interfere = ({ start, size }) =>
    start + size > 0.2 * damaged.length && start < 0.7 * damaged.length ? held : undefined;
  await start(page, "a.bms", "#watch");
  await page.fill("#seek", "64");
  await waitForText(page, "#time", /^1:0[5-9]/);
  assert.ok(await page.isHidden("#message"));
  release();
  await waitForText(page, "#message", /plays without .* \d\d\.wav: .*checksum/);
  await screenshot(page, "damaged");
});

test("a chart that cannot start can be tried again, and a pack that has been replaced is opened anew", async (t) => {
  writeFileSync("replaced.ck", packBytes("long"));
  const { page, host } = await openPlayer(t, "?pack=../replaced.ck");
  await hurryTimers(page);
  host.outages = { "worklet.js": 4 };
  host.interfere = ({ start, size }) => (start > 60_000 && size > 10_000 ? { status: 403 } : undefined);
  await page.click("#watch");
  await waitForText(page, "#message", "Cannot play this chart: worklet.js");
  await page.click("#message-retry");
  await waitForText(page, "#waiting", "403");
  writeFileSync("replaced.ck", packBytes("rich"));
  host.interfere = () => undefined;
  await page.click("#retry");
  await waitForText(page, "#waiting", "the pack has changed on the server");
  await page.click("#retry");
  await waitForText(page, "#title", "全部入り");
});

test("a second tap on Autoplay works no control, nor does a stray one seek, and Back returns to the chosen chart", async (t) => {
  const names = Array.from({ length: 20 }, (_, index) => `${10 + index}.bms`);
  packSong("many", Object.fromEntries(names.map((name) => [name, `#TITLE ${name}\n#09911:01\n`])));
  const device = { ...PHONE, viewport: { width: 390, height: 700 } };
  const { page } = await openPlayer(t, "?pack=../packs/many.ck", device, ({ page }) => page.clock.install());
  await page.check('[value="27.bms"]');
  const { x, y, width, height } = await page.locator("#watch").boundingBox();
  // However slow this machine is, no time passes for the page between the taps.
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await page.locator("#seek").waitFor();
  for (const [across, down] of [
    [0.2, 0.1],
    [0.2, 0.9],
    [0.5, 0.1],
    [0.5, 0.9],
    [0.9, 0.9],
  ]) {
    await page.touchscreen.tap(x + across * width, y + down * height);
  }
  const settings = [page.inputValue("#volume"), page.inputValue("#seek"), page.isChecked("#autoplay")];
  assert.deepEqual(await Promise.all(settings), ["80", "0", true]);
  await page.clock.resume();

  await page.goBack();
  await page.locator("#song").waitFor();
  const row = await page.locator("#charts :checked").boundingBox();
  assert.equal(await page.inputValue("#charts :checked"), "27.bms");
  assert.ok(row.y >= 0 && row.y + row.height <= y, JSON.stringify(row));

  // The page's own button leaves no entry behind, so the next Back leaves the page.
  await page.tap("#play");
  await waitUntilPlaying(page);
  await page.tap("#seek");
  await waitForText(page, "#tip", "Pause first");
  await page.tap("#back");
  await page.waitForFunction(() => history.state === null);
  await page.goBack();
  assert.equal(page.url(), "about:blank");
});

test("a long note may be let go in a pause, which a call or another window begins too", async (t) => {
  const page = await openRun(t, "hold.bms", ({ page }) =>
    page.addInitScript(() => {
      navigator.audioSession = { type: "auto" };
      globalThis.AudioContext = class extends AudioContext {
        constructor(options) {
          super(options);
          globalThis.audio = this;
        }
      };
    }),
  );
  assert.equal(await page.evaluate(() => navigator.audioSession.type), "playback");
  const interruptions = [
    () => page.keyboard.press("Space"),
    () => page.evaluate(() => globalThis.audio.suspend()),
    () => page.evaluate(() => dispatchEvent(new Event("blur"))),
  ];
  for (const interrupt of interruptions) {
    await page.keyboard.down("z");
    await interrupt();
    await waitForText(page, "#waiting", "Paused");
    await page.keyboard.up("z");
    await page.click("#pause");
    await page.waitForFunction(() => globalThis.audio.state === "running");
    await waitUntilPlaying(page);
    assert.equal(await page.evaluate(() => document.querySelector("#gauge").value), 20);
  }
  await page.keyboard.press("z");
  await page.waitForFunction(() => document.querySelector("#gauge").value < 20);
});

test("a stray key costs no run, practice is shown as such, and a run with nothing played has no rank", async (t) => {
  const page = await openRun(t, "notes.bms");
  await page.keyboard.press("z");
  await page.keyboard.press("ArrowLeft");
  await waitForText(page, "#tip", "Pause first");
  await page.keyboard.press("Escape");
  await waitForText(page, "#waiting", "Paused");
  assert.deepEqual([await page.textContent("#score"), await page.textContent("#run")], ["2", ""]);
  await page.keyboard.press("ArrowRight");
  await waitForText(page, "#run", /^Practice from 0:\d\d$/);
  await screenshot(page, "practice");
  await page.click("#restart");
  await waitUntilPlaying(page);
  assert.equal(await page.textContent("#run"), "");

  const assertNoRank = async (verdict) => {
    assert.equal((await readResult(page)).verdict, verdict);
    assert.deepEqual([await page.textContent("#rank"), await page.textContent("#accuracy")], ["", ""]);
    await page.click("#leave");
  };
  await page.check("#autoplay");
  await page.press("#seek", "End");
  await assertNoRank("Autoplay");
  await start(page, "empty.bms");
  await assertNoRank("No notes to play");
});

test("notes that are still open at the song's end are missed", async (t) => {
  const { page } = await openPlayer(t, "?pack=../packs/runs.ck");
  await page.check('[value="short.bms"]');
  await page.click("#play");
  assert.equal((await readResult(page)).Miss, 2);
});

test("the keys shown are the keyboard's own, and can be changed and are remembered", async (t) => {
  const page = await openRun(t, "notes.bms", ({ page }) =>
    page.addInitScript(
      () =>
        (navigator.keyboard.getLayoutMap = async () =>
          new Map([
            ["KeyZ", "y"],
            ["KeyY", "z"],
          ])),
    ),
  );
  assert.equal(await drawnLabels(page), "Y S X D C F V Shift");
  await strike(page, "KeyZ", "y");
  await waitForText(page, "#score", /^2$/);
  // Where a Japanese keyboard has it.
  await strike(page, "Minus", "=", true);
  assert.equal(await page.inputValue("#volume"), "85");

  await page.click("#keys");
  for (const key of ["a", "Space", "x"]) {
    await page.keyboard.press(key);
  }
  await screenshot(page, "keys");
  await page.keyboard.press("Escape");
  assert.equal(await drawnLabels(page), "Space X S D C F V A");
  await page.reload();
  await start(page, "notes.bms");
  assert.equal(await drawnLabels(page), "Space X S D C F V A");
  await page.keyboard.press("Space");
  await waitForText(page, "#score", /^2$/);
  await page.keyboard.press("Enter");
  await waitForText(page, "#waiting", "Paused");
});

test("where a browser does not tell the layout, the letter shown plays its lane until the key is learnt", async (t) => {
  const page = await openRun(t, "notes.bms", ({ page }) =>
    page.addInitScript(() => delete Navigator.prototype.keyboard),
  );
  // A French keyboard.
  await strike(page, "KeyW", "z");
  await waitForText(page, "#score", /^2$/);
  await strike(page, "KeyZ", "w");
  await waitForText(page, "#score", /^4$/);
  assert.equal(await drawnLabels(page), "W S X D C F V Shift");
});
