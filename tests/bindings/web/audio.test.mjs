/** The mixer in Chromium's AudioWorklet. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openEmptyPage } from "./support/browser.mjs";

test("the worklet plays the samples of the mixer, on a page that has no shared memory", async (t) => {
  const page = await openEmptyPage(t);
  const result = await page.evaluate(async () => {
    const { Loader, Mixer, OfflineMixer, Pack } = await import("bmspack");
    const [sampleRate, frameCount] = [48000, 128 * 1500];
    const options = { autoplay: true, limit: true };
    const loader = await Loader.start(await (await Pack.open("/packs/rich.ck")).loadChart());
    await loader.wait();
    const expected = new Float32Array(2 * frameCount);
    const offline = await OfflineMixer.open(loader, { ...options, sampleRate, format: "f32" });
    // The limiter's rounding goes by the buffers, so these are the worklet's.
    for (let start = 0; start < expected.length; start += 2 * 128) {
      offline.mix(expected.subarray(start, start + 2 * 128));
    }
    offline.close();

    const context = new OfflineAudioContext(2, frameCount, sampleRate);
    await Mixer.open(context, loader, options);
    const played = await context.startRendering();
    const sides = [played.getChannelData(0), played.getChannelData(1)];
    const firstDifference = expected.findIndex((sample, index) => sample !== sides[index % 2][index >> 1]);
    return { firstDifference, isSilent: !expected.some(Boolean), hasSharedMemory: "SharedArrayBuffer" in globalThis };
  });
  assert.deepEqual(result, { firstDifference: -1, isSilent: false, hasSharedMemory: false });
});

test("the clock moves between the worklet's messages, goes back only for a seek, and holds in a pause", async (t) => {
  const page = await openEmptyPage(t);
  await page.mouse.click(1, 1);
  const { readings, soughtUs, pausedUs } = await page.evaluate(async () => {
    const { Loader, Mixer, Pack } = await import("bmspack");
    const loader = await Loader.start(await (await Pack.open("/packs/long.ck")).loadChart());
    const mixer = await Mixer.open(new AudioContext(), loader, { startUs: 30_000_000 });
    const until = async (isOver) => {
      while (!isOver()) {
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
    };
    const readings = [];
    await until(() => {
      readings.push({ clockUs: mixer.clockUs(), stepUs: mixer.timeUs });
      return readings.at(-1).clockUs > 32_000_000;
    });
    mixer.setPaused(true);
    mixer.seek(10_000_000);
    await until(() => mixer.clockUs() < 30_000_000);
    const soughtUs = mixer.clockUs();
    return { readings, soughtUs, pausedUs: mixer.clockUs(performance.now() + 500) };
  });
  const pairs = readings.slice(1).map((later, index) => [readings[index], later]);
  assert.ok(pairs.every(([earlier, later]) => later.clockUs >= earlier.clockUs));
  assert.ok(pairs.some(([earlier, later]) => later.stepUs === earlier.stepUs && later.clockUs > earlier.clockUs));
  assert.deepEqual([soughtUs, pausedUs], [10_000_000, 10_000_000]);
});
