/** One chart being played: its loader, its mixer and its judge, kept in step. It touches nothing of the page. */
import { type Chart, type ChartObject, Loader, Mixer, PackError } from "bmspack";
import { Judge } from "./judge.js";
import { type LaneLook, layOutLanes } from "./lanes.js";

const LEAD_IN_US = 1_500_000;
const IMAGE_WINDOW_US = 3_000_000;
/** Play stops when less than the first is loaded ahead of it, and goes on when the second is. */
const LEAST_AHEAD_US = 250_000;
const ENOUGH_AHEAD_US = 5_000_000;

export class Game {
  readonly lanes: readonly LaneLook[];
  judge: Judge;
  /** Whether autoplay has been on during this run. */
  wasAssisted = false;
  /** Why loading has stopped, until `retry()`. */
  stoppage: unknown = null;
  /** Hears of the first sound or image that is damaged, or for which there is no room. The song plays without it. */
  onDamage: ((error: unknown) => void) | undefined;
  #isPaused = false;
  #autoplay = false;
  #hasReportedDamage = false;
  /** The time that has to be loaded before play goes on, or null. */
  #awaitedUs: number | null = null;

  static async start(audio: AudioContext, chart: Chart): Promise<Game> {
    const loader = await Loader.start(chart, { transparentLayers: false, imageWindowUs: IMAGE_WINDOW_US });
    const mixer = await Mixer.open(audio, loader, { paused: true });
    return new Game(chart, loader, mixer);
  }

  private constructor(
    readonly chart: Chart,
    readonly loader: Loader,
    readonly mixer: Mixer,
  ) {
    this.lanes = layOutLanes(chart.info);
    this.judge = new Judge(chart, 0);
    this.seek(0);
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  get isRunning(): boolean {
    return !this.#isPaused && this.#awaitedUs === null;
  }

  /** How far the wait for loading has come, from 0 to 1, or null if play is not waiting. */
  get loadingShare(): number | null {
    if (this.#awaitedUs === null) {
      return null;
    }
    return Math.min(Math.max(this.loader.readyUs / this.#awaitedUs, this.loader.progress), 1);
  }

  /** Call it each frame. Returns the time to draw. */
  advance(): number {
    const timeUs = this.mixer.clockUs();
    this.loader.setTime(timeUs);
    if (this.loader.imagesLeftOut > 0) {
      this.#reportDamage("some images are too large to hold in memory");
    }
    if (this.isRunning && this.loader.readyUs < timeUs + LEAST_AHEAD_US) {
      void this.#waitForLoader(timeUs);
    }
    this.judge.advance(timeUs, (lane) => this.#playsItself(lane));
    return timeUs;
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.mixer.setPaused(!this.isRunning);
  }

  setAutoplay(autoplay: boolean): void {
    this.#autoplay = autoplay;
    this.wasAssisted ||= autoplay;
    this.mixer.setAutoplay([...this.lanes.keys()].filter((lane) => this.#playsItself(lane)));
  }

  /** Starts a new run from there. The song's start has a lead-in. */
  seek(timeUs: number): void {
    const startUs = Math.max(0, Math.min(timeUs, this.chart.info.endUs));
    this.judge.close();
    this.judge = new Judge(this.chart, startUs);
    this.wasAssisted = this.#autoplay;
    this.mixer.seek(startUs > 0 ? startUs : -LEAD_IN_US);
    void this.#waitForLoader(startUs);
  }

  retry(): void {
    this.stoppage = null;
    this.loader.retry();
    void this.#waitForLoader(this.mixer.timeUs);
  }

  /** `nowMs` is the event's own time, so a busy page does not make the press late. */
  press(lane: number, nowMs: number): void {
    if (!this.isRunning || this.#playsItself(lane) || this.judge.lanes[lane]?.isDown) {
      return;
    }
    const timeUs = this.mixer.clockUs(nowMs);
    this.mixer.triggerNote(this.judge.press(lane, timeUs) ?? this.chart.pressedNote(lane, timeUs));
  }

  release(lane: number, nowMs: number): void {
    if (!this.judge.lanes[lane]?.isDown) {
      return;
    }
    const held = this.judge.lanes[lane].holding?.note;
    const dropped = this.judge.release(lane, this.mixer.clockUs(nowMs));
    if (dropped) {
      for (let sound: ChartObject | null = dropped; sound; sound = sound.layered) {
        this.mixer.stopSlot(sound.id);
      }
    } else if (held?.endId) {
      this.mixer.trigger(held.endId);
    }
  }

  #playsItself(lane: number): boolean {
    return this.#autoplay || !this.lanes[lane]?.key;
  }

  async #waitForLoader(timeUs: number): Promise<void> {
    const awaitedUs = Math.max(timeUs, 0) + ENOUGH_AHEAD_US;
    this.#awaitedUs = awaitedUs;
    this.mixer.setPaused(true);
    try {
      await this.loader.wait(awaitedUs);
    } catch (error) {
      if (error instanceof PackError && error.code === "cancelled") {
        return;
      }
      if (this.loader.readyUs <= awaitedUs) {
        this.stoppage = error;
        return;
      }
      this.#reportDamage(error);
    }
    if (this.#awaitedUs === awaitedUs) {
      this.#awaitedUs = null;
      this.stoppage = null;
      this.mixer.setPaused(this.#isPaused);
    }
  }

  #reportDamage(error: unknown): void {
    if (!this.#hasReportedDamage) {
      this.#hasReportedDamage = true;
      this.onDamage?.(error);
    }
  }
}
