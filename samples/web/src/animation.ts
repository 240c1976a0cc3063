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

  /** `missedUs` is the time of a miss that is to be shown, from which a video of it plays. */
  draw(timeUs: number, isRunning: boolean, missedUs: number | null): void {
    const { cover } = this;
    const layers = LAYERS.flatMap((layer) => this.#shownOn(layer, timeUs, isRunning) ?? []);
    // Asked for in any case, so that a video is there by the first miss.
    const miss = this.#shownOn("miss", timeUs, isRunning && missedUs !== null, missedUs ?? timeUs);
    const shown = missedUs !== null && miss ? [miss] : layers;
    this.videos.pauseUnshown();
    this.#hasShownAny ||= layers.length > 0;

    // The cover stands in until the animation begins, which in some songs is never.
    if (!this.#hasShownAny && shown.length === 0 && cover.width > 0) {
      this.#clear(cover);
      this.#drawFitted(cover, cover, COVER_OPACITY);
      return;
    }
    this.#clear(
      (layers.length > 0 ? layers : shown).reduce<Size>(
        (largest, next) => (areaOf(next) > areaOf(largest) ? next : largest),
        CLASSIC,
      ),
    );
    // Images that have no video between them come as one frame.
    let images: Layer[] = [];
    for (const [index, next] of shown.entries()) {
      if (next.video) {
        this.#drawFitted(next.video, next, this.chart.opacityAt(next.layer, timeUs) / 255);
        continue;
      }
      images.push(next.layer);
      if (index === shown.length - 1 || shown[index + 1]?.video) {
        this.#drawImages(timeUs, images);
        images = [];
      }
    }
  }

  #shownOn(layer: Layer, timeUs: number, isRunning: boolean, sinceUs?: number): Shown | null {
    const slot = this.chart.imageAt(layer, timeUs);
    const picture = this.loader.image(slot?.file ?? null);
    if (picture) {
      const { width, height } = slot?.crop ? CLASSIC : picture;
      return { layer, width, height };
    }
    const video = slot && this.videos.show(slot.file, Math.max(timeUs - (sinceUs ?? slot.sinceUs), 0), isRunning);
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

  #drawImages(timeUs: number, layers: Layer[]): void {
    const { width, height } = this.canvas;
    if (this.#frame?.width !== width || this.#frame.height !== height) {
      this.#frame = new ImageData(width, height);
      this.#images.width = width;
      this.#images.height = height;
    }
    this.loader.drawAnimation(timeUs, this.#frame, { layers, missed: layers.includes("miss"), background: false });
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
