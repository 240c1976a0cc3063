/** Files for song.wasm. The other side is packer/song/os/web/files.c. */
import type { Pointer } from "../wasm/exports.js";
import type { Runtime } from "../wasm/runtime.js";

/** In the order of os_kind, from 1 on. */
const KINDS = ["file", "folder", "link", "device"] as const;
/** In the order of that file's failures, from 2 on. Any other is 1. */
const FAILURES = ["ENOENT", "EACCES", "ENOTDIR", "ELOOP", "EMFILE", "ENAMETOOLONG", "ENOMEM"];

export interface Status {
  readonly kind: (typeof KINDS)[number];
  readonly size: bigint;
  readonly changeStamp: bigint;
  readonly volume: bigint;
  readonly number: bigint;
}

/** Paths are bytes, with "/" between their parts. A failure is thrown, with a `code` as in Node. */
export interface Files {
  status(path: Uint8Array, followsLinks: boolean): Status;
  list(path: Uint8Array): Uint8Array[];
  realPath(path: Uint8Array): Uint8Array;
  open(path: Uint8Array): number;
  openStatus(handle: number): Status;
  /** Fills all of `out`, or throws. */
  read(handle: number, offset: number, out: Uint8Array): void;
  close(handle: number): void;
}

function failureOf(work: () => void): number {
  try {
    work();
    return 0;
  } catch (error) {
    const { code } = error as { code?: string };
    return FAILURES.indexOf(code === "memory" ? "ENOMEM" : (code ?? "")) + 2;
  }
}

export function fileImports(runtime: () => Runtime, files: Files): WebAssembly.ModuleImports {
  const pathAt = (path: Pointer): Uint8Array => runtime().textBytesAt(path).slice();
  const putStatus = (out: Pointer, { kind, size, changeStamp, volume, number }: Status): void => {
    runtime().copyIn(out, BigUint64Array.of(BigInt(KINDS.indexOf(kind) + 1), size, changeStamp, volume, number));
  };
  /** Each ends with a zero, and so does the list. */
  const putTexts = (out: Pointer, texts: Uint8Array[]): void => {
    const bytes = Uint8Array.from([...texts.flatMap((text) => [...text, 0]), 0]);
    const copy = runtime().copyIn(runtime().allocate(bytes.length), bytes);
    runtime().view.setUint32(out, copy, true);
  };
  const calls = {
    status(path: Pointer, followsLinks: number, out: Pointer): void {
      putStatus(out, files.status(pathAt(path), followsLinks !== 0));
    },
    openStatus(handle: number, out: Pointer): void {
      putStatus(out, files.openStatus(handle));
    },
    list(path: Pointer, out: Pointer): void {
      putTexts(out, files.list(pathAt(path)));
    },
    realPath(path: Pointer, out: Pointer): void {
      putTexts(out, [files.realPath(pathAt(path))]);
    },
    open(path: Pointer, out: Pointer): void {
      runtime().view.setInt32(out, files.open(pathAt(path)), true);
    },
    readAt(handle: number, offset: bigint, out: Pointer, size: number): void {
      files.read(handle, Number(offset), runtime().bytesAt(out, size));
    },
    close(handle: number): void {
      files.close(handle);
    },
  };
  const entries = Object.entries<(...parameters: never[]) => void>(calls);
  return Object.fromEntries(
    entries.map(([name, call]) => [name, (...parameters: never[]) => failureOf(call.bind(calls, ...parameters))]),
  );
}
