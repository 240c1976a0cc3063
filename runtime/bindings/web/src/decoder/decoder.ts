import { addRange, type ByteRange, gapsIn } from "../bytes/ranges.js";
import type { ByteSource } from "../bytes/source.js";
import type { Extent } from "../bytes/sparse-bytes.js";
import { closedError, fromFailure, PackError } from "../error.js";
import type { Lifetime } from "../lifetime.js";
import { platform, type Thread } from "../platform/platform.js";
import type { FileInfo } from "../summary.js";
import { readRange } from "../table-reader.js";
import type { NativePack } from "../wasm/native-pack.js";
import { MissingBytes } from "../wasm/runtime.js";
import { buffersIn, type Method, type Reply } from "./messages.js";
import type { DecoderService, FileForm } from "./service.js";

interface Caller {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** As many as browsers open to one host, less two for the page itself. */
const READS_AT_ONCE = 4;

/** The page's side of a pack's worker, which starts with the first call. It keeps the worker supplied with bytes. */
export class Decoder {
  readonly #module: WebAssembly.Module;
  readonly #pack: NativePack;
  readonly #lifetime: Lifetime;
  readonly #callers: Caller[] = [];
  readonly #sent: ByteRange[] = [];
  #source: ByteSource | undefined;
  #thread: Thread | undefined;
  #failure: PackError | undefined;

  constructor(module: WebAssembly.Module, pack: NativePack, source: ByteSource, lifetime: Lifetime) {
    this.#module = module;
    this.#pack = pack;
    this.#source = source;
    this.#lifetime = lifetime;
  }

  get readsFromMemory(): boolean {
    return this.#source?.isInMemory ?? false;
  }

  call<Name extends Method>(
    method: Name,
    ...parameters: Parameters<DecoderService[Name]>
  ): Promise<ReturnType<DecoderService[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.#failure) {
        throw this.#failure;
      }
      const thread = this.#thread ?? this.#start();
      // The bytes of other calls are still needed here.
      thread.post({ method, parameters }, method === "addBytes" ? buffersIn(parameters) : []);
      thread.setBusy(true);
      this.#callers.push({ resolve, reject });
    });
  }

  /** For a call whose failure the next one will show. */
  tell<Name extends Method>(method: Name, ...parameters: Parameters<DecoderService[Name]>): void {
    this.call(method, ...parameters).catch(() => undefined);
  }

  /** Gives the worker what this thread has read for itself, such as a chart. */
  shareTables(): void {
    for (const extent of this.#pack.tables.extents) {
      if (gapsIn(this.#sent, extent).length > 0) {
        this.#send({ ...extent, bytes: extent.bytes.slice() });
      }
    }
  }

  /** The parts of these ranges that have still to be read. */
  lacking(ranges: readonly ByteRange[]): ByteRange[] {
    this.shareTables();
    return ranges.flatMap((range) => gapsIn(this.#sent, range));
  }

  /** Reads the ranges and passes them on as they arrive. If one fails, it waits for the others before it says so. */
  async supply(ranges: readonly ByteRange[], signal: AbortSignal, onArrival?: () => void): Promise<void> {
    const waiting = [...ranges];
    const take = (extent: Extent): void => {
      this.#send(extent);
      onArrival?.();
    };
    const readInTurn = async (): Promise<void> => {
      for (let range; this.#source && (range = waiting.shift());) {
        await readRange(this.#source, range, take, signal);
      }
    };
    const readers = Array.from({ length: READS_AT_ONCE }, readInTurn);
    await Promise.allSettled(readers);
    await Promise.all(readers);
  }

  async decodeFile(file: FileInfo, form: FileForm): Promise<Uint8Array<ArrayBuffer>> {
    // A Vorbis sound goes on to ask for the headers that it shares with others.
    for (let wanted = this.#pack.fileRange(file.id); ;) {
      await this.supply(this.lacking([wanted]), this.#lifetime.signal);
      try {
        return await this.call("decodeFile", file, form);
      } catch (error) {
        if (!(error instanceof MissingBytes)) {
          throw error;
        }
        wanted = error.range;
      }
    }
  }

  close(): void {
    this.#source = undefined;
    this.#stop(closedError("pack"));
  }

  #start(): Thread {
    this.#thread = platform.startDecoderThread({
      onMessage: (reply) => {
        this.#settle(reply as Reply);
      },
      onError: (reason) => {
        this.#stop(new PackError("io", `the worker failed: ${reason}`));
      },
    });
    this.tell("open", this.#module, this.#pack.tables);
    return this.#thread;
  }

  #send(extent: Extent): void {
    addRange(this.#sent, extent);
    this.tell("addBytes", extent);
  }

  #settle(reply: Reply): void {
    const caller = this.#callers.shift();
    this.#thread?.setBusy(this.#callers.length > 0);
    if ("value" in reply) {
      caller?.resolve(reply.value);
    } else {
      caller?.reject("missing" in reply ? new MissingBytes(reply.missing) : fromFailure(reply.failure));
    }
  }

  #stop(failure: PackError): void {
    this.#failure = failure;
    this.#thread?.terminate();
    this.#thread = undefined;
    for (const caller of this.#callers.splice(0)) {
      caller.reject(failure);
    }
  }
}
