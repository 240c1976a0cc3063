import { resolve } from "node:path";
import { after } from "node:test";
import { CHROMIUM_FLAGS, findProgram, requireTool } from "./project.mjs";
import { Host } from "./server.mjs";

let launching;

/** A page with a cache and storage of its own, until the test ends. All the tests of a file share one browser. */
export async function newPage(t, options) {
  launching ??= requireTool("playwright-core").chromium.launch({
    executablePath: findProgram("chromium"),
    args: CHROMIUM_FLAGS,
  });
  const page = await (await launching).newPage(options);
  t.after(() => page.close());
  return page;
}

after(async () => (await launching)?.close());

/** A page that can import the package. */
export async function openEmptyPage(t, host) {
  const page = await newPage(t);
  await page.goto((host ?? (await Host.startFor(t))).url());
  return page;
}

/**
 * The pauses between a page's requests take no time from now on. The two timers that watch for a silent server are left
 * alone. Returns a function that gives the pauses, in milliseconds.
 */
export async function hurryTimers(page) {
  const pauses = await page.evaluateHandle(() => {
    const [wait, now, skipped] = [setTimeout, performance.now.bind(performance), []];
    performance.now = () => skipped.reduce((sum, delayMs) => sum + delayMs, now());
    globalThis.setTimeout = (callback, delayMs) => {
      const isWatch = [4000, 11_000].includes(delayMs);
      return isWatch ? wait(callback, delayMs) : wait(() => skipped.push(delayMs) && callback());
    };
    return skipped;
  });
  return () => pauses.jsonValue();
}

/** Drops files or folders of this machine on the page, as a visitor does. */
export async function dropPath(page, ...paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
  }
}
