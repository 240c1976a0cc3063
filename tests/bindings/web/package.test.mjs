/** The package as npm installs it, and as docs/web.md shows it. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { openEmptyPage } from "./support/browser.mjs";
import { inCheckout, requireTool, runCommand } from "./support/project.mjs";

function examplesIn(language) {
  const blocks = readFileSync(inCheckout("docs/web.md"), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

copyFileSync("packs/sample.ck", "song.ck");

const { version } = JSON.parse(readFileSync("node_modules/bmspack/package.json"));

test("it has the command's version", () => {
  assert.equal(runCommand("--version").split(/\s/)[1], version);
});

test("it is at most 180 kB gzipped", () => {
  const { size } = statSync(inCheckout(`build-web/bmspack-${version}.tgz`));
  assert.ok(size <= 180_000, `it is ${size} bytes`);
});

test("its Vorbis decoder has the SIMD path, which comes before the plain one", () => {
  assert.ok(readFileSync("node_modules/bmspack/dist/bmspack.wasm").includes("WebAssembly SIMD"));
});

test("the manual's examples pass the strict type checker", () => {
  const imports = 'import { type Chart, Loader, Mixer, Pack, PackError, readSummary } from "bmspack";\n';
  writeFileSync("examples.ts", imports + examplesIn("ts").join("\n"));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "examples.ts"];
  const { status, stdout } = spawnSync(process.execPath, [requireTool.resolve("typescript/bin/tsc"), ...options]);
  assert.ok(examplesIn("ts").length > 2);
  assert.equal(status, 0, String(stdout));
});

test("the manual's page plays the song", async (t) => {
  writeFileSync("manual.html", examplesIn("html")[0]);
  const page = await openEmptyPage(t);
  await page.goto(`${page.url()}manual.html`);
  await page.click("button");
  // The first kick starts measure 1, which at 140 BPM is 4 * 60 / 140 seconds in.
  await page.getByText("1.714 s: lane 0").waitFor({ timeout: 120_000 });
});

test("the manual's program for Node renders the song, and ends by itself", () => {
  writeFileSync("render.mjs", examplesIn("js")[0]);
  execFileSync(process.execPath, ["render.mjs"]);
  const samples = readFileSync("song.raw");
  assert.ok(samples.length > 20 * 44100 * 4 && samples.some(Boolean));
});
