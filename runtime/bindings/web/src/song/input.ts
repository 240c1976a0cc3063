/** Telling a song that is not packed from a pack, and listing its files. */
import { blobSource, type ByteSource, memorySource } from "../bytes/source.js";
import { checked, having, listOf } from "../checks.js";
import { PackError, reasonOf } from "../error.js";
import type { PackSource } from "../options.js";
import { platform } from "../platform/platform.js";

/** A folder from a drop's `webkitGetAsEntry()`, from `showDirectoryPicker()`, or as the `files` of an `<input>`. */
export type Folder = FileSystemEntry | FileSystemDirectoryHandle | FileList | readonly File[];

/** Something that is wrong with a song, which plays all the same. */
export interface Finding {
  /**
   * A mistake in a chart that was worked around; a file that a chart names and the song lacks; one that cannot be read; or
   * one that was mended, renamed or left out.
   */
  readonly kind: "repair" | "missing" | "undecodable" | "odd-file";
  /** Its name in the song, or "" for the song as a whole. */
  readonly file: string;
  /** Or 0. */
  readonly line: number;
  /** For people. The wording may change. */
  readonly message: string;
  /** 1, or how many repeats this one stands for. */
  readonly count: number;
}

/** @internal */
export interface SongInput {
  /** What an error calls the song. */
  readonly name: string;
  readonly path: string;
  /** By their paths. Without them, the song is on Node's disk. */
  readonly files?: ReadonlyMap<string, Blob | Uint8Array>;
}

/** No song has more. */
const MAX_FILES = 200_000;
const MAX_DEPTH = 256;
const BATCH_SIZE = 16;
const CHART_NAME = /^[^.].*\.(bm[sel]|pms|bmson)$/i;
/** What macOS leaves in and beside a folder. */
const CLUTTER = /(^|\/)(\.DS_Store|__MACOSX)(\/|$)/;
const ARCHIVE_START = /^(PK|7z|Rar!)/;

type Entry = FileSystemEntry | FileSystemHandle;

/** @internal */
export const sourceOfFile = (file: Blob | Uint8Array): ByteSource =>
  file instanceof Blob ? blobSource(file) : memorySource(file);

/**
 * Each `File` that is made or posted costs the page's thread a call to another process, so it takes a few at a time. It
 * gives one batch even of nothing.
 * @internal
 */
export function* batchesOf<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start === 0 || start < items.length; start += BATCH_SIZE) {
    yield items.slice(start, start + BATCH_SIZE);
  }
}

async function* childrenOf(folder: Entry): AsyncGenerator<Entry> {
  if ("kind" in folder) {
    yield* (folder as unknown as { values(): AsyncIterable<FileSystemHandle> }).values();
    return;
  }
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  // Each call gives only some.
  for (let some; (some = await new Promise<Entry[]>(reader.readEntries.bind(reader))).length > 0;) {
    yield* some;
  }
}

function fileOf(entry: Entry): Promise<File> {
  return "kind" in entry
    ? (entry as FileSystemFileHandle).getFile()
    : new Promise((entry as FileSystemFileEntry).file.bind(entry));
}

const isFolder = (entry: Entry): boolean => ("kind" in entry ? entry.kind === "directory" : entry.isDirectory);

/** Extracting a zip often leaves its song in a folder that holds nothing else, and people hand over the outer one. */
async function unwrapped(folder: Entry, depth = 0): Promise<Entry> {
  let only: Entry | undefined;
  for await (const child of childrenOf(folder)) {
    if (CLUTTER.test(child.name)) {
      continue;
    }
    if (only || !isFolder(child)) {
      return folder;
    }
    only = child;
  }
  return only && depth < MAX_DEPTH ? unwrapped(only, depth + 1) : folder;
}

