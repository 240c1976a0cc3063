import type { ByteRange } from "../bytes/ranges.js";
import { SparseBytes } from "../bytes/sparse-bytes.js";
import { closedError, ERROR_CODES, PackError } from "../error.js";
import type { Exports, Pointer } from "./exports.js";
import { BPK, type FieldType, type Layout, STRUCTS, type Values } from "./layouts.js";
import { enumName, toInt64 } from "./values.js";

/** Nothing is wrong: make the call again once these bytes are in the runtime's `packBytes`. */
export class MissingBytes extends Error {
  constructor(readonly range: ByteRange) {
    super("part of the pack has not arrived yet");
  }
}

type TakePiece = (
  file: number,
  firstFrame: bigint,
  size: number,
  data: Pointer,
  transparent: Pointer,
  runFirst: bigint,
  runEnd: bigint,
) => void;

const MAX_ALLOCATION = 2 ** 31 - 1;
const ENOSYS = 52;

/** An instance of bmspack.wasm, for one pack on one thread. Its memory never shrinks, so it is dropped whole. */
export class Runtime {
  readonly packBytes = new SparseBytes();
  /** Room for one small result. The next call may overwrite it. */
  readonly result: Pointer;
  takePiece: TakePiece | undefined;
  readonly #error: Pointer;
  readonly #decodeText: (bytes: Uint8Array) => string;
  #exports: Exports | undefined;
  #view = new DataView(new ArrayBuffer(0));
  #missing: ByteRange = { start: 0, end: 0 };
  #temporaries: Pointer[] = [];

  /** `decodeText` is for the audio thread, which has no TextDecoder. `host` has the imports of song.wasm. */
  constructor(
    module: WebAssembly.Module,
    decodeText?: (bytes: Uint8Array) => string,
    host?: WebAssembly.ModuleImports,
  ) {
    this.#decodeText = decodeText ?? utf8Decoder();
    this.#exports = new WebAssembly.Instance(module, { ...this.#imports(), ...(host && { host }) })
      .exports as unknown as Exports;
    this.c._initialize();
    this.#error = this.allocate(STRUCTS.error.size);
    this.result = this.allocate(STRUCTS.range.size);
  }

  get c(): Exports {
    if (!this.#exports) {
      throw closedError("pack");
    }
    return this.#exports;
  }

  /** Do not keep it across a call, which may move the memory. */
  get view(): DataView {
    const { buffer } = this.c.memory;
    if (this.#view.buffer !== buffer) {
      this.#view = new DataView(buffer);
    }
    return this.#view;
  }

  close(): void {
    this.#exports = undefined;
    this.#view = new DataView(new ArrayBuffer(0));
    this.packBytes.extents.length = 0;
  }

