/** The page's side of a song that is not packed. Its worker serves it as a pack, which is then opened like any other. */
import { type ByteSource, LocalSource } from "../bytes/source.js";
import type { Extent } from "../bytes/sparse-bytes.js";
import { buffersIn, type Reply } from "../decoder/messages.js";
import { closedError, fromFailure, PackError } from "../error.js";
import { songModule } from "../module.js";
import type { OpenOptions } from "../options.js";
import { platform, type Thread } from "../platform/platform.js";
import { withRetries } from "../retries.js";
import type { Summary } from "../summary.js";
import { batchesOf, type Finding, type SongInput, sourceOfFile } from "./input.js";
import type { SongRequest, SongService } from "./service.js";

/** As much as can be copied between two frames. */
const FILL_SIZE = 4 << 20;

class SongThread {
  readonly #callers: ((reply: Reply) => void)[] = [];
  readonly #thread: Thread;
  #failure: PackError | undefined;

  /** Resolves with the worker's first answer. */
  static start(): Promise<SongThread> {
    return withRetries(async () => {
      const thread = new SongThread();
      await thread.call("start");
      return thread;
    });
  }

  private constructor() {
    this.#thread = platform.startSongThread({
      onMessage: (reply) => {
        this.#callers.shift()?.(reply as Reply);
        this.#thread.setBusy(this.#callers.length > 0);
      },
      onError: (reason) => {
        this.stop(new PackError("io", `the song's worker failed: ${reason}`));
      },
    });
  }

  get hasStopped(): boolean {
    return this.#failure !== undefined;
  }

  async call<Name extends keyof SongService>(
    method: Name,
    ...parameters: Parameters<SongService[Name]>
  ): Promise<ReturnType<SongService[Name]>> {
    if (this.#failure) {
      throw this.#failure;
    }
    this.#thread.post({ method, parameters }, method === "fill" ? buffersIn(parameters) : []);
    this.#thread.setBusy(true);
    const reply = await new Promise<Reply>((resolve) => this.#callers.push(resolve));
    if ("failure" in reply) {
      throw fromFailure(reply.failure);
    }
    return (reply as { value: ReturnType<SongService[Name]> }).value;
  }

  stop(failure = closedError("pack")): void {
    this.#failure ??= failure;
    this.#thread.terminate();
    for (const answer of this.#callers.splice(0)) {
      answer({ failure });
    }
  }
}

/** A browser's worker reads a Blob in place. Anything else is copied there, a little at a time. */
async function giveFiles(thread: SongThread, { files }: SongInput): Promise<void> {
  const isReadInPlace = (file: Blob | Uint8Array): file is Blob => file instanceof Blob && platform.readsBlobsInPlace;
  const given = Array.from(files ?? [], ([path, file]) => ({
    path,
    size: file instanceof Blob ? file.size : file.length,
    lastModified: (file as Partial<File>).lastModified ?? 0,
    ...(isReadInPlace(file) && { blob: file }),
  }));
  await thread.call("start");
  for (const some of files ? batchesOf(given) : []) {
    await thread.call("give", some);
  }
  for (const [path, file] of files ?? []) {
    const source = sourceOfFile(file);
    for (let start = 0; start < source.size && !isReadInPlace(file); start += FILL_SIZE) {
      const extents: Extent[] = [];
      await source.read(
        { start, end: start + FILL_SIZE },
        (extent) => extents.push(extent),
        new AbortController().signal,
      );
      await Promise.all(extents.map((extent) => thread.call("fill", path, extent.start, extent.bytes)));
    }
  }
}

/** An error calls the song as its caller did, and not by its path in the worker. */
function renamed(error: unknown, { name, path, files }: SongInput): unknown {
  if (!(error instanceof PackError) || !`${error.file}/`.startsWith(`${path}/`)) {
    return error;
  }
  const rest = error.file.slice(path.length + Number(files !== undefined && name === ""));
  return new PackError(error.code, error.reason, name + rest);
}

/** Rejects as soon as the signal aborts. */
async function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  let onAbort = (): void => undefined;
  const aborted = new Promise<void>((resolve) => (onAbort = resolve));
  signal?.addEventListener("abort", onAbort);
  try {
    await Promise.race([work, ...(signal?.aborted ? [undefined] : [aborted])]);
    signal?.throwIfAborted();
    return await work;
  } finally {
    signal?.removeEventListener("abort", onAbort);
  }
}

async function ask<Name extends "open" | "summarise">(
  thread: Promise<SongThread>,
  method: Name,
  input: SongInput,
  { encoding }: OpenOptions,
): Promise<ReturnType<SongService[Name]>> {
  const [started, module] = await Promise.all([thread, songModule()]);
  await giveFiles(started, input);
  const parameters: [SongRequest] = [{ module, path: input.path, encoding }];
  return started.call(method, ...(parameters as Parameters<SongService[Name]>)).catch((error: unknown) => {
    throw renamed(error, input);
  });
}

function report(findings: readonly Finding[], { onFinding }: OpenOptions): void {
  for (const finding of findings) {
    onFinding?.(finding);
  }
}

/** A song list's summaries take turns on one worker. */
let summaryThread: SongThread | undefined;
let summaryTurn: Promise<unknown> = Promise.resolve();

async function startSummaryThread(): Promise<SongThread> {
  return summaryThread?.hasStopped === false ? summaryThread : (summaryThread = await SongThread.start());
}

export async function readSongSummary(input: SongInput, options: OpenOptions): Promise<Summary> {
  const reading = summaryTurn.then(() => {
    options.signal?.throwIfAborted();
    return ask(startSummaryThread(), "summarise", input, options);
  });
  summaryTurn = reading.catch(() => undefined);
  const { summary, findings } = await unlessAborted(reading, options.signal);
  report(findings, options);
  return summary;
}

export class OpenSong {
  /** Of the pack that stands for it. */
  readonly source: ByteSource;

  static async open(input: SongInput, options: OpenOptions): Promise<OpenSong> {
    const thread = SongThread.start();
    try {
      const { size, sizes, findings } = await unlessAborted(ask(thread, "open", input, options), options.signal);
      report(findings, options);
      return new OpenSong(await thread, input, size, sizes);
    } catch (error) {
      const stop = (started: SongThread): void => {
        started.stop();
      };
      thread.then(stop, () => undefined);
      throw error;
    }
  }

  /** `sizes` are those of its files. */
  private constructor(
    private readonly thread: SongThread,
    private readonly input: SongInput,
    size: number,
    readonly sizes: readonly number[],
  ) {
    this.source = new LocalSource(size, true, (start, end) => thread.call("read", { start, end }).catch(this.#fail));
  }

  readOriginal(file: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.thread.call("readOriginal", file).catch(this.#fail);
  }

  close(): void {
    this.thread.stop();
  }

  readonly #fail = (error: unknown): never => {
    throw renamed(error, this.input);
  };
}
