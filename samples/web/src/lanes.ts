/** Where each lane of a chart stands, and how it looks. */
import type { ChartInfo } from "bmspack";

export interface LaneLook {
  /** As shares of the field's width. */
  readonly left: number;
  readonly width: number;
  readonly color: string;
}

const TWO_SIDED_MODES = [10, 14, 48];

const WHITE = "#eef1f8";
const BLUE = "#58a6ff";
const RED = "#ff5d70";
const NINE_COLORS = [WHITE, "#ffd75e", "#6ee7a0", BLUE, RED, BLUE, "#6ee7a0", "#ffd75e", WHITE];
const BLACK_PIANO_KEYS = [1, 3, 6, 8, 10];

/** In widths of a key. */
const TURNTABLE_WIDTH = 1.6;
const SIDE_GAP = 0.6;

function colorOf(mode: number, placeOnSide: number): string {
  if (mode === 9) {
    return NINE_COLORS[placeOnSide] ?? WHITE;
  }
  const isBlack = mode >= 24 ? BLACK_PIANO_KEYS.includes(placeOnSide % 12) : placeOnSide % 2 === 1;
  return isBlack ? BLUE : WHITE;
}

export function layOutLanes({ mode, lanes }: ChartInfo): LaneLook[] {
  const sideLanes = TWO_SIDED_MODES.includes(mode) ? lanes.length / 2 : lanes.length;
  // The left side has its turntable on its left.
  let left = lanes[sideLanes - 1]?.isScratch ? TURNTABLE_WIDTH : 0;
  const looks = lanes.map(({ isScratch }, lane) => {
    if (isScratch && lane < sideLanes) {
      return { left: 0, width: TURNTABLE_WIDTH, color: RED };
    }
    if (lane === sideLanes) {
      left += SIDE_GAP;
    }
    const width = isScratch ? TURNTABLE_WIDTH : 1;
    left += width;
    return { left: left - width, width, color: isScratch ? RED : colorOf(mode, lane % sideLanes) };
  });
  return looks.map((look) => ({ ...look, left: look.left / left, width: look.width / left }));
}