  /** Part of the memory itself, under the same rule as `view`. */
  bytesAt(pointer: Pointer, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.c.memory.buffer, pointer, size);
  }

  allocate(size: number): Pointer {
    const pointer = size <= MAX_ALLOCATION ? this.c.malloc(Math.max(size, 1)) : 0;
    if (!pointer) {
      throw new PackError("memory", `cannot allocate ${size} bytes`);
    }
    return pointer;
  }

  /** Frees what `temporary()` and its kin gave out while `work` ran. */
  scoped<Result>(work: () => Result): Result {
    const outer = this.#temporaries;
    this.#temporaries = [];
    try {
      return work();
    } finally {
      for (const pointer of this.#temporaries) {
        this.c.free(pointer);
      }
      this.#temporaries = outer;
    }
  }

  temporary(size: number): Pointer {
    const pointer = this.allocate(size);
    this.#temporaries.push(pointer);
    return pointer;
  }

  temporaryCopy(array: ArrayBufferView): Pointer {
    return this.copyIn(this.temporary(array.byteLength), array);
  }

  copyIn(pointer: Pointer, array: ArrayBufferView): Pointer {
    this.bytesAt(pointer, array.byteLength).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return pointer;
  }

  /** An options struct with its size set. Fields that are left out are zero, which means the default. */
  temporaryOptions<Types>(layout: Layout<Types>, values: { [Name in keyof Types]?: number | undefined }): Pointer {
    const pointer = this.temporaryCopy(new Uint8Array(layout.size));
    for (const { name, type, offset } of layout.fields) {
      const value = name === "structSize" ? layout.size : (values[name] ?? 0);
      if (type === "i64" || type === "u64") {
        this.view.setBigInt64(pointer + offset, toInt64(value), true);
      } else if (type === "f64") {
        this.view.setFloat64(pointer + offset, value, true);
      } else {
        this.view.setUint32(pointer + offset, value, true);
      }
    }
    return pointer;
  }

  /** Makes a call that can fail, in a scope of its own, and throws if it does. */
  check(call: (error: Pointer) => number): void {
    const result = this.scoped(() => call(this.#error));
    if (result === BPK.ERROR_NOT_YET) {
      throw new MissingBytes(this.#missing);
    }
    if (result !== 0) {
      const { message, name } = this.read(STRUCTS.error, this.#error);
      throw new PackError(enumName(ERROR_CODES, result - 1), this.#textIn(message), this.#textIn(name));
    }
  }

  /** As `check()`, for a call that gives a handle. */
  open(call: (handle: Pointer, error: Pointer) => number): Pointer {
    this.check((error) => call(this.result, error));
    return this.pointerAt(this.result);
  }

  pointerAt(pointer: Pointer): Pointer {
    return this.view.getUint32(pointer, true);
  }

  /** Without its zero, and under the same rule as `view`. */
  textBytesAt(pointer: Pointer): Uint8Array {
    const rest = new Uint8Array(this.c.memory.buffer, pointer);
    return rest.subarray(0, rest.indexOf(0));
  }

  textAt(pointer: Pointer): string {
    return this.#decodeText(this.textBytesAt(pointer));
  }

  rangeAt(pointer: Pointer): ByteRange {
    const { offset, size } = this.read(STRUCTS.range, pointer);
    return { start: offset, end: offset + size };
  }

  /** Copies a struct out. */
  read<Types>(layout: Layout<Types>, pointer: Pointer): Values<Types> {
    const { view } = this;
    const values: Record<string, unknown> = {};
    for (const { name, type, offset } of layout.fields) {
      values[name] = this.#readField(view, type, pointer + offset);
    }
    return values as Values<Types>;
  }

  #readField(view: DataView, type: FieldType, at: Pointer): unknown {
    switch (type) {
      case "bool":
        return view.getUint8(at) !== 0;
      case "i8":
        return view.getInt8(at);
      case "u8":
        return view.getUint8(at);
      case "u16":
        return view.getUint16(at, true);
      case "i32":
        return view.getInt32(at, true);
      case "u32":
      case "pointer":
        return view.getUint32(at, true);
      case "i64":
        return Number(view.getBigInt64(at, true));
      case "u64":
        return Number(view.getBigUint64(at, true));
      case "f32":
        return view.getFloat32(at, true);
      case "f64":
        return view.getFloat64(at, true);
      case "text":
        return this.textAt(view.getUint32(at, true));
      default:
        return this.bytesAt(at, type).slice();
    }
  }

  #textIn(bytes: Uint8Array): string {
    return this.#decodeText(bytes.subarray(0, bytes.indexOf(0)));
  }

  #imports(): WebAssembly.Imports {
    const host = {
      hasArrived: (_user: Pointer, offset: bigint, size: number): boolean => {
        this.#missing = { start: Number(offset), end: Number(offset) + size };
        return this.packBytes.gapsIn(this.#missing).length === 0;
      },
      read: (_user: Pointer, offset: bigint, buffer: Pointer, size: number): boolean => {
        this.packBytes.copyTo(this.bytesAt(buffer, size), Number(offset));
        return true;
      },
      takePiece: (...piece: Parameters<TakePiece>): void => this.takePiece?.(...piece),
    };
    // libFLAC can read from a C stream, which nothing here asks of it.
    const refuse = (): number => ENOSYS;
    // Jansson, in song.wasm, seeds its tables with the time.
    const clock_time_get = (_clock: number, _precision: bigint, out: Pointer): number => {
      this.view.setBigUint64(out, BigInt(Date.now()) * 1_000_000n, true);
      return 0;
    };
    return {
      host,
      env: { emscripten_notify_memory_growth: () => undefined },
      wasi_snapshot_preview1: { clock_time_get, fd_close: refuse, fd_read: refuse, fd_seek: refuse, fd_write: refuse },
    };
  }
}

function utf8Decoder(): (bytes: Uint8Array) => string {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return (bytes) => decoder.decode(bytes);
}
