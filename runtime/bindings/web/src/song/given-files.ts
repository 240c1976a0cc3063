/** The files that a page has handed to the song's worker, as a disk that holds nothing else. */
import type { Files, Status } from "./files.js";

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

export interface GivenFile {
  /** From "/" on. */
  readonly path: string;
  readonly size: number;
  readonly lastModified: number;
  /** Without it, the bytes follow through `fill()`. */
  readonly blob?: Blob;
}

/** Each read of a Blob is a call to another process. So small ones take a whole block, and the latest blocks are kept. */
const BLOCK_SIZE = 512 << 10;
const MAX_BLOCKS = 64;

const readSync = (blob: Blob, start: number, size: number): Uint8Array =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, start + size)));

export class GivenFiles implements Files {
  /** By handle: a file, or the names in a folder. */
  readonly #entries: (GivenFile | string[])[] = [[]];
  readonly #handles = new Map([["/", 0]]);
  readonly #contents = new Map<number, Uint8Array>();
  /** Of the file that was read last, by their offsets, the oldest first. */
  readonly #blocks = new Map<number, Uint8Array>();
  #blocksOf: Blob | undefined;

  add(files: readonly GivenFile[]): void {
    for (const file of files) {
      this.#add(file.path, file);
    }
  }

  fill(path: string, offset: number, bytes: Uint8Array): void {
    const handle = this.#find(path);
    const contents = this.#contents.get(handle) ?? new Uint8Array(Number(this.openStatus(handle).size));
    contents.set(bytes, offset);
    this.#contents.set(handle, contents);
  }

  status(path: Uint8Array): Status {
    return this.openStatus(this.open(path));
  }

  list(path: Uint8Array): Uint8Array[] {
    const names = this.#entries[this.open(path)];
    const encoder = new TextEncoder();
    return Array.isArray(names) ? names.map((name) => encoder.encode(name)) : [];
  }

  realPath(path: Uint8Array): Uint8Array {
    this.open(path);
    return path;
  }

  open(path: Uint8Array): number {
    return this.#find(new TextDecoder().decode(path));
  }

  openStatus(handle: number): Status {
    const entry = this.#entries[handle];
    const file = Array.isArray(entry) ? undefined : entry;
    const [size, changeStamp] = [BigInt(file?.size ?? 0), BigInt(Math.round(file?.lastModified ?? 0))];
    return { kind: file ? "file" : "folder", size, changeStamp, volume: 0n, number: BigInt(handle) };
  }

  read(handle: number, offset: number, out: Uint8Array): void {
    const { blob } = this.#entries[handle] as GivenFile;
    for (let done = 0; done < out.length;) {
      const [start, left] = [offset + done, out.length - done];
      const from = blob ? this.#readFrom(blob, start, left) : this.#contents.get(handle)?.subarray(start);
      if (!from?.length) {
        throw new Error("the file ends too soon");
      }
      out.set(from.subarray(0, left), done);
      done += from.length;
    }
  }

  close(): void {
    this.#blocks.clear();
  }

  /** Gives more or fewer bytes than are wanted. */
  #readFrom(blob: Blob, offset: number, wanted: number): Uint8Array {
    if (wanted >= BLOCK_SIZE) {
      return readSync(blob, offset, wanted);
    }
    if (blob !== this.#blocksOf) {
      this.#blocks.clear();
      this.#blocksOf = blob;
    }
    const start = offset - (offset % BLOCK_SIZE);
    const block = this.#blocks.get(start) ?? readSync(blob, start, BLOCK_SIZE);
    this.#blocks.set(start, block);
    if (this.#blocks.size > MAX_BLOCKS) {
      const [oldest = start] = this.#blocks.keys();
      this.#blocks.delete(oldest);
    }
    return block.subarray(offset - start);
  }

  #find(path: string): number {
    const handle = this.#handles.get(path);
    if (handle === undefined) {
      throw Object.assign(new Error("there is no such file"), { code: "ENOENT" });
    }
    return handle;
  }

  /** Adds the folders above it too. Of two entries with one path, the first counts. */
  #add(path: string, entry: GivenFile | string[]): void {
    for (let end = 0; end < path.length;) {
      const folder = this.#entries[this.#find(path.slice(0, end) || "/")];
      const start = end + 1;
      end = `${path}/`.indexOf("/", start);
      if (!Array.isArray(folder)) {
        return;
      }
      if (!this.#handles.has(path.slice(0, end))) {
        folder.push(path.slice(start, end));
        this.#handles.set(path.slice(0, end), this.#entries.push(end < path.length ? [] : entry) - 1);
      }
    }
  }
}
