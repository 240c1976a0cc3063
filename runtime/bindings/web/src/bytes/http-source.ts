import { PackError, reasonOf } from "../error.js";
import type { OpenOptions } from "../options.js";
import type { ByteRange } from "./ranges.js";
import { blobSource, type ByteSource } from "./source.js";
import { type Extent, extentAt } from "./sparse-bytes.js";

const UNKNOWN_SIZE = Number.MAX_SAFE_INTEGER;
/** The pauses between attempts that get nowhere. After the last, the failure is reported. */
const RETRY_DELAYS_MS = [250, 1000, 2000];
/** A connection that is silent for this long counts as dropped. */
const STALL_MS = 20_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

/** Aborts one request when the caller's signal does, or when the server falls silent. */
class Watchdog {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #outer: AbortSignal;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(outer: AbortSignal) {
    this.#outer = outer;
    outer.addEventListener("abort", this.stop);
    this.feed();
  }

  feed(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#controller.abort(new Error("the server stopped answering"));
    }, STALL_MS);
  }

  readonly stop = (): void => {
    clearTimeout(this.#timer);
    this.#outer.removeEventListener("abort", this.stop);
    this.#controller.abort();
  };
}

/** A pack on a server, read by ranges. If the server ignores them, the whole is downloaded once and kept. */
export class HttpSource implements ByteSource {
  size = UNKNOWN_SIZE;
  readonly isInMemory = false;
  readonly name: string;
  readonly #options: OpenOptions;
  #whole: ByteSource | undefined;
  #receivedBytes = 0;

  constructor(url: string, options: OpenOptions) {
    this.name = url;
    this.#options = options;
  }

  async read(range: ByteRange, take: (extent: Extent) => void, signal: AbortSignal): Promise<void> {
    let start = range.start;
    let failures = 0;
    const takeNext = (extent: Extent): void => {
      start = extent.end;
      failures = 0;
      take(extent);
    };
    while (!this.#whole && start < Math.min(range.end, this.size)) {
      signal.throwIfAborted();
      const watchdog = new Watchdog(signal);
      try {
        await this.#request({ start, end: Math.min(range.end, this.size) }, takeNext, watchdog);
      } catch (error) {
        signal.throwIfAborted();
        await this.#pauseOrGiveUp(error, failures++);
      } finally {
        watchdog.stop();
      }
    }
    await this.#whole?.read({ start, end: range.end }, take, signal);
  }

  /** A `PackError` is final. Any other error is the network's, and may pass. */
  async #pauseOrGiveUp(error: unknown, earlierFailures: number): Promise<void> {
    if (error instanceof PackError) {
      throw error;
    }
    const delayMs = RETRY_DELAYS_MS[earlierFailures];
    if (delayMs === undefined) {
      throw this.#error(`the download failed ${earlierFailures + 1} times: ${reasonOf(error)}`);
    }
    await new Promise((resolve) => setTimeout(resolve, delayMs));
  }

  async #request(range: ByteRange, take: (extent: Extent) => void, watchdog: Watchdog): Promise<void> {
    const headers = new Headers(this.#options.request?.headers);
    headers.set("Range", `bytes=${range.start}-${range.end - 1}`);
    const response = await fetch(this.name, { ...this.#options.request, headers, signal: watchdog.signal });
    const answer = `the server answered ${response.status} ${response.statusText}`.trimEnd();
    if (response.status === 206) {
      await this.#takePart(response, range, take, watchdog);
    } else if (response.status === 416) {
      this.size = range.start;
    } else if (response.ok) {
      await this.#takeWhole(response, watchdog);
    } else if (PASSING_STATUSES.includes(response.status)) {
      throw new Error(answer);
    } else {
      throw this.#error(answer);
    }
  }

  async #takePart(response: Response, range: ByteRange, take: (extent: Extent) => void, dog: Watchdog): Promise<void> {
    let start = this.#noteContentRange(response) ?? range.start;
    if (start > range.start) {
      throw this.#error("the server sent another range than was asked for");
    }
    await this.#receive(response, dog, (bytes) => {
      const extent = extentAt(start, bytes);
      start = extent.end;
      if (extent.end > range.start) {
        take(extent);
      }
    });
    if (start <= range.start) {
      throw new Error("the server sent no bytes");
    }
  }

  /** Returns where the body starts. A server of another origin may keep the header from scripts. */
  #noteContentRange(response: Response): number | undefined {
    const [, start, size] = /^bytes (\d+)-\d+\/(\d+)?/.exec(response.headers.get("Content-Range") ?? "") ?? [];
    if (size !== undefined) {
      if (this.size !== UNKNOWN_SIZE && this.size !== Number(size)) {
        throw this.#error("the pack has changed on the server");
      }
      this.size = Number(size);
    }
    return start === undefined ? undefined : Number(start);
  }

  async #takeWhole(response: Response, watchdog: Watchdog): Promise<void> {
    const parts: Uint8Array<ArrayBuffer>[] = [];
    this.#receivedBytes = 0;
    if (!response.headers.has("Content-Encoding")) {
      this.size = Number(response.headers.get("Content-Length") ?? this.size);
    }
    await this.#receive(response, watchdog, (bytes) => parts.push(bytes));
    this.#whole = blobSource(new Blob(parts));
    this.size = this.#whole.size;
  }

  async #receive(response: Response, dog: Watchdog, take: (bytes: Uint8Array<ArrayBuffer>) => void): Promise<void> {
    const reader = response.body?.getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      dog.feed();
      this.#receivedBytes += next.value.length;
      // A copy, since the stream's buffer may hold other data too.
      take(new Uint8Array(next.value));
      this.#options.onDownload?.(this.#receivedBytes, this.size === UNKNOWN_SIZE ? null : this.size);
    }
  }

  #error(reason: string): PackError {
    return new PackError("io", reason, this.name);
  }
}
