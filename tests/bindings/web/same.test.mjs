/** The package gives the notes, times, samples and pixels that the C runtime gives, bit for bit. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openEmptyPage } from "./support/browser.mjs";
import { runInFirefox } from "./support/firefox.mjs";
import { packBytes, packNames } from "./support/project.mjs";
import { reportOn } from "./support/report.mjs";
import { SAME_AS_OFFLINE } from "./support/worklet.mjs";

function assertSameAsC(rows, name) {
  const lines = readFileSync(`packs/${name}.txt`, "utf8").slice(1, -1).split("\n");
  lines.forEach((line, index) => {
    const row = rows[index].map((value) => (typeof value === "string" ? value.replace(/[\t\r\n]/g, " ") : +value));
    const expected = line.split("\t").map((text, column) => (typeof row[column] === "string" ? text : Number(text)));
    assert.deepEqual({ index, row }, { index, row: expected });
  });
  assert.equal(rows.length, lines.length);
}

for (const name of packNames(".txt")) {
  test(`in Node: ${name}`, async () => {
    assertSameAsC(await reportOn(packBytes(name)), name);
  });
}

test("in Chromium, from a URL and from a File", async (t) => {
  const page = await openEmptyPage(t);
  const reportInPage = async ([name, asFile]) => {
    const { reportOn } = await import("/support/report.mjs");
    const url = `/packs/${name}.ck`;
    return reportOn(asFile ? new File([await (await fetch(url)).blob()], name) : url);
  };
  assertSameAsC(await page.evaluate(reportInPage, ["rich", false]), "rich");
  assertSameAsC(await page.evaluate(reportInPage, ["vorbis", true]), "vorbis");
});

test("in Firefox, with each codec, and through its worklet", async (t) => {
  const { reports, worklet } = await runInFirefox(t, async () => {
    const { reportOn } = await import("/support/report.mjs");
    const { compareWorklet } = await import("/support/worklet.mjs");
    const reports = {};
    for (const name of ["rich", "vorbis", "released", "codecs"]) {
      reports[name] = await reportOn(`/packs/${name}.ck`);
    }
    return { reports, worklet: await compareWorklet() };
  });
  assert.equal(Object.keys(reports).length, 4);
  Object.entries(reports).forEach(([name, rows]) => assertSameAsC(rows, name));
  assert.deepEqual(worklet, SAME_AS_OFFLINE);
});
