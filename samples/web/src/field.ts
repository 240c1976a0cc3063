/** Draws the lanes, the falling notes and the judgement. */
import type { Chart, ChartObject } from "bmspack";
import { contextOf } from "./dom.js";
import type { Grade, Judge } from "./judge.js";
import type { LaneKeys } from "./keys.js";
import type { LaneLook } from "./lanes.js";

/** At a speed of 1 and the chart's main tempo, a note takes this long to fall. */
const FALL_SECONDS = 1.2;
const NOTE_HEIGHT = 10;
const KEYS_HEIGHT = 56;
const FLASH_US = 160_000;
const GRADE_SHOWN_US = 600_000;
const GRADE_COLORS: Record<Grade, string> = { Perfect: "#58d5f0", Great: "#ffd75e", Good: "#6ee7a0", Miss: "#ff7383" };
const FONT = "system-ui, sans-serif";

export class Field {
  readonly #context: CanvasRenderingContext2D;
  #width = 0;
  #lineY = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly chart: Chart,
    private readonly lanes: readonly LaneLook[],
    private readonly keys: LaneKeys,
    private readonly mainBpm: number,
  ) {
    this.#context = contextOf(canvas);
  }

  /** The lane under a pointer, or -1. */
  laneAt({ offsetX }: PointerEvent): number {
    const share = offsetX / this.canvas.clientWidth;
    return this.lanes.findIndex(({ left, width }) => share >= left && share < left + width);
  }

  draw(judge: Judge, timeUs: number, speed: number): void {
    this.#fitCanvas();
    this.lanes.forEach((look, lane) => {
      this.#drawLane(look, judge.lanes[lane]?.isDown ?? false);
    });
    this.#drawObjects(judge, timeUs, speed);
    this.#box("#ff5d70", 0, this.#lineY - 1, this.#width, 3);
    this.#box("#0d1017", 0, this.#lineY + 2, this.#width, KEYS_HEIGHT);
    judge.lanes.forEach(({ isDown, holding, lastHitUs }, lane) => {
      const flash = holding ? 1 : 1 - Math.abs(timeUs - lastHitUs) / FLASH_US;
      const look = this.lanes[lane];
      if (look) {
        this.#drawKey(look, this.keys.labelOf(lane), isDown || flash > 0, flash);
      }
    });
    this.#drawGrade(judge, timeUs);
  }

  /** From here on, sizes are in CSS pixels. */
  #fitCanvas(): void {
    const { canvas } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
    }
    this.#width = canvas.clientWidth;
    this.#lineY = canvas.clientHeight - KEYS_HEIGHT;
    this.#context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    this.#context.textAlign = "center";
    this.#context.textBaseline = "middle";
  }

  #box(fill: string | CanvasGradient, x: number, y: number, width: number, height: number): void {
    this.#context.fillStyle = fill;
    this.#context.fillRect(x, y, width, height);
  }

  /** `inset` is the share of the lane's width that is left free on each side. */
  #laneBox(look: LaneLook, fill: string | CanvasGradient, top: number, height: number, inset = 0): void {
    const width = look.width * this.#width;
    this.#box(fill, look.left * this.#width + 1 + inset * width, top, width * (1 - 2 * inset) - 2, height);
  }

  /** Light that rises from the line. */
  #glow(look: LaneLook, height: number, opacity: number): void {
    const light = this.#context.createLinearGradient(0, this.#lineY - height, 0, this.#lineY);
    light.addColorStop(0, `${look.color}00`);
    light.addColorStop(1, look.color);
    this.#context.globalAlpha = opacity;
    this.#laneBox(look, light, this.#lineY - height, height);
    this.#context.globalAlpha = 1;
  }

  #drawLane(look: LaneLook, isDown: boolean): void {
    this.#laneBox(look, `${look.color}14`, 0, this.#lineY);
    if (isDown) {
      this.#glow(look, this.#lineY / 2, 0.3);
    }
  }

  #drawObjects(judge: Judge, timeUs: number, speed: number): void {
    const { chart } = this;
    const beatsShown = ((this.mainBpm / 60) * FALL_SECONDS) / Math.max(speed * chart.speedAt(timeUs), 0.01);
    const now = chart.positionAt(timeUs);
    const yOf = (position: number): number => this.#lineY * Math.max(1 - (position - now) / beatsShown, -1);
    for (const object of chart.window(now, now + beatsShown)) {
      if (object.endUs < timeUs || judge.hitNotes.has(object)) {
        continue;
      }
      const y = Math.min(yOf(object.position), this.#lineY);
      if (object.kind === "bar") {
        this.#box("#ffffff40", 0, y - 1, this.#width, 1);
      } else {
        this.#drawNote(object, y, yOf(object.endPosition));
      }
    }
  }

  #drawNote(note: ChartObject, y: number, endY: number): void {
    const look = this.lanes[note.lane];
    if (!look) {
      return;
    }
    if (note.kind === "mine") {
      this.#laneBox(look, "#ff9f1a", y - NOTE_HEIGHT, NOTE_HEIGHT, 0.15);
      this.#laneBox(look, "#2a1500", y - NOTE_HEIGHT + 3, NOTE_HEIGHT - 6, 0.22);
      return;
    }
    if (note.kind === "long") {
      this.#laneBox(look, `${look.color}88`, endY, y - endY, 0.15);
      this.#laneBox(look, look.color, endY - NOTE_HEIGHT, NOTE_HEIGHT);
    }
    this.#laneBox(look, look.color, y - NOTE_HEIGHT, NOTE_HEIGHT);
  }

  #drawKey(look: LaneLook, label: string, isLit: boolean, flash: number): void {
    const context = this.#context;
    if (flash > 0) {
      this.#glow(look, 64, flash);
    }
    this.#laneBox(look, isLit ? look.color : `${look.color}30`, this.#lineY + 5, KEYS_HEIGHT - 5);
    context.fillStyle = isLit ? "#0d1017" : "#eef1f8";
    context.font = `600 13px ${FONT}`;
    const middle = (look.left + look.width / 2) * this.#width;
    context.fillText(label, middle, this.#lineY + KEYS_HEIGHT / 2 + 2, look.width * this.#width - 3);
  }

  #drawGrade({ latest, combo }: Judge, timeUs: number): void {
    if (!latest || timeUs > latest.timeUs + GRADE_SHOWN_US) {
      return;
    }
    const y = this.#lineY * 0.62;
    this.#drawCaption(latest.grade.toUpperCase(), y, `800 30px ${FONT}`, GRADE_COLORS[latest.grade]);
    if (combo > 1) {
      this.#drawCaption(String(combo), y + 30, `700 22px ${FONT}`, "#eef1f8");
    }
  }

  /** The outline keeps it legible over notes. */
  #drawCaption(text: string, y: number, font: string, color: string): void {
    const context = this.#context;
    context.font = font;
    context.lineJoin = "round";
    context.lineWidth = 5;
    context.strokeStyle = "#000";
    context.strokeText(text, this.#width / 2, y);
    context.fillStyle = color;
    context.fillText(text, this.#width / 2, y);
  }
}
