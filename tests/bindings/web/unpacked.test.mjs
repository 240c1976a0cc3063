/** Songs that are not packed: folders, chart files and zips. */
import { Loader, Pack, readSummary } from "bmspack";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { dropPath, openEmptyPage } from "./support/browser.mjs";
import { contentsOf } from "./support/contents.mjs";
import { halvesImage, noisySound, RED, steadySound } from "./support/media.mjs";
import { zipFolder } from "./support/project.mjs";
import { assertSameAsPack, packOf } from "./support/unpacked.mjs";

const CHART = "#TITLE Two\n#BPM 120\n#WAV01 a.wav\n#WAV02 b.wav\n#00001:0102\n";
const VIDEO = Buffer.from("\0\0\0\x18ftypmp42", "latin1");

const iconv = (input, from, to) => execFileSync("iconv", ["-f", from, "-t", to], { input });

/** A name is given in bytes if it is Latin-1 text that starts with "bytes:". */
function makeSong(name, files) {
  const folder = `unpacked/${name}`;
  for (const [file, contents] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, file)), { recursive: true });
    const [, raw] = file.split("bytes:");
    fs.writeFileSync(raw ? Buffer.from(`${folder}/${raw}`, "latin1") : join(folder, file), contents);
  }
  return folder;
}

const twoSounds = (name, more) =>
  makeSong(name, { "a.bms": CHART, "a.wav": steadySound(1 / 4, 1), "b.wav": steadySound(1 / 8, 1), ...more });

async function openUntilEnd(t, source, options) {
  const pack = await Pack.open(source, options);
  t.after(() => pack.close());
  return pack;
}

for (const name of ["rich", "vorbis"]) {
  test(`its folder and its zip give what its pack gives: ${name}`, async () => {
    const folder = `packs/songs/${name}`;
    await assertSameAsPack([folder, fs.readFileSync(zipFolder(folder))], `packs/${name}.ck`, { plays: true });
  });
}

/** Every code that is not ASCII, but A2 E8: glibc's CP949 refuses that only once it has passed over it. */
function everyCode() {
  const lines = Array.from({ length: 128 }, (_, row) => {
    const codes = Array.from({ length: 191 }, (_, column) => String.fromCharCode(128 + row, 64 + column, 32));
    return `#ROW${row} ${codes.join("").replace("\xa2\xe8", "")}.\n`;
  });
  return Buffer.from(`${lines.join("")}#00111:01\n`, "latin1");
}

const CODE_PAGES = ["CP932", "CP949", "GBK", "CP437", "CP850"];
const codePagePack = (encoding) => packOf(makeSong(encoding, { "a.bms": everyCode() }), "--encoding", encoding);
const codePagePacks = Object.fromEntries(CODE_PAGES.map((encoding) => [encoding, codePagePack(encoding)]));

test("each code of the code pages reads as the packer reads it", async () => {
  for (const encoding of CODE_PAGES) {
    const { charts } = await assertSameAsPack([`unpacked/${encoding}`], codePagePacks[encoding], { encoding });
    assert.equal(charts[0].headers.length, 128);
  }
  await assert.rejects(readSummary("unpacked/GBK", { encoding: "none" }), { code: "unsupported" });
});

test("encodings are detected, and garbled names are matched", async () => {
  const titles = { CP932: "あの表", CP949: "한국어 노래", "UTF-16": "𠮷あ", "UTF-32": "𠮷가" };
  const charts = Object.entries(titles).map(([to, title]) => [
    `${to}.bms`,
    iconv(`#TITLE ${title}\n#00111:01\n`, "UTF-8", to),
  ]);
  const { charts: listed } = await readSummary(makeSong("titles", Object.fromEntries(charts)));
  assert.deepEqual(
    listed.map(({ title }) => title),
    Object.values(titles),
  );

  const raw = iconv("ドラム.wav", "UTF-8", "CP932");
  const names = {
    raw: `bytes:${raw.toString("latin1")}`,
    dos: iconv(raw, "CP437", "UTF-8"),
    gbk: iconv(raw, "GBK", "UTF-8"),
  };
  for (const [kind, name] of Object.entries(names)) {
    const chart = iconv("#WAV01 ドラム.wav\n#00111:01\n", "UTF-8", "CP932");
    const folder = makeSong(kind, { "a.bms": chart, [name]: steadySound(1 / 4, 1) });
    for (const source of [folder, zipFolder(folder)]) {
      assert.equal((await readSummary(source)).charts[0].missingFiles, 0, source);
    }
  }
});

