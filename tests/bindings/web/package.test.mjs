/** The package as npm installs it. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { runCommand } from "./support/project.mjs";

const { version } = JSON.parse(readFileSync("node_modules/bmspack/package.json"));

test("it has the command's version", () => {
  assert.equal(runCommand("--version").split(/\s/)[1], version);
});

function assertGzippedSize(names, limit) {
  const sizes = names.map((name) => gzipSync(readFileSync(`node_modules/bmspack/dist/${name}`)).length);
  const size = sizes.reduce((sum, next) => sum + next);
  assert.ok(size <= limit, `it is ${size} bytes`);
}

test("what a page downloads to play a pack is at most 200 kB gzipped", () => {
  assertGzippedSize(["index.js", "worker.js", "worklet.js", "bmspack.wasm"], 200_000);
});

test("a zip or a folder adds at most 280 kB to that", () => {
  assertGzippedSize(["song-worker.js", "song.wasm"], 280_000);
});

test("its Vorbis decoder has the SIMD path, which comes before the plain one", () => {
  assert.ok(readFileSync("node_modules/bmspack/dist/bmspack.wasm").includes("WebAssembly SIMD"));
});
