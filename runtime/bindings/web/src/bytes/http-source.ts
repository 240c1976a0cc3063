import type { PackError } from "../error.js";
import type { OpenOptions } from "../options.js";
import { type Attempt, Connection } from "./connection.js";
import type { ByteRange } from "./ranges.js";
import { blobSource, type ByteSource } from "./source.js";
import { type Extent, extentAt } from "./sparse-bytes.js";

const UNKNOWN_SIZE = Number.MAX_SAFE_INTEGER;
/** A pack's first bytes hold the checksum of its index, and that holds those of all the rest. */
const HEAD = { start: 0, end: 128 };

export const WEB_PAGE = "the server sent a web page in place of the pack: the address may be wrong, or want a login";

type Take = (extent: Extent) => void;

async function headOf(blob: Blob): Promise<string> {
  return String(new Uint8Array(await blob.slice(HEAD.start, HEAD.end).arrayBuffer()));
}

/** A server of another origin may keep the header from scripts. */
function contentRangeOf({ headers }: Response): { start: number | undefined; size: number | undefined } {
  const [, start, size] = /^bytes (\d+)-\d+\/(\d+)?/.exec(headers.get("Content-Range") ?? "") ?? [];
  return { start: start ? Number(start) : undefined, size: size ? Number(size) : undefined };
}

/** What differs if the file does. It also may where it does not, as between the machines of one host. */
function versionOf({ headers }: Response): string {
  return String([headers.get("ETag"), headers.get("Last-Modified")]);
}

function isCompressed({ headers }: Response): boolean {
  return (headers.get("Content-Encoding") ?? "identity") !== "identity";
}

/**
 * A pack on a server, read by ranges from its start on. If the server ignores or compresses them, the whole is
 * downloaded once and kept. It never gives bytes of two packs.
 */
export class HttpSource implements ByteSource {
  size = UNKNOWN_SIZE;
  readonly isInMemory = false;
  hasChanged = false;
  isWebPage = false;
  readonly #connection: Connection;
  /** Those that have been seen to be this pack. */
  readonly #versions = new Set<string>();
  #head: string | undefined;
  #asksForRanges = true;
  #whole: ByteSource | undefined;
  /** The download of the whole that is under way. */
  #coming: Promise<unknown> | undefined;
  #receivedBytes = 0;

  /** With `wantsOnlyStart`, the whole is dropped where the range ends. */
  constructor(
    readonly name: string,
    private readonly options: OpenOptions,
    private readonly wantsOnlyStart: boolean,
  ) {
    this.#connection = new Connection(name, options);
  }

  async read(range: ByteRange, take: Take, signal: AbortSignal): Promise<void> {
    let start = range.start;
    const takeNext = (extent: Extent): void => {
      start = extent.end;
      take(extent);
    };
    let refusals = 0;
    const request = async (attempt: Attempt): Promise<void> => {
      const rest = { start, end: Math.min(range.end, this.size) };
      // Chromium refuses a compressed range in the same words as a network that is down.
      const asksForRange = this.#asksForRanges && (refusals < 2 || this.#connection.hasAnswered);
      try {
        const response = await this.#connection.fetch(asksForRange ? rest : null, attempt);
        this.isWebPage = response.headers.get("Content-Type")?.startsWith("text/html") ?? false;
        if (asksForRange && [206, 416].includes(response.status)) {
          await this.#takeRange(response, rest, takeNext, attempt);
        } else if (!this.#coming && !this.#whole) {
          const coming = this.#takeWhole(response, rest, takeNext, attempt).finally(() => (this.#coming = undefined));
          this.#coming = coming.catch(() => undefined);
          await coming;
        }
      } catch (error) {
        refusals += Number(error instanceof TypeError);
        // A connection that brought something before it dropped is no failure.
        if (start <= rest.start) {
          throw error;
        }
      }
    };
    while (!this.#whole && start < Math.min(range.end, this.size)) {
      await (this.#coming ?? this.#connection.persist(request, signal));
    }
    await this.#whole?.read({ start, end: range.end }, take, signal);
  }

  async #takeRange(response: Response, range: ByteRange, take: Take, attempt: Attempt): Promise<void> {
    if (response.status === 416) {
      await this.#checkVersion(response, attempt);
      this.size = range.start;
    } else if (isCompressed(response)) {
      this.#asksForRanges = false;
    } else if (this.#head === undefined) {
      await this.#takeStart(response, range, take, attempt);
    } else {
      await this.#takePart(response, range, take, attempt);
    }
  }