test("a summary reads no media, and opening tells what is wrong", async (t) => {
  const folder = makeSong("faulty", { "a.bms": CHART, "a.wav": "no sound" });
  const heard = [];
  const onFinding = ({ kind, file }) => heard.push(`${kind} ${file}`);
  const summary = await readSummary(folder, { onFinding });
  assert.deepEqual([summary.charts[0].title, summary.packSize, heard.splice(0)], ["Two", 0, ["missing a.bms"]]);
  const pack = await openUntilEnd(t, folder, { onFinding });
  assert.deepEqual(heard, ["missing a.bms", "undecodable a.wav"]);
  assert.deepEqual([pack.summary.packSize, pack.summary.fingerprint], [0, summary.fingerprint]);
  assert.equal(Buffer.from(await pack.readFile("a.wav")).toString(), "no sound");
});

test("a chart file is its song's only chart, and only its own files are read", async (t) => {
  const folder = twoSounds("chart", { "b.bms": "#TITLE Other\n#WAV01 b.wav\n#00001:01\n" });
  const pack = await openUntilEnd(t, `${folder}/b.bms`);
  assert.deepEqual(
    pack.summary.charts.map(({ title }) => title),
    ["Other"],
  );
  assert.deepEqual(
    pack.files.map(({ kind }) => kind),
    ["other", "other", "chart", "sound"],
  );
});

test("what is no song is named, with the cause", async () => {
  const folder = makeSong("none", { "a.txt": "text", "a.7z": Buffer.from("7z\xbc\xaf\x27\x1c", "latin1") });
  const cut = fs.readFileSync(zipFolder(twoSounds("cut"))).subarray(0, 300);
  for (const open of [Pack.open, readSummary]) {
    await assert.rejects(open(folder), { code: "source", file: folder });
    await assert.rejects(open(`${folder}/a.txt`), { code: "not-a-pack", file: `${folder}/a.txt` });
    await assert.rejects(open(`${folder}/a.7z`), { code: "unsupported", message: /a\.7z: .*extract it/ });
    await assert.rejects(open(new File([cut], "cut.zip")), { code: "source", message: /^cut\.zip: .*cut short/ });
    await assert.rejects(open(twoSounds("cut"), { signal: AbortSignal.abort() }), { name: "AbortError" });
  }
});

test("a link that leads out of the song is not followed", async (t) => {
  const folder = makeSong("linked", { "a.bms": CHART, "a.wav": steadySound(1 / 4, 1) });
  fs.symlinkSync(resolve(twoSounds("beside"), "b.wav"), `${folder}/b.wav`);
  assert.deepEqual(
    (await openUntilEnd(t, folder)).files.map(({ name }) => name),
    ["a.bms", "a.wav"],
  );
});

test("a large song is read again as it is needed, and a file that vanishes fails alone", async (t) => {
  // The first takes all that is held at first.
  const [long, short] = [steadySound(1 / 4, 760), noisySound(1, 2)];
  const folder = makeSong("large", { "a.bms": CHART, "a.wav": long, "b.wav": short, "c.wav": short, "d.mp4": VIDEO });
  fs.truncateSync(`${folder}/d.mp4`, 3e9);
  const pack = await openUntilEnd(t, folder);
  const { kind, size, offset } = pack.files.at(-1);
  assert.deepEqual({ kind, size, offset }, { kind: "video", size: 3e9, offset: 0 });
  assert.ok(process.memoryUsage.rss() < 2e9);
  fs.rmSync(`${folder}/c.wav`);
  await assert.rejects(pack.decodeSound("c.wav"), { code: "io", message: /c\.wav: .*vanished/ });
  assert.ok(short.subarray(44).equals(Buffer.from((await pack.decodeSound("b.wav")).samples.buffer)));
  await (await Loader.start(await pack.loadChart(), { endUs: 3_000_000 })).wait();
  fs.rmSync(folder, { recursive: true });
});

