import { findProgram, requireTool } from "./project.mjs";
import { Host } from "./server.mjs";

/** They leave the browser no way to any other machine. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function launchChromium() {
  const { chromium } = requireTool("playwright-core");
  return chromium.launch({ executablePath: findProgram("chromium"), args: CHROMIUM_FLAGS });
}

/** A page that can import the package, until the test ends. */
export async function openEmptyPage(t) {
  const host = await Host.startFor(t);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(host.url());
  return page;
}
