import { addRange, type ByteRange, gapsIn } from "../bytes/ranges.js";
import type { ByteSource } from "../bytes/source.js";
import type { Extent } from "../bytes/sparse-bytes.js";
import { closedError, fromFailure, PackError, reasonOf } from "../error.js";
import type { Lifetime } from "../lifetime.js";
import { platform, type Thread } from "../platform/platform.js";
import { withRetries } from "../retries.js";
import type { FileInfo } from "../summary.js";
import { readRange } from "../table-reader.js";
import type { NativePack } from "../wasm/native-pack.js";
import { MissingBytes } from "../wasm/runtime.js";
import { buffersIn, type Method, type Question, type Reply } from "./messages.js";
import type { DecoderService, FileForm } from "./service.js";

interface Caller {
  readonly question: Question;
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
  /** Calls are held back while the worker's script loads, since that may take several tries. */
  #state: "unstarted" | "starting" | "running" = "unstarted";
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
      const question = { method, parameters };
      this.#callers.push({ question, resolve, reject });
      if (this.#state === "running") {
        this.#post(question);
      } else if (this.#state === "unstarted") {
        void this.#start();
      }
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

  async #start(): Promise<void> {
    this.#state = "starting";
    try {
      await withRetries(() => this.#startThread());
    } catch (error) {
      // The next call starts afresh.
      this.#state = "unstarted";
      this.#sent.length = 0;
      this.#rejectCallers(new PackError("io", `the worker failed: ${reasonOf(error)}`));
      return;
    }
    this.#state = "running";
    for (const { question } of this.#callers) {
      this.#post(question);
    }
  }

  /** Resolves with the worker's first answer. */
  #startThread(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#failure) {
        resolve();
        return;
      }
      this.#thread = platform.startDecoderThread({
        onMessage: (reply) => {
          if (this.#state === "running") {
            this.#settle(reply as Reply);
          }
          resolve();
        },
        onError: (reason) => {
          if (this.#state === "running") {
            this.#stop(new PackError("io", `the worker failed: ${reason}`));
          }
          this.#thread?.terminate();
          reject(new Error(reason));
        },
      });
      this.#post({ method: "open", parameters: [this.#module, this.#pack.tables] });
    });
  }

  #post(question: Question): void {
    // The bytes of other calls are still needed here.
    this.#thread?.post(question, question.method === "addBytes" ? buffersIn(question.parameters) : []);
    this.#thread?.setBusy(true);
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
    this.#rejectCallers(failure);
  }

  #rejectCallers(failure: PackError): void {
    for (const caller of this.#callers.splice(0)) {
      caller.reject(failure);
    }
  }
}
