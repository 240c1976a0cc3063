/** Draws a song's animation, layer on layer. */
import type { Chart, Layer, Loader, Picture, ShownImage } from "bmspack";
import { contextOf, paint } from "./dom.js";
import type { Videos } from "./videos.js";

/** The square in which #BGA places its crops. */
const CLASSIC_SIZE = 256;
const CANVAS_HEIGHT = 512;
const LAYERS = ["base", "layer-1", "layer-2"] as const;

interface Frame {
  readonly source: CanvasImageSource;
  readonly width: number;
  readonly height: number;
}

/** Makes the pixels of one colour, given as 0xAARRGGBB, transparent. */
function keyOut(picture: Picture, color: number): Picture {
  const pixels = picture.pixels.slice();
  const view = new DataView(pixels.buffer);
  for (let offset = 0; offset < pixels.length; offset += 4) {
    if (view.getUint32(offset) >>> 8 === (color & 0xffffff)) {
      pixels[offset + 3] = 0;
    }
  }
  return { ...picture, pixels };
}

export class Animation {
  readonly #context: CanvasRenderingContext2D;
  /** Each layer's latest picture, in a form that can be scaled. */
  readonly #painted = new Map<Layer, { picture: Picture; canvas: HTMLCanvasElement }>();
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
    const framesOf = (layers: readonly Layer[]): { layer: Layer; shown: ShownImage; frame: Frame }[] =>
      layers.flatMap((layer) => {
        const shown = this.chart.imageAt(layer, timeUs);
        const frame = shown && this.#frameOf(layer, shown, timeUs, isRunning);
        return frame ? [{ layer, shown, frame }] : [];
      });
    const usual = framesOf(LAYERS);
    const missed = hasMissed ? framesOf(["miss"]) : [];
    const drawn = missed.length > 0 ? missed : usual;
    this.videos.pauseUnshown();
    this.#hasShownAny ||= usual.length > 0;

    // The cover stands in until the animation begins, which in some songs is never.
    const { cover } = this;
    const first = drawn[0];
    if (!first && !this.#hasShownAny && cover.width > 0) {
      const frame = { source: cover, width: cover.width, height: cover.height };
      this.#clear(frame);
      this.#context.globalAlpha = 0.6;
      this.#drawFitted(frame);
      return;
    }
    this.#clear(first?.shown.crop ? undefined : first?.frame);
    for (const { layer, shown, frame } of drawn) {
      this.#context.globalAlpha = this.chart.opacityAt(layer, timeUs) / 255;
      this.#drawLayer(frame, shown);
    }
  }

  #frameOf(layer: Layer, shown: ShownImage, timeUs: number, isRunning: boolean): Frame | null {
    const picture = this.loader.image(shown.file, layer === "layer-1" || layer === "layer-2");
    if (!picture) {
      const video = this.videos.show(shown.file, timeUs - shown.sinceUs, isRunning);
      return video && { source: video, width: video.videoWidth, height: video.videoHeight };
    }
    const painted = this.#painted.get(layer);
    const canvas = painted?.canvas ?? document.createElement("canvas");
    if (painted?.picture !== picture) {
      const { pixels, width, height } = shown.colorKey === null ? picture : keyOut(picture, shown.colorKey);
      paint(canvas, new ImageData(pixels, width, height));
      this.#painted.set(layer, { picture, canvas });
    }
    return { source: canvas, width: picture.width, height: picture.height };
  }

  /** The canvas is square, unless the lowest picture is larger than the classic square and wider than high. */
  #clear(lowest: Frame | undefined): void {
    const shape = lowest && lowest.width > CLASSIC_SIZE ? Math.min(Math.max(lowest.width / lowest.height, 1), 3) : 1;
    const width = Math.round(CANVAS_HEIGHT * shape);
    if (this.canvas.width !== width || this.canvas.height !== CANVAS_HEIGHT) {
      this.canvas.width = width;
      this.canvas.height = CANVAS_HEIGHT;
    }
    this.#context.clearRect(0, 0, width, CANVAS_HEIGHT);
  }

  #drawLayer(frame: Frame, { crop }: ShownImage): void {
    const zoom = CANVAS_HEIGHT / CLASSIC_SIZE;
    if (crop) {
      const { x, y, width, height, drawX, drawY } = crop;
      this.#context.drawImage(
        frame.source,
        x,
        y,
        width,
        height,
        drawX * zoom,
        drawY * zoom,
        width * zoom,
        height * zoom,
      );
    } else {
      this.#drawFitted(frame);
    }
  }

  #drawFitted({ source, width, height }: Frame): void {
    const { canvas } = this;
    const zoom = Math.min(canvas.width / width, canvas.height / height);
    const [drawnWidth, drawnHeight] = [width * zoom, height * zoom];
    this.#context.drawImage(
      source,
      (canvas.width - drawnWidth) / 2,
      (canvas.height - drawnHeight) / 2,
      drawnWidth,
      drawnHeight,
    );
  }
}
