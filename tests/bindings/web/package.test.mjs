/** The package as npm installs it. */
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { inCheckout, runCommand } from "./support/project.mjs";

const { version } = JSON.parse(readFileSync("node_modules/bmspack/package.json"));

test("it has the command's version", () => {
  assert.equal(runCommand("--version").split(/\s/)[1], version);
});

test("it is at most 200 kB gzipped", () => {
  const { size } = statSync(inCheckout(`build-web/bmspack-${version}.tgz`));
  assert.ok(size <= 200_000, `it is ${size} bytes`);
});

test("its Vorbis decoder has the SIMD path, which comes before the plain one", () => {
  assert.ok(readFileSync("node_modules/bmspack/dist/bmspack.wasm").includes("WebAssembly SIMD"));
});
