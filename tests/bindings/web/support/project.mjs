/** Where things are, seen from the scratch project that run.sh sets up. */
import { Pack } from "bmspack";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";

export const inCheckout = (path) => join(process.env.BMSPACK_CHECKOUT, path);

/** One of the tools that ./dev installs. */
export const requireTool = createRequire(inCheckout("build-web/"));

/** A TypeScript file of the checkout that imports nothing but types. */
export async function importSource(path) {
  const options = { entryPoints: [inCheckout(path)], format: "esm", write: false };
  const { outputFiles } = await requireTool("esbuild").build(options);
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

export const packBytes = (name) => readFileSync(`packs/${name}.ck`);

/** Opens a source, or the pack of this name, until the test ends. */
export async function open(t, source) {
  const pack = await Pack.open(typeof source === "string" ? packBytes(source) : source);
  t.after(() => pack.close());
  return pack;
}

/** The names of the packs that have a file with this ending. */
export function packNames(ending, folder = "") {
  const paths = readdirSync("packs", { recursive: true }).filter((path) => !path.startsWith("songs/"));
  return paths
    .filter((path) => path.startsWith(folder) && path.endsWith(ending))
    .map((path) => path.slice(0, -ending.length));
}

export function runCommand(...parameters) {
  return execFileSync(inCheckout("build/bmspack"), parameters, { encoding: "utf8", stdio: "pipe" });
}

/** Makes packs/NAME.ck from files given by name. */
export function packSong(name, files, ...options) {
  const folder = `packs/songs/${name}`;
  mkdirSync(folder);
  for (const [file, contents] of Object.entries(files)) {
    writeFileSync(join(folder, file), contents);
  }
  runCommand("pack", folder, "-o", `packs/${name}.ck`, ...options);
}

/** Zips a folder with its own name around its files, and gives the zip's path. */
export function zipFolder(folder) {
  const path = `${mkdtempSync("zip-")}/${basename(folder)}.zip`;
  execFileSync("zip", ["-qr1", "-n", ".ogg:.png", resolve(path), basename(folder)], { cwd: dirname(folder) });
  return path;
}

/** They leave the browser no way to any other machine. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function findProgram(name) {
  const found = process.env.PATH.split(":")
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
  if (!found) {
    throw new Error(`there is no ${name} on the PATH`);
  }
  return found;
}
