import { Animation, type Frame } from "./animation.js";
import { joinRanges } from "./bytes/ranges.js";
import { Chart } from "./chart.js";
import { between, BOOLEAN, checked, checkedOptions, NUMBER, type Rule, type Rules } from "./checks.js";
import type { Batch, Piece } from "./decoder/working-loader.js";
import { stretchesOf } from "./download-plan.js";
import { closedError, fromFailure, PackError } from "./error.js";
import { Lifetime } from "./lifetime.js";
import type { SongSetup } from "./mixer/messages.js";
import type { DrawOptions, LoaderOptions } from "./options.js";
import type { Pack, Picture } from "./pack.js";

interface Waiter {
  readonly timeUs: number;
  resolve(): void;
  reject(error: unknown): void;
}

type SoundSink = (pieces: Piece[]) => void;

/** The image window moves in this many steps over its length, and not with every frame. */
const WINDOW_STEPS = 16;

const CHART: Rule = { wanted: "a Chart from loadChart()", holds: (value) => value instanceof Chart };
const LOADER_RULES: Rules<LoaderOptions> = {
  startUs: NUMBER,
  endUs: NUMBER,
  images: BOOLEAN,
  transparentLayers: BOOLEAN,
  imageWindowUs: between(0, Infinity),
  memoryLimit: between(1, Infinity),
};

let loaderCount = 0;

/**
 * Fetches and decodes a chart's sounds and images in the order in which play needs them, so that a song can start
 * while the rest loads. A worker decodes. The images come to this thread, and the sounds go to the loader's mixer.
 */
export class Loader {
  /** @internal */
  readonly [Symbol.toStringTag] = "Loader";
  /** @internal */
  readonly lifetime: Lifetime;
  /** @internal */
  readonly chart: Chart;
  readonly #id = loaderCount++;
  readonly #pack: Pack;
  readonly #animation: Animation;
  readonly #options: LoaderOptions;
  readonly #images = new Map<number, { plain: Picture; transparent: Picture | null }>();
  readonly #waiters = new Set<Waiter>();
  /** `Infinity` if there is none. */
  readonly #endUs: number;
  #startUs: number;
  #readyUs = 0;
  #progress = 0;
  /** The worker counts its progress from the latest seek. */
  #progressAtSeek = 0;
  #imagesLeftOut = 0;
  #windowStartUs: number;
  /** That of the first file that could not be decoded. The others still load. */
  #fileFailure: PackError | undefined;
  /** That of the download or the worker. Nothing more will come. */
  #stoppage: unknown;
  /** Gives up the download that is under way. There is none once all has been fetched. */
  #downloader: AbortController | undefined;
  #downloading: Promise<void> | undefined;
  /** From `retry()` until the files that failed have been tried again, no wait knows its outcome. */
  #isMending = false;
  #decoding: Promise<void> | undefined;
  #mayHaveWork = false;
  /** Sounds wait here for the first mixer. They are moved there, so that they take their memory only once. */
  #heldSounds: Piece[] | undefined = [];
  #soundSink: SoundSink | undefined;

  /** Fails, before it decodes anything, if the chart's sounds alone pass `memoryLimit`. */
  static async start(chart: Chart, options: LoaderOptions = {}): Promise<Loader> {
    const loader = new Loader(
      checked("the chart", chart, CHART),
      checkedOptions("Loader.start()", options, LOADER_RULES),
    );
    try {
      await loader.#startInWorker();
    } catch (error) {
      loader.close();
      throw error;
    }
    loader.#startDownload();
    return loader;
  }

  private constructor(chart: Chart, options: LoaderOptions) {
    this.chart = chart;
    this.#pack = chart.pack;
    this.#animation = new Animation(chart, (file) => this.image(file));
    this.#options = options;
    this.#startUs = this.#windowStartUs = Math.max(options.startUs ?? 0, 0);
    this.#endUs = options.endUs === 0 ? Infinity : (options.endUs ?? Infinity);
    this.lifetime = new Lifetime("loader", chart.lifetime, () => {
      this.#pack.decoder.tell("closeLoader", this.#id);
      this.#downloader?.abort();
      this.#animation.close();
      this.#images.clear();
      this.#heldSounds = undefined;
      this.#stop(closedError("loader"));
    });
  }

  /** From 0 to 1, by decoded bytes. Images in a window do not count. */
  get progress(): number {
    return this.#progress;
  }

  /** All that play needs from `startUs`, or the latest seek, to this time is ready. `Infinity` once loading is over. */
  get readyUs(): number {
    return this.#readyUs;
  }

