/** The package gives the notes, times, samples and pixels that the C runtime gives, bit for bit. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openEmptyPage } from "./support/browser.mjs";
import { runInFirefox } from "./support/firefox.mjs";
import { packBytes, packNames } from "./support/project.mjs";
import { reportOn } from "./support/report.mjs";
import { Host } from "./support/server.mjs";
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

test("in Firefox, with each codec, from a host that compresses ranges, and through its worklet", async (t) => {
  const [plain, gzipping] = [await Host.startFor(t), await Host.startFor(t)];
  plain.headers = gzipping.headers = { "Access-Control-Allow-Origin": "*" };
  gzipping.compresses = "file";
  const hosts = { rich: gzipping, vorbis: plain, released: plain, codecs: plain };
  const urls = Object.entries(hosts).map(([name, host]) => host.url(`packs/${name}.ck`));
  const reportInPage = async (sources) => {
    const { reportOn } = await import("/support/report.mjs");
    const { compareWorklet } = await import("/support/worklet.mjs");
    return { reports: await Promise.all(sources.map(reportOn)), worklet: await compareWorklet() };
  };
  const { reports, worklet } = await runInFirefox(t, reportInPage, urls);
  Object.keys(hosts).forEach((name, index) => assertSameAsC(reports[index], name));
  assert.deepEqual(worklet, SAME_AS_OFFLINE);
});
