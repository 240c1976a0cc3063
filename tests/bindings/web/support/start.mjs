import { Loader, Pack } from "bmspack";
import { Host } from "./server.mjs";

/** As the player does it: the cover, then the chart with its images, until the first five seconds are ready. */
export async function costOfStarting(path, chartName) {
  const host = await Host.start();
  const pack = await Pack.open(host.url(path));
  const { cover, packSize } = pack.summary;
  if (cover) {
    await pack.decodeImage(cover);
  }
  const loader = await Loader.start(await pack.loadChart(chartName), { imageWindowUs: 3_000_000 });
  await loader.wait(5_000_000);
  const cost = { requests: host.sent.length, share: host.sentBytes / packSize };
  pack.close();
  host.close();
  return cost;
}
