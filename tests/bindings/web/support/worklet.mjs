import { Loader, Mixer, OfflineMixer, Pack } from "bmspack";

export const SAME_AS_OFFLINE = { firstDifference: -1, isSilent: false, hasSharedMemory: false };

/** Runs in a page: plays a song through the worklet, and holds that against the mixer on the page's own thread. */
export async function compareWorklet() {
  const [sampleRate, frameCount] = [48000, 128 * 1500];
  const options = { autoplay: true };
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
}