  /**
   * How many images stay blank for lack of room within `memoryLimit`; with an image window, of those that are in it now.
   * It is known from the start, and fails no wait. A window lets a long animation play in little memory.
   */
  get imagesLeftOut(): number {
    return this.#imagesLeftOut;
  }

  /** Why the first file failed that could not be decoded, until `retry()`. That may come to light late in play. */
  get failure(): PackError | null {
    return this.#fileFailure ?? null;
  }

  /**
   * Resolves once `readyUs` has passed this time; by default, once all is loaded. It rejects if the download fails
   * before that. It also rejects, when the time is reached, if a file could not be decoded: that one stays silent or
   * blank, and the others still load.
   */
  wait(timeUs = Infinity): Promise<void> {
    return new Promise((resolve, reject) => {
      this.lifetime.check();
      this.#waiters.add({ timeUs: checked("the time", timeUs, NUMBER), resolve, reject });
      this.#settleWaiters();
    });
  }

  /**
   * Turns to what play needs from this time on, and leaves the rest for last. Wait for a later time before playing on.
   * `Mixer.seek()` calls this. It does nothing to a loader that has an `endUs`.
   */
  seek(timeUs: number): void {
    this.lifetime.check();
    const startUs = Math.min(Math.max(checked("the time", timeUs, NUMBER), 0), this.chart.info.endUs);
    const hasAll = !this.#downloader && this.#readyUs === Infinity;
    if (hasAll || startUs === this.#startUs || this.#endUs !== Infinity) {
      return;
    }
    this.#startUs = this.#windowStartUs = this.#readyUs = startUs;
    this.#progressAtSeek = this.#progress;
    this.#pack.decoder.call("seek", this.#id, startUs).catch((error: unknown) => {
      this.#stop(error);
    });
    this.#decodeSoon();
    this.#startDownload();
  }

  /** Goes on after a failure, from where the download stopped. Files that could not be decoded are fetched again. */
  retry(): void {
    this.lifetime.check();
    this.#isMending ||= this.#fileFailure !== undefined;
    this.#fileFailure = undefined;
    if (this.#isMending || this.#stoppage !== undefined) {
      this.#startDownload();
    }
  }

  /**
   * Fills `frame` with the animation at this time: its layers, with their crops, transparent colours and opacities. Any
   * size up to 16384 each way will do, and 256 by 256 suits most songs.
   *
   * Crops and images of up to 256 by 256 lie on a square of that size. That square, or a larger image, is scaled to fit
   * and keeps its shape. A layer that shows a video, or an image that is not ready, is blank.
   */
  drawAnimation(timeUs: number, frame: Frame, options: DrawOptions = {}): void {
    this.lifetime.check();
    this.#animation.draw(timeUs, frame, options);
  }

  /** An image, or null while it is not ready. `blackTransparent` is for one that the two upper layers show. */
  image(file: number | null, blackTransparent = false): Picture | null {
    const info = file === null ? undefined : this.#pack.files[file];
    const image = info && this.#images.get(info.content);
    return (blackTransparent ? image?.transparent : image?.plain) ?? null;
  }

  /** With an image window, call this each frame with the chart's time. Without one it does nothing. */
  setTime(timeUs: number): void {
    const windowUs = this.#options.imageWindowUs ?? 0;
    const movedUs = checked("the time", timeUs, NUMBER) - this.#windowStartUs;
    if (windowUs > 0 && (movedUs < 0 || movedUs >= windowUs / WINDOW_STEPS)) {
      this.#windowStartUs = timeUs;
      this.#decodeSoon();
    }
  }

  /** Stops loading, closes its mixer, and lets go of what it decoded. */
  close(): void {
    this.lifetime.end();
  }

  /** @internal */
  get songSetup(): SongSetup {
    return { tables: this.#pack.native.tables, chart: this.chart.key, options: this.#options };
  }

  /**
   * Sends a mixer the sounds that are ready, and from then on the others, until its lifetime ends.
   * @internal
   */
  async feed(sink: SoundSink, mixer: Lifetime): Promise<void> {
    if (this.#soundSink) {
      throw new PackError("argument", "the loader has a mixer already: close that one first");
    }
    this.#soundSink = () => undefined;
    mixer.signal.addEventListener("abort", () => (this.#soundSink = undefined));
    const heldSounds = this.#heldSounds;
    this.#heldSounds = undefined;
    if (heldSounds) {
      this.#soundSink = sink;
      sink(heldSounds);
      return;
    }
    // They went with an earlier mixer, so they are decoded again.
    await this.#startInWorker();
    mixer.check();
    this.#soundSink = sink;
    this.#decodeSoon();
    await this.#decoding;
  }

  async #startInWorker(): Promise<void> {
    const { decoder } = this.#pack;
    const options = { ...this.#options, startUs: this.#startUs };
    decoder.shareTables();
    this.#imagesLeftOut = await decoder.call("startLoader", this.#id, this.chart.key, options);
    this.#progressAtSeek = 0;
    this.#images.clear();
  }

  /** It takes the place of the one under way, once that has let go of the line. */
  #startDownload(): void {
    this.#downloader?.abort();
    this.#downloader = new AbortController();
    this.#stoppage = undefined;
    this.#downloading = this.#download(this.#downloading, this.#downloader.signal);
  }

  async #download(earlier: Promise<void> | undefined, signal: AbortSignal): Promise<void> {
    const { decoder, summary } = this.#pack;
    try {
      await earlier;
      signal.throwIfAborted();
      if (this.#isMending) {
        await this.#mend(signal);
      }
      for (const stretch of stretchesOf(this.#startUs, this.#endUs, this.chart.info.endUs)) {
        const needed = await decoder.call("ranges", this.#id, stretch.startUs, stretch.endUs);
        signal.throwIfAborted();
        const spareBytes = decoder.readsFromMemory ? 0 : stretch.spareShare * summary.packSize;
        await decoder.supply(
          joinRanges(decoder.lacking(needed), stretch.requests, spareBytes),
          signal,
          this.#decodeSoon,
        );
        // So that whoever waits for this stretch hears of it before the next one takes the line.
        const reached = this.wait(stretch.endUs).catch(() => undefined);
        this.#decodeSoon();
        await Promise.race([reached, this.#decoding]);
      }
      signal.throwIfAborted();
      this.#downloader = undefined;
    } catch (error) {
      await this.#decoding;
      if (!signal.aborted) {
        this.#stop(error);
      }
    }
  }

  async #mend(signal: AbortSignal): Promise<void> {
    const { decoder } = this.#pack;
    await decoder.supply(await decoder.call("failedRanges", this.#id), signal);
    // The worker answers in order, so each batch from here on comes of the new bytes.
    await decoder.call("retry", this.#id);
    this.#readyUs = this.#startUs;
    this.#fileFailure = undefined;
    this.#isMending = false;
    this.#decodeSoon();
  }

  readonly #decodeSoon = (): void => {
    this.#mayHaveWork = true;
    if (!this.lifetime.isOver) {
      this.#decoding ??= this.#decode();
    }
  };

  async #decode(): Promise<void> {
    try {
      while (this.#mayHaveWork) {
        this.#mayHaveWork = false;
        const startUs = this.#startUs;
        const batch = await this.#pack.decoder.call("work", this.#id, this.#windowStartUs);
        this.lifetime.check();
        this.#mayHaveWork ||= batch.hasMoreWork;
        this.#takePieces(batch);
        if (startUs === this.#startUs && !this.#isMending) {
          this.#takeState(batch);
        }
      }
    } catch (error) {
      this.#stop(error);
    }
    this.#decoding = undefined;
  }

  #takePieces(batch: Batch): void {
    for (const file of batch.droppedImages) {
      this.#images.delete(file);
    }
    const sounds: Piece[] = [];
    for (const piece of batch.pieces) {
      const info = this.#pack.files[piece.file];
      if (info?.kind === "image") {
        const { width, height } = info;
        const picture = ({ buffer }: Piece["bytes"]): Picture => ({
          pixels: new Uint8ClampedArray(buffer),
          width,
          height,
        });
        this.#images.set(piece.file, {
          plain: picture(piece.bytes),
          transparent: piece.transparent && picture(piece.transparent),
        });
      } else {
        sounds.push(piece);
        this.#heldSounds?.push(piece);
      }
    }
    if (sounds.length > 0) {
      this.#soundSink?.(sounds);
    }
  }

  #takeState(batch: Batch): void {
    this.#readyUs = batch.readyUs;
    this.#progress = 1 - (1 - this.#progressAtSeek) * (1 - batch.progress);
    this.#imagesLeftOut = batch.imagesLeftOut;
    if (batch.failure) {
      this.#fileFailure ??= fromFailure(batch.failure);
    }
    this.#settleWaiters();
  }

  #stop(error: unknown): void {
    this.#stoppage = error;
    this.#settleWaiters();
  }

  #settleWaiters(): void {
    for (const waiter of this.#waiters) {
      const isReached = !this.#isMending && (this.#readyUs > waiter.timeUs || this.#readyUs === Infinity);
      const failure = isReached ? this.#fileFailure : this.#stoppage;
      if (failure !== undefined) {
        waiter.reject(failure);
      } else if (isReached) {
        waiter.resolve();
      } else {
        continue;
      }
      this.#waiters.delete(waiter);
    }
  }
}
