/** Requests to one URL over a network that may stall, drop, or be told to wait. */
import { PackError, reasonOf } from "../error.js";
import type { OpenOptions } from "../options.js";
import { pause, RETRY_DELAYS_MS } from "../retries.js";
import type { ByteRange } from "./ranges.js";

/** A server that is silent for this long is slow, and for the next has dropped the connection. */
const SLOW_MS = 4000;
const STALL_MS = 15_000;
const LONGEST_RETRY_AFTER_MS = 60_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

/** One try at some bytes. It is aborted when the caller's signal is, or when the server falls silent. */
export class Attempt {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  hasStalled = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly outer: AbortSignal,
    private readonly onDelay: OpenOptions["onDelay"],
  ) {
    outer.addEventListener("abort", this.end);
    this.feed();
  }

  feed(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = setTimeout(() => {
        this.hasStalled = true;
        this.#controller.abort();
      }, STALL_MS - SLOW_MS);
      this.onDelay?.("the server is slow to answer");
    }, SLOW_MS);
  }

  readonly end = (): void => {
    clearTimeout(this.#timer);
    this.outer.removeEventListener("abort", this.end);
    this.#controller.abort();
  };
}

/** The header is a number of seconds, or a date by the server's clock. */
function retryAfterMs(headers: Headers): number {
  const text = headers.get("Retry-After") ?? "";
  const nowMs = Date.parse(headers.get("Date") ?? "") || Date.now();
  return (/^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - nowMs) || 0;
}

export class Connection {
  /** Whether the browser has ever let an answer through. */
  hasAnswered = false;
  /** No request goes out before this time of `performance.now()`. */
  #quietUntilMs = 0;

  constructor(
    private readonly url: string,
    private readonly options: OpenOptions,
  ) {}

  /** Runs `work` until it succeeds. A `PackError` is final. Any other error is the network's, and may pass. */
  async persist(work: (attempt: Attempt) => Promise<void>, signal: AbortSignal): Promise<void> {
    for (let failures = 0, delayMs = 0; ;) {
      signal.throwIfAborted();
      delayMs = Math.max(delayMs, this.#quietUntilMs - performance.now());
      if (delayMs > 0) {
        await pause(delayMs, signal);
        signal.throwIfAborted();
      }
      const attempt = new Attempt(signal, this.options.onDelay);
      try {
        await work(attempt);
        return;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof PackError) {
          throw error;
        }
        // A stall has taken long already, so it counts twice.
        failures += attempt.hasStalled ? 2 : 1;
        const reason = attempt.hasStalled ? "the server does not answer" : reasonOf(error);
        delayMs = RETRY_DELAYS_MS[failures - 1] ?? 0;
        if (delayMs === 0) {
          const cause = error instanceof TypeError && !this.hasAnswered ? await this.#whyRefused(attempt) : undefined;
          throw this.error(cause ?? (attempt.hasStalled ? reason : `the download failed ${failures} times: ${reason}`));
        }
        this.options.onDelay?.(reason);
      } finally {
        attempt.end();
      }
    }
  }

  /** Gives an answer that has the bytes, or says that they lie past the end. Without a range it asks for the whole. */
  async fetch(range: ByteRange | null, attempt: Attempt): Promise<Response> {
    const headers = new Headers(this.options.request?.headers);
    if (range) {
      headers.set("Range", `bytes=${range.start}-${range.end - 1}`);
    }
    // A browser keeps ranges, and would else put those of a pack that has been replaced together with new ones.
    const response = await fetch(this.url, {
      cache: "no-cache",
      ...this.options.request,
      headers,
      signal: attempt.signal,
    });
    this.hasAnswered = true;
    if (response.ok || response.status === 416) {
      return response;
    }
    const waitMs = retryAfterMs(response.headers);
    let answer = `the server answered ${response.status} ${response.statusText}`.trimEnd();
    if (waitMs > 0) {
      answer += `, and asks to wait ${Math.ceil(waitMs / 1000)} s`;
    }
    if (!PASSING_STATUSES.includes(response.status) || waitMs > LONGEST_RETRY_AFTER_MS) {
      throw this.error(answer);
    }
    this.#quietUntilMs = Math.max(this.#quietUntilMs, performance.now() + waitMs);
    throw new Error(answer);
  }

  error(reason: string): PackError {
    return new PackError("io", reason, this.url);
  }

  /** A browser tells a script only that a request failed. One with a hidden answer shows if the server is there. */
  async #whyRefused({ signal }: Attempt): Promise<string | undefined> {
    if (!("location" in globalThis)) {
      return undefined;
    }
    try {
      const { type } = await fetch(this.url, { method: "HEAD", mode: "no-cors", cache: "no-store", signal });
      return type === "opaque"
        ? `the server keeps it from this site: it has to send the CORS header Access-Control-Allow-Origin`
        : undefined;
    } catch {
      return location.protocol === "https:" && this.url.startsWith("http:")
        ? "a page from https: may not read from http:"
        : "the server cannot be reached: the address may be wrong, or this device offline";
    }
  }
}
