/** One chart being played: its loader, its mixer and its judge, kept in step. It touches nothing of the page. */
import { type Chart, type ChartObject, Loader, Mixer, PackError } from "bmspack";
import { Judge } from "./judge.js";
import type { LaneKeys } from "./keys.js";

const LEAD_IN_US = 1_500_000;
const IMAGE_WINDOW_US = 3_000_000;
/** Play stops when less than the first is loaded ahead of it, and goes on when the second is. */
const LEAST_AHEAD_US = 250_000;
const ENOUGH_AHEAD_US = 5_000_000;

export class Game {
  judge: Judge;
  /** Whether autoplay has been on during this run. */
  wasAssisted = false;
  /** Why loading has stopped, until `retry()`. */
  stoppage: unknown = null;
  #isPaused = false;
  #autoplay = false;
  /** The time that has to be loaded before play goes on, or null. */
  #awaitedUs: number | null = null;

  static async start(audio: AudioContext, chart: Chart, keys: LaneKeys): Promise<Game> {
    const loader = await Loader.start(chart, { transparentLayers: false, imageWindowUs: IMAGE_WINDOW_US });
    const mixer = await Mixer.open(audio, loader, { paused: true });
    return new Game(chart, keys, loader, mixer);
  }

  private constructor(
    readonly chart: Chart,
    readonly keys: LaneKeys,
    readonly loader: Loader,
    readonly mixer: Mixer,
  ) {
    this.judge = new Judge(chart, 0);
    this.seek(0);
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  get isRunning(): boolean {
    return !this.#isPaused && this.#awaitedUs === null;
  }

  /** Whether the visitor is playing the song from its start, unaided, right now. */
  get isInEarnest(): boolean {
    return !this.#isPaused && !this.wasAssisted && this.judge.startUs === 0;
  }

  /** How far the wait for loading has come, from 0 to 1, or null if play is not waiting. */
  get loadingShare(): number | null {
    if (this.#awaitedUs === null) {
      return null;
    }
    return Math.min(Math.max(1 - (this.#awaitedUs - this.loader.readyUs) / ENOUGH_AHEAD_US, 0), 1);
  }

  /** Call it each frame. Returns the time to draw. */
  advance(): number {
    const timeUs = this.mixer.clockUs();
    this.loader.setTime(timeUs);
    if (this.isRunning && this.loader.readyUs < timeUs + LEAST_AHEAD_US) {
      void this.#waitForLoader(timeUs);
    }
    if (this.isRunning) {
      this.judge.advance(timeUs, (lane) => this.#playsItself(lane));
    }
    return timeUs;
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.mixer.setPaused(!this.isRunning);
  }

  setAutoplay(autoplay: boolean): void {
    this.#autoplay = autoplay;
    this.wasAssisted ||= autoplay;
    this.mixer.setAutoplay([...this.chart.info.lanes.keys()].filter((lane) => this.#playsItself(lane)));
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

  restart(): void {
    this.seek(0);
    this.setPaused(false);
  }

  retry(): void {
    this.loader.retry();
    void this.#waitForLoader(this.mixer.timeUs);
  }

  /** `nowMs` is the event's own time, so a busy page does not make the press late. */
  press(lane: number, nowMs: number): void {
    const state = this.judge.lanes[lane];
    if (!state || state.isDown || this.#playsItself(lane)) {
      return;
    }
    const timeUs = this.mixer.clockUs(nowMs);
    // The second is a long note that was let go in a pause, and is taken up again.
    if (!this.isRunning || timeUs < (state.holding?.note.endUs ?? -Infinity)) {
      this.judge.setDown(lane, true);
      return;
    }
    this.mixer.triggerNote(this.judge.press(lane, timeUs) ?? this.chart.pressedNote(lane, timeUs));
  }

  release(lane: number, nowMs: number): void {
    if (!this.isRunning || !this.judge.lanes[lane]?.isDown) {
      this.judge.setDown(lane, false);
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
    return this.#autoplay || !this.keys.codes[lane];
  }

  async #waitForLoader(timeUs: number): Promise<void> {
    const awaitedUs = Math.max(timeUs, 0) + ENOUGH_AHEAD_US;
    this.#awaitedUs = awaitedUs;
    this.stoppage = null;
    this.mixer.setPaused(true);
    const failure = await this.loader.wait(awaitedUs).catch((error: unknown) => error);
    if (this.#awaitedUs !== awaitedUs || (failure instanceof PackError && failure.code === "cancelled")) {
      return;
    }
    // A damaged file fails the wait too, but the song plays without it.
    if (failure && failure !== this.loader.failure) {
      this.stoppage = failure;
      return;
    }
    this.#awaitedUs = null;
    this.mixer.setPaused(this.#isPaused);
  }
}