async function listFolder(top: Entry, signal: AbortSignal | undefined): Promise<SongInput> {
  const found: [string, Entry][] = [];
  // A folder with no chart of its own is refused, and the first song in it is all that the message needs.
  let isLibrary = false;
  const walk = async (folder: Entry, path: string, depth: number): Promise<boolean> => {
    const folders: Entry[] = [];
    let hasChart = false;
    for await (const child of childrenOf(folder)) {
      signal?.throwIfAborted();
      if (found.length + folders.length >= MAX_FILES || depth > MAX_DEPTH) {
        throw new PackError("limit", "it has too many files or folders to be one song", top.name);
      }
      if (isFolder(child)) {
        folders.push(child);
      } else if (!isLibrary || CHART_NAME.test(child.name)) {
        found.push([`${path}/${child.name}`, child]);
        hasChart ||= CHART_NAME.test(child.name);
      }
    }
    isLibrary ||= depth === 0 && !hasChart;
    let isEnough = isLibrary && hasChart;
    for (const inner of folders) {
      isEnough ||= await walk(inner, `${path}/${inner.name}`, depth + 1);
    }
    return isEnough;
  };
  const path = `/${top.name || "song"}`;
  await walk(top, path, 0);
  const files = new Map<string, File>();
  for (const some of batchesOf(found)) {
    signal?.throwIfAborted();
    // One that has vanished meanwhile is missing, and no more.
    await Promise.allSettled(some.map(async ([name, entry]) => files.set(name, await fileOf(entry))));
  }
  return { name: top.name, path, files };
}

/** The song is the innermost folder that holds them all. Files that were picked one by one have none, and are given one. */
function listFiles(list: readonly File[]): SongInput {
  const pathOf = (file: File): string => file.webkitRelativePath || file.name;
  const paths = list.map(pathOf).filter((path) => !CLUTTER.test(path));
  const folders = paths[0]?.split("/").slice(0, -1) ?? [];
  while (folders.length > 0 && !paths.every((path) => path.startsWith(`${folders.join("/")}/`))) {
    folders.pop();
  }
  const name = folders.join("/");
  const files = new Map(list.map((file) => [`${name ? "" : "/song"}/${pathOf(file)}`, file]));
  return { name, path: `/${name || "song"}`, files };
}

/** Gives a folder's files, or else the one file that the source is. */
async function settle(source: PackSource | Folder, signal: AbortSignal | undefined): Promise<PackSource | SongInput> {
  if (Array.isArray(source) || having("item", "").holds(source)) {
    const list = Array.from(checked("the folder", source as FileList, listOf(having("lastModified", "a File"))));
    return list.length === 1 && list[0] && !list[0].webkitRelativePath ? list[0] : listFiles(list);
  }
  if (!having("isDirectory", "").holds(source) && !having("isSameEntry", "").holds(source)) {
    return source as PackSource;
  }
  const entry = source as Entry;
  try {
    return await (isFolder(entry) ? listFolder(await unwrapped(entry), signal) : fileOf(entry));
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof PackError ? error : new PackError("io", `cannot read it: ${reasonOf(error)}`, entry.name);
  }
}

/** For what has proved to be no pack. Only what may be a song is worth fetching song.wasm for. */
async function songIn(source: PackSource): Promise<SongInput | undefined> {
  if (typeof source === "string" || source instanceof URL) {
    const path = platform.pathOf?.(String(source));
    if (path === undefined && /\.zip($|[?#])/i.test(String(source))) {
      throw new PackError(
        "not-a-pack",
        "only a pack can be streamed: fetch a zip whole, and open its Blob",
        String(source),
      );
    }
    return path === undefined ? undefined : { name: String(source), path };
  }
  let file: Blob | Uint8Array;
  if (ArrayBuffer.isView(source)) {
    file = new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  } else {
    file = source instanceof Blob ? source : new Uint8Array(source);
  }
  const start = file instanceof Blob ? await file.slice(0, 4).text() : String.fromCharCode(...file.subarray(0, 4));
  const name = (source as Partial<File>).name ?? "";
  const path = `/${name.replaceAll("/", "_") || "song.zip"}`;
  return ARCHIVE_START.test(start) || /\.zip$/i.test(name) ? { name, path, files: new Map([[path, file]]) } : undefined;
}

/** @internal */
export async function asPackOrSong<Opened>(
  source: PackSource | Folder,
  signal: AbortSignal | undefined,
  asPack: (source: PackSource) => Promise<Opened>,
  asSong: (song: SongInput) => Promise<Opened>,
): Promise<Opened> {
  const settled = await settle(source, signal);
  if (settled !== source && !(settled instanceof Blob)) {
    return asSong(settled as SongInput);
  }
  try {
    return await asPack(settled);
  } catch (error) {
    const song = error instanceof PackError && error.code === "not-a-pack" && (await songIn(settled));
    if (!song) {
      throw error;
    }
    return asSong(song);
  }
}