  async #takeStart(response: Response, range: ByteRange, take: Take, attempt: Attempt): Promise<void> {
    const { size } = contentRangeOf(response);
    const blob = await this.#collect(response, attempt, size);
    // Another origin hides Content-Encoding, but not the length.
    if (blob.size !== Number(response.headers.get("Content-Length") ?? blob.size)) {
      this.#asksForRanges = false;
      return;
    }
    if (blob.size === 0) {
      throw new Error("the server sent no bytes");
    }
    await this.#checkHead(blob);
    this.#versions.add(versionOf(response));
    this.size = size ?? (blob.size < range.end ? blob.size : this.size);
    await blobSource(blob).read(range, take, attempt.signal);
  }

  async #takePart(response: Response, range: ByteRange, take: Take, attempt: Attempt): Promise<void> {
    const { start = range.start, size = this.size } = contentRangeOf(response);
    if (start > range.start) {
      throw this.#connection.error("the server sent another range than was asked for");
    }
    if (size !== this.size && this.size !== UNKNOWN_SIZE) {
      throw this.#changed();
    }
    await this.#checkVersion(response, attempt);
    let end = start;
    for await (const bytes of this.#receive(response, attempt, this.size)) {
      const extent = extentAt(end, bytes);
      end = extent.end;
      if (end > range.start) {
        take(extent);
      }
    }
    if (end <= range.start) {
      throw new Error("the server sent no bytes");
    }
  }

  async #takeWhole(response: Response, range: ByteRange, take: Take, attempt: Attempt): Promise<void> {
    const enough = this.wantsOnlyStart ? range.end : Infinity;
    const length = isCompressed(response) ? null : response.headers.get("Content-Length");
    this.#receivedBytes = 0;
    const blob = await this.#collect(response, attempt, Number(length ?? UNKNOWN_SIZE), enough);
    await this.#checkHead(blob);
    if (blob.size < enough) {
      this.#whole = blobSource(blob);
      this.size = blob.size;
    } else {
      await blobSource(blob).read(range, take, attempt.signal);
    }
  }

  async #checkVersion(response: Response, attempt: Attempt): Promise<void> {
    const version = versionOf(response);
    if (this.#head !== undefined && !this.#versions.has(version)) {
      const start = await this.#connection.fetch(HEAD, attempt);
      await this.#checkHead(await this.#collect(start, attempt, this.size, HEAD.end));
      this.#versions.add(version);
    }
  }

  async #checkHead(start: Blob): Promise<void> {
    const head = await headOf(start);
    if (head !== (this.#head ??= head)) {
      throw this.isWebPage ? this.#connection.error(WEB_PAGE) : this.#changed();
    }
  }

  #changed(): PackError {
    this.hasChanged = true;
    return this.#connection.error("the pack has changed on the server");
  }

  async #collect(response: Response, attempt: Attempt, packSize = UNKNOWN_SIZE, enough = Infinity): Promise<Blob> {
    const parts = [];
    for await (const bytes of this.#receive(response, attempt, packSize)) {
      parts.push(bytes);
      if ((enough -= bytes.length) <= 0) {
        break;
      }
    }
    return new Blob(parts);
  }

  async *#receive(response: Response, attempt: Attempt, packSize: number): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    const reader = response.body?.getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      attempt.feed();
      this.#receivedBytes += next.value.length;
      this.options.onDownload?.(this.#receivedBytes, packSize === UNKNOWN_SIZE ? null : packSize);
      // A copy, since the stream's buffer may hold other data too.
      yield new Uint8Array(next.value);
    }
  }
}
