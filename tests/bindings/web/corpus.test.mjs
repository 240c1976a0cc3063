/** The corpus's songs and cases give the same charts, samples and pixels from their folders, zips and packs. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import threads from "node:worker_threads";
import { inCheckout, zipFolder } from "./support/project.mjs";
import { assertSameAsPack, packOf } from "./support/unpacked.mjs";

const CORPUS = join(process.env.BMSPACK_SHARED_DIR ?? inCheckout("../shared"), "corpus");
const WITH_CORPUS = { skip: !existsSync(CORPUS) };

// Starting a thousand workers would be most of these tests. So one that has answered all its calls serves the next song.
const { Worker } = threads;
const spareWorkers = new Map();
threads.Worker = function (script, options) {
  const worker = spareWorkers.get(String(script)) ?? new Worker(script, options);
  spareWorkers.delete(String(script));
  worker.terminate = () =>
    spareWorkers.set(String(script), worker.removeAllListeners("message").removeAllListeners("error"));
  return worker;
};
syncBuiltinESMExports();

// tests/unpacked holds each song's zip against its folder, so here the two take turns.
test("songs", WITH_CORPUS, async () => {
  for (const [index, name] of readdirSync(`${CORPUS}/songs`).entries()) {
    const folder = `${CORPUS}/songs/${name}`;
    await assertSameAsPack([index % 2 === 0 ? zipFolder(folder) : folder], `packs/corpus/${name}.ck`);
  }
});

test("cases", WITH_CORPUS, async () => {
  mkdirSync("corpus");
  for (const archive of ["cases.tar.xz", "reported/cases.tar.xz"]) {
    execFileSync("tar", ["-xf", join(CORPUS, archive), "-C", "corpus"]);
  }
  const folders = readdirSync("corpus/cases")
    .map((name) => `corpus/cases/${name}/song`)
    .filter(existsSync);
  assert.ok(folders.length > 0);
  for (const folder of folders) {
    await assertSameAsPack([folder, zipFolder(folder)], packOf(folder));
  }
});
