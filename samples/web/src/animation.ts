/** Shows a song's animation. The loader draws its images, and this adds what only a browser can: videos. */
import type { Chart, Layer, Loader } from "bmspack";
import { contextOf } from "./dom.js";
import type { Videos } from "./videos.js";

/** The square on which crops and small images lie. */
const CLASSIC: Size = { width: 256, height: 256 };
/** A larger picture is scaled down, since drawing takes time for each pixel. */
const LONGEST_SIDE = 1280;
const LAYERS = ["base", "layer-1", "layer-2"] as const;
const COVER_OPACITY = 0.6;

interface Size {
  readonly width: number;
  readonly height: number;
}

/** What a layer shows: a video, or else an image of this size. */
interface Shown extends Size {
  readonly layer: Layer;
  readonly video?: HTMLVideoElement;
}

export class Animation {
  readonly #context: CanvasRenderingContext2D;
  /** Holds the frame in a form that can be drawn over a video. */
  readonly #images = document.createElement("canvas");
  #frame: ImageData | undefined;
  #hasShownAny = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly chart: Chart,
    private readonly loader: Loader,
    private readonly videos: Videos,
    private readonly cover: HTMLCanvasElement,
  ) {
    this.#context = contextOf(canvas);
  }

  draw(timeUs: number, isRunning: boolean, hasMissed: boolean): void {
    const { cover } = this;
    const shown = LAYERS.flatMap((layer) => this.#shownOn(layer, timeUs, isRunning) ?? []);
    const missed = hasMissed && this.loader.image(this.chart.imageAt("miss", timeUs)?.file ?? null) !== null;
    this.videos.pauseUnshown();
    this.#hasShownAny ||= shown.length > 0;

    // The cover stands in until the animation begins, which in some songs is never.
    if (!this.#hasShownAny && !missed && cover.width > 0) {
      this.#clear(cover);
      this.#drawFitted(cover, cover, COVER_OPACITY);
      return;
    }
    this.#clear(shown.reduce<Size>((largest, next) => (areaOf(next) > areaOf(largest) ? next : largest), CLASSIC));
    // The images come as one frame, which takes the place of the uppermost.
    const uppermostImage = shown.findLast(({ video }) => !video);
    for (const next of missed ? [] : shown) {
      if (next.video) {
        this.#drawFitted(next.video, next, this.chart.opacityAt(next.layer, timeUs) / 255);
      } else if (next === uppermostImage) {
        this.#drawImages(timeUs, false);
      }
    }
    if (missed) {
      this.#drawImages(timeUs, true);
    }
  }

  #shownOn(layer: Layer, timeUs: number, isRunning: boolean): Shown | null {
    const slot = this.chart.imageAt(layer, timeUs);
    const picture = this.loader.image(slot?.file ?? null);
    if (picture) {
      const { width, height } = slot?.crop ? CLASSIC : picture;
      return { layer, width, height };
    }
    const video = slot && this.videos.show(slot.file, timeUs - slot.sinceUs, isRunning);
    return video && { layer, video, width: video.videoWidth, height: video.videoHeight };
  }

  /** The canvas takes the picture's own size, and the page scales it smoothly. */
  #clear(size: Size): void {
    const { canvas } = this;
    const zoom = Math.min(LONGEST_SIDE / Math.max(size.width, size.height), 1);
    const [width, height] = [Math.ceil(size.width * zoom), Math.ceil(size.height * zoom)];
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
    }
    this.#context.clearRect(0, 0, width, height);
  }

  #drawImages(timeUs: number, missed: boolean): void {
    const { width, height } = this.canvas;
    if (this.#frame?.width !== width || this.#frame.height !== height) {
      this.#frame = new ImageData(width, height);
      this.#images.width = width;
      this.#images.height = height;
    }
    this.loader.drawAnimation(timeUs, this.#frame, { missed, background: false });
    contextOf(this.#images).putImageData(this.#frame, 0, 0);
    this.#drawFitted(this.#images, this.#frame, 1);
  }

  #drawFitted(source: CanvasImageSource, size: Size, opacity: number): void {
    const { canvas } = this;
    const zoom = Math.min(canvas.width / size.width, canvas.height / size.height);
    const [width, height] = [size.width * zoom, size.height * zoom];
    this.#context.globalAlpha = opacity;
    this.#context.drawImage(source, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
  }
}

function areaOf({ width, height }: Size): number {
  return width * height;
}
