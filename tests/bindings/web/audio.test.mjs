/** The mixer in Chromium's AudioWorklet. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openEmptyPage } from "./support/browser.mjs";
import { SAME_AS_OFFLINE } from "./support/worklet.mjs";

test("the worklet plays the samples of the mixer, on a page that has no shared memory", async (t) => {
  const page = await openEmptyPage(t);
  const result = await page.evaluate(async () => (await import("/support/worklet.mjs")).compareWorklet());
  assert.deepEqual(result, SAME_AS_OFFLINE);
});

test("the clock moves between messages, knows past instants, shows a seek at once, and holds in a pause", async (t) => {
  const page = await openEmptyPage(t);
  await page.mouse.click(1, 1);
  const { readings, past, rewound, paused } = await page.evaluate(async () => {
    const { Loader, Mixer, Pack } = await import("bmspack");
    const chart = await (await Pack.open("/packs/long.ck")).loadChart();
    const mixer = await Mixer.open(new AudioContext(), await Loader.start(chart), { startUs: 60_000_000 });
    const readUntil = async (isOver) => {
      const read = [];
      do {
        read.push({ clockUs: mixer.clockUs(), stepUs: mixer.timeUs });
        await new Promise((resolve) => setTimeout(resolve, 1));
      } while (!isOver(read.at(-1).clockUs));
      return read;
    };
    const readings = await readUntil((clockUs) => clockUs > 62_000_000);
    const nowMs = performance.now();
    const past = [nowMs, nowMs - 400, nowMs - 500].map((instantMs) => mixer.clockUs(instantMs));

    mixer.seek(30_000_000);
    const rewound = [mixer.clockUs(nowMs), mixer.clockUs()];
    rewound.push(...(await readUntil((clockUs) => clockUs > 30_300_000)).map(({ clockUs }) => clockUs));

    mixer.setPaused(true);
    mixer.seek(10_000_000);
    const endMs = performance.now() + 500;
    const paused = (await readUntil(() => performance.now() > endMs)).map(({ clockUs }) => clockUs);
    return { readings, past, rewound, paused };
  });
  const pairs = readings.slice(1).map((later, index) => [readings[index], later]);
  assert.ok(readings[0].clockUs >= 60_000_000);
  assert.ok(pairs.every(([earlier, later]) => later.clockUs >= earlier.clockUs));
  assert.ok(pairs.some(([earlier, later]) => later.stepUs === earlier.stepUs && later.clockUs > earlier.clockUs));
  assert.ok(past[1] < past[0] && Math.abs(past[1] - past[2] - 100_000) <= 2, String(past));
  assert.deepEqual(rewound.slice(0, 3), [30_000_000, 30_000_000, 30_000_000]);
  assert.ok(rewound.every((clockUs, index) => clockUs < 60_000_000 && clockUs >= (rewound[index - 1] ?? 0)));
  assert.deepEqual([...new Set(paused)], [10_000_000]);
});

test("the worklet's mixer refuses wrong arguments where it is opened, and is silent at a gain of 0", async (t) => {
  const page = await openEmptyPage(t);
  const { messages, isSilent } = await page.evaluate(async () => {
    const { Loader, Mixer, Pack } = await import("bmspack");
    const chart = await (await Pack.open("/packs/rich.ck")).loadChart();
    const loader = await Loader.start(chart);
    await loader.wait();
    const [context, other] = [1, 2].map(() => new OfflineAudioContext(2, 44100, 44100));
    const calls = [
      [loader],
      [context, chart],
      [context, loader, { destination: other.destination }],
      [context, loader, { sampleRate: 8000 }],
    ];
    const messages = await Promise.all(calls.map((call) => Mixer.open(...call).catch(({ message }) => message)));
    await Mixer.open(context, loader, { autoplay: true, gain: 0 });
    return { messages, isSilent: !(await context.startRendering()).getChannelData(0).some(Boolean) };
  });
  assert.deepEqual(messages, [
    "the context is a Loader, and must be an AudioContext",
    "the loader is a Chart, and must be a Loader from Loader.start(), or null",
    "destination is an AudioDestinationNode, and must be a node of the mixer's context",
    'Mixer.open() has no option "sampleRate": it has autoplay, limit, declick, gain, startUs, paused, destination',
  ]);
  assert.ok(isSilent);
});
