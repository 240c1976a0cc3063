import assert from "node:assert/strict";
import { newPage } from "./browser.mjs";
import { inCheckout } from "./project.mjs";
import { Host } from "./server.mjs";

export const DESKTOP = { viewport: { width: 1180, height: 720 } };
export const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };

/** Runs in the page. Drawing without a graphics card is most of what these tests cost. */
function drawSeldom() {
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) => setTimeout(() => request(callback), 100);
}

/**
 * Opens samples/web for one test, which fails if the page throws. `query` is what follows its address. `prepare` gets
 * the page and its host before it loads.
 */
export async function openPlayer(t, query = "", device = DESKTOP, prepare = () => undefined) {
  const host = await Host.startFor(t);
  const page = await newPage(t, device);
  const errors = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(() => assert.deepEqual(errors, []));
  await page.addInitScript(drawSeldom);
  await prepare({ page, host });
  await page.goto(host.url(`site/index.html${query}`));
  return { page, host };
}

export async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, contents]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(contents)], fileName));
      return transfer;
    },
    [name, [...Buffer.from(bytes)]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

export function screenshot(page, name) {
  return page.screenshot({ path: inCheckout(`build-web/screenshots/${name}.png`) });
}

export function waitForText(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

export async function waitUntilPlaying(page) {
  await page.locator("#play-screen").waitFor();
  await page.locator("#waiting").waitFor({ state: "hidden" });
}

/** The number of colours on a canvas. */
export function colorCountOf(page, selector) {
  return page.locator(selector).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
}

/** Until the animation's two halves have these colours, as nearly as a video keeps them. */
export function waitForHalves(page, ...colors) {
  return page.waitForFunction((expected) => {
    const canvas = document.querySelector("#animation");
    const colorAt = (share) => canvas.getContext("2d").getImageData(canvas.width * share, canvas.height / 2, 1, 1).data;
    return [...colorAt(0.3), ...colorAt(0.7)].every((value, index) => Math.abs(value - expected[index]) < 50);
  }, colors.flat());
}

export async function readResult(page) {
  await page.locator("#result").waitFor();
  const cells = await page.locator("#tally > *").allTextContents();
  const tally = cells.flatMap((cell, index) => (index % 2 === 0 ? [[cell, Number(cells[index + 1])]] : []));
  return { verdict: await page.textContent("#verdict"), ...Object.fromEntries(tally) };
}
