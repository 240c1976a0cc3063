/** The player's judge, given exact times, which a test of the page cannot give it. */
import { Pack } from "bmspack";
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, packBytes, packSong } from "./support/project.mjs";

const { Judge } = await importSource("samples/web/src/judge.ts");

// At 240 BPM, measure n starts at n seconds. Channels 11, 51 and D1 are the notes, long notes and mines of lane 0.
const NOTE = "#00111:01\n";
const LONG_NOTE = "#00151:01\n#00251:01\n";
const charts = {
  "note.bms": `#RANK 2\n${NOTE}`,
  "hard.bms": `#RANK 0\n${NOTE}`,
  "long.bms": `#RANK 2\n#LNMODE 1\n${LONG_NOTE}`,
  "charge.bms": `#RANK 2\n#LNMODE 2\n${LONG_NOTE}`,
  "mine.bms": "#001D1:0A\n",
};
packSong("judged", Object.fromEntries(Object.entries(charts).map(([name, text]) => [name, `#BPM 240\n${text}`])));

/** Holds lane 0 from one time to another, and lets the chart run out. */
async function play(name, pressMs, releaseMs) {
  const pack = await Pack.open(packBytes("judged"));
  const judge = new Judge(await pack.loadChart(name), 0);
  const advance = (timeMs) => judge.advance(1000 * timeMs, () => false);
  advance(pressMs);
  judge.press(0, 1000 * pressMs);
  advance(releaseMs);
  judge.release(0, 1000 * releaseMs);
  advance(10_000);
  pack.close();
  return judge;
}

async function gradesOf(name, pressMs, releaseMs = pressMs) {
  const { counts } = await play(name, pressMs, releaseMs);
  return Object.entries(counts).flatMap(([grade, count]) => Array(count).fill(grade));
}

test("a press is graded by how far it is from the note, early or late", async () => {
  const gradesByError = { 25: "Perfect", 26: "Great", 60: "Great", 61: "Good", 150: "Good", 151: "Miss" };
  for (const [errorMs, grade] of Object.entries(gradesByError)) {
    assert.deepEqual(await gradesOf("note.bms", 1000 - Number(errorMs)), [grade]);
    assert.deepEqual(await gradesOf("note.bms", 1000 + Number(errorMs)), [grade]);
  }
});

test("#RANK narrows the windows", async () => {
  assert.deepEqual(await gradesOf("hard.bms", 1025), ["Great"]);
  assert.deepEqual(await gradesOf("hard.bms", 1076), ["Miss"]);
});

test("a long note keeps the grade of its start, unless it is let go early", async () => {
  assert.deepEqual(await gradesOf("long.bms", 1040, 2500), ["Great"]);
  assert.deepEqual(await gradesOf("long.bms", 1000, 1900), ["Perfect"]);
  assert.deepEqual(await gradesOf("long.bms", 1000, 1500), ["Miss"]);
});

test("a charge note counts at both ends", async () => {
  assert.deepEqual(await gradesOf("charge.bms", 1000, 2000), ["Perfect", "Perfect"]);
  assert.deepEqual(await gradesOf("charge.bms", 1000, 1500), ["Perfect", "Miss"]);
  assert.deepEqual(await gradesOf("charge.bms", 0), ["Miss", "Miss"]);
});

test("a mine takes its value from the gauge only if its lane is held", async () => {
  assert.equal((await play("mine.bms", 500, 900)).gauge, 20);
  assert.equal((await play("mine.bms", 500, 1100)).gauge, 10);
});