test("Node ends by itself, though a song is left open", () => {
  const program = `import { Pack, readSummary } from "bmspack";
    await readSummary("packs/songs/rich");
    await (await Pack.open("packs/songs/rich")).readFile(0);`;
  execFileSync(process.execPath, ["--input-type=module", "--eval", program], { timeout: 100_000 });
});

test("in Chromium: a zip as bytes and as a File, and each code of the code pages", async (t) => {
  const page = await openEmptyPage(t);
  const inPage = async ([url, asFile, options]) => {
    const { contentsOf } = await import("/support/contents.mjs");
    const bytes = await (await fetch(url)).arrayBuffer();
    return contentsOf(asFile ? new File([bytes], "song.zip") : bytes, options);
  };
  const cases = [
    ["packs/songs/rich", "packs/rich.ck", false, { plays: true }],
    ["packs/songs/vorbis", "packs/vorbis.ck", true, { plays: true }],
    ...CODE_PAGES.map((encoding) => [`unpacked/${encoding}`, codePagePacks[encoding], true, { encoding }]),
  ];
  for (const [folder, pack, asFile, options] of cases) {
    assert.deepEqual(
      await page.evaluate(inPage, [zipFolder(folder), asFile, options]),
      await contentsOf(pack, options),
    );
  }
});

test("in Chromium: a folder that is picked, dropped or handed over, and only that fetches song.wasm", async (t) => {
  const folder = twoSounds("曲", { "a.bms": `${CHART}#STAGEFILE in/a.bmp\n`, "in/a.bmp": halvesImage(RED, RED) });
  const packed = await contentsOf(packOf(folder));
  const page = await openEmptyPage(t);
  const fetched = [];
  page.on("request", (request) => fetched.push(basename(request.url())));
  await page.evaluate(async () => {
    globalThis.contentsOf = (await import("/support/contents.mjs")).contentsOf;
    document.body.innerHTML = "<input type=file webkitdirectory>";
    await globalThis.contentsOf("packs/rich.ck");
    await globalThis.contentsOf(new Blob(["no song"])).catch(() => undefined);
  });
  assert.deepEqual(
    fetched.filter((name) => name.startsWith("song")),
    [],
  );

  await page.setInputFiles("input", folder);
  assert.deepEqual(await page.evaluate(() => globalThis.contentsOf(document.querySelector("input").files)), packed);
  assert.ok(fetched.includes("song.wasm"));

  const fromHandle = async () => {
    const top = await navigator.storage.getDirectory();
    for (const file of document.querySelector("input").files) {
      let inner = top;
      for (const name of file.webkitRelativePath.split("/").slice(1, -1)) {
        inner = await inner.getDirectoryHandle(name, { create: true });
      }
      await file.stream().pipeTo(await (await inner.getFileHandle(file.name, { create: true })).createWritable());
    }
    return globalThis.contentsOf(top);
  };
  assert.deepEqual(await page.evaluate(fromHandle), packed);

  await page.evaluate(() => {
    addEventListener("dragover", (event) => event.preventDefault());
    globalThis.dropped = new Promise((resolve) => {
      addEventListener("drop", (event) => {
        event.preventDefault();
        resolve(globalThis.contentsOf(event.dataTransfer.items[0].webkitGetAsEntry()));
      });
    });
  });
  await dropPath(page, folder);
  assert.deepEqual(await page.evaluate(() => globalThis.dropped), packed);
});

test("in Chromium: a library is refused at its first song, and its other folders are not listed", async (t) => {
  const page = await openEmptyPage(t);
  const refuse = async () => {
    const { contentsOf } = await import("/support/contents.mjs");
    let listedCount = 0;
    const file = (name) => ({ kind: "file", name, getFile: async () => new File(["#BPM 120"], name) });
    const folder = (name, children) => ({
      kind: "directory",
      name,
      isSameEntry: () => false,
      values: () => (listedCount++, children),
    });
    const songs = Array.from({ length: 50 }, (_, number) => folder(`s${number}`, [file("a.bms"), file("a.wav")]));
    const error = await contentsOf(folder("library", songs)).catch((caught) => caught);
    return [error.code, error.reason, listedCount];
  };
  const reason = "the folder holds no chart itself, but it holds songs such as s0";
  assert.deepEqual(await page.evaluate(refuse), ["source", reason, 3]);
});
