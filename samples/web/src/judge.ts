/** Grades key presses against a chart, and keeps the score. */
import type { Chart, ChartObject, Cursor } from "bmspack";

export const GRADES = ["Perfect", "Great", "Good", "Miss"] as const;
export type Grade = (typeof GRADES)[number];

export const CLEAR_GAUGE = 80;
const FIRST_GAUGE = 20;
const LEAST_GAUGE = 2;
const MISS_DAMAGE = 6;

/** To each side of a note, at the judge's normal width. */
const WINDOWS_US = { Perfect: 25_000, Great: 60_000, Good: 150_000 };
const WIDTH_BY_RANK = [0.5, 0.75, 1, 1.25, 1.5];
const POINTS = { Perfect: 2, Great: 1, Good: 0, Miss: 0 };
const GAUGE_SHARES = { Perfect: 1, Great: 1, Good: 0.5 };

interface LaneState {
  readonly notes: readonly ChartObject[];
  next: number;
  isDown: boolean;
  /** The long note under way, and how its start was hit. */
  holding: { note: ChartObject; grade: Grade } | null;
  lastHitUs: number;
}

function isReleaseJudged(note: ChartObject): boolean {
  return note.longMode === "cn" || note.longMode === "hcn";
}

/** One run through a chart, from `startUs` on. */
export class Judge {
  readonly counts: Record<Grade, number> = { Perfect: 0, Great: 0, Good: 0, Miss: 0 };
  readonly lanes: readonly LaneState[];
  /** Those that are no longer drawn. */
  readonly hitNotes = new Set<ChartObject>();
  score = 0;
  combo = 0;
  bestCombo = 0;
  gauge = FIRST_GAUGE;
  latest: { grade: Grade; timeUs: number } | null = null;
  readonly #cursor: Cursor;
  readonly #width: number;
  readonly #gaugePerNote: number;

  constructor(
    chart: Chart,
    readonly startUs: number,
  ) {
    const { info } = chart;
    this.#width = info.judgePercent > 0 ? info.judgePercent / 100 : (WIDTH_BY_RANK[info.rank] ?? 1);
    this.#gaugePerNote = info.total / Math.max(info.totalNotes, 1);
    this.lanes = info.lanes.map((_, lane) => {
      const notes = chart.laneNotes(lane).filter((note) => note.timeUs >= startUs);
      return { notes, next: 0, isDown: false, holding: null, lastHitUs: -Infinity };
    });
    this.#cursor = chart.openCursor();
    this.#cursor.seek(startUs);
  }

  /** The score as a share of the best that the notes so far allowed, or null before the first. */
  get accuracy(): number | null {
    const judged = GRADES.reduce((sum, grade) => sum + this.counts[grade], 0);
    return judged > 0 ? this.score / (judged * POINTS.Perfect) : null;
  }

  /** Moves a key without judging that. A long note that is under way goes on. */
  setDown(lane: number, isDown: boolean): void {
    const state = this.lanes[lane];
    if (state) {
      state.isDown = isDown;
    }
  }

  /** Returns the note that was hit, if any. */
  press(lane: number, timeUs: number): ChartObject | null {
    const state = this.lanes[lane];
    if (!state) {
      return null;
    }
    state.isDown = true;
    this.#catchUp(state, timeUs);
    const note = state.notes[state.next];
    const grade = note ? this.#gradeOf(note.timeUs - timeUs) : "Miss";
    if (!note || grade === "Miss") {
      return null;
    }
    this.#hit(state, note, grade, timeUs);
    return note;
  }

  /** Returns the long note that was let go too early, if any. */
  release(lane: number, timeUs: number): ChartObject | null {
    const state = this.lanes[lane];
    if (!state) {
      return null;
    }
    state.isDown = false;
    if (!state.holding) {
      return null;
    }
    const { note, grade } = state.holding;
    const isDropped = timeUs < note.endUs && this.#gradeOf(note.endUs - timeUs) === "Miss";
    this.#finishHolding(state, isDropped ? "Miss" : grade, timeUs);
    return isDropped ? note : null;
  }

  /** Brings every lane up to this time. Those that `playsItself` picks hit each note as it comes. */
  advance(timeUs: number, playsItself: (lane: number) => boolean): void {
    this.lanes.forEach((state, lane) => {
      for (let note; playsItself(lane) && (note = state.notes[state.next]) && note.timeUs <= timeUs;) {
        this.#catchUp(state, note.timeUs);
        this.#hit(state, note, "Perfect", note.timeUs);
      }
      this.#catchUp(state, timeUs);
    });
    for (const due of this.#cursor.due(timeUs)) {
      if (due.kind === "mine" && this.lanes[due.lane]?.isDown) {
        this.gauge = Math.max(this.gauge - due.value, LEAST_GAUGE);
      }
    }
  }

  /** Misses the notes that a wide window has left open at the song's end. */
  finish(): void {
    for (const state of this.lanes) {
      this.#catchUp(state, Infinity);
    }
  }

  close(): void {
    this.#cursor.close();
  }

  #gradeOf(errorUs: number): Grade {
    return GRADES.find((grade) => grade === "Miss" || Math.abs(errorUs) <= WINDOWS_US[grade] * this.#width) ?? "Miss";
  }

  #hit(state: LaneState, note: ChartObject, grade: Grade, timeUs: number): void {
    state.next++;
    state.lastHitUs = timeUs;
    if (note.kind !== "long") {
      this.hitNotes.add(note);
      this.#record(grade, timeUs);
      return;
    }
    state.holding = { note, grade };
    if (isReleaseJudged(note)) {
      this.#record(grade, timeUs);
    }
  }

  #finishHolding(state: LaneState, grade: Grade, timeUs: number): void {
    if (state.holding && grade !== "Miss") {
      this.hitNotes.add(state.holding.note);
      state.lastHitUs = timeUs;
    }
    state.holding = null;
    this.#record(grade, timeUs);
  }

  /** Completes a long note that was held to its end, and misses the notes that have gone by. */
  #catchUp(state: LaneState, timeUs: number): void {
    if (state.holding && timeUs >= state.holding.note.endUs) {
      this.#finishHolding(state, state.holding.grade, timeUs);
    }
    const tooLateUs = timeUs - WINDOWS_US.Good * this.#width;
    for (let note; (note = state.notes[state.next]) && note.timeUs < tooLateUs; state.next++) {
      this.#record("Miss", timeUs);
      if (note.kind === "long" && isReleaseJudged(note)) {
        this.#record("Miss", timeUs);
      }
    }
  }

  #record(grade: Grade, timeUs: number): void {
    const change = grade === "Miss" ? -MISS_DAMAGE : this.#gaugePerNote * GAUGE_SHARES[grade];
    this.gauge = Math.max(LEAST_GAUGE, Math.min(this.gauge + change, 100));
    this.counts[grade]++;
    this.score += POINTS[grade];
    this.combo = grade === "Miss" ? 0 : this.combo + 1;
    this.bestCombo = Math.max(this.bestCombo, this.combo);
    this.latest = { grade, timeUs };
  }
}
