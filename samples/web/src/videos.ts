/** The videos of an animation, which a pack carries unchanged for the browser to decode. */
import type { FileInfo, Loader, Pack } from "bmspack";
import { reasonOf } from "./format.js";

/** Others, such as MPEG-1 and WMV, are not worth a download: no browser plays them. */
const PLAYABLE = /\.(mp4|m4v|mov|webm)$/i;
/** A video is put right when it is this far from the song. */
const MAX_DRIFT_SECONDS = 0.25;

export class Videos {
  /** A sentence on the latest video that could not be shown, or "". */
  trouble = "";
  readonly #elements = new Map<number, HTMLVideoElement>();
  readonly #shown = new Set<HTMLVideoElement>();
  #isClosed = false;

  constructor(
    private readonly pack: Pack,
    private readonly loader: Loader,
  ) {}

  /** A video at this time from its start, or null if the file is none or has no picture yet. */
  show(file: number | null, timeUs: number, isRunning: boolean): HTMLVideoElement | null {
    const info = file === null ? undefined : this.pack.files[file];
    if (info?.kind !== "video") {
      return null;
    }
    if (!PLAYABLE.test(info.name)) {
      this.trouble = `No video: browsers cannot play ${info.name}.`;
      return null;
    }
    const video = this.#elements.get(info.id) ?? this.#load(info);
    if (video.videoWidth === 0) {
      return null;
    }
    const seconds = Math.min(timeUs / 1e6, video.duration);
    if (!video.seeking && Math.abs(video.currentTime - seconds) > MAX_DRIFT_SECONDS) {
      video.currentTime = seconds;
    }
    if (isRunning && !video.ended) {
      this.#shown.add(video);
      if (video.paused) {
        // A pause may come before it has begun.
        video.play().catch(() => undefined);
      }
    }
    return video;
  }

  /** Pauses those that have not been shown running since the last call. */
  pauseUnshown(): void {
    for (const video of this.#elements.values()) {
      if (!this.#shown.has(video)) {
        video.pause();
      }
    }
    this.#shown.clear();
  }

  close(): void {
    this.#isClosed = true;
    for (const video of this.#elements.values()) {
      video.pause();
      URL.revokeObjectURL(video.src);
    }
  }

  #load({ id, name }: FileInfo): HTMLVideoElement {
    const video = document.createElement("video");
    video.muted = video.playsInline = true;
    video.preload = "auto";
    // One whose sound alone is of a known kind loads without an error.
    video.onerror = video.onloadeddata = () => {
      if (video.error || video.videoWidth === 0) {
        this.trouble = `No video: this browser cannot play ${name}.`;
      }
    };
    this.#elements.set(id, video);
    this.#fetchInto(video, id).catch((error: unknown) => {
      this.trouble = `No video: ${reasonOf(error)}.`;
    });
    return video;
  }

  async #fetchInto(video: HTMLVideoElement, file: number): Promise<void> {
    // The sounds have the line first, whatever becomes of them.
    await this.loader.wait().catch(() => undefined);
    const bytes = await this.pack.readFile(file);
    if (!this.#isClosed) {
      video.src = URL.createObjectURL(new Blob([bytes]));
    }
  }
}
