/** Where each lane of a chart stands, how it looks, and which key plays it. */
import type { ChartInfo } from "bmspack";

export interface LaneLook {
  /** As shares of the field's width. */
  readonly left: number;
  readonly width: number;
  readonly color: string;
  /** A `KeyboardEvent.code`, so it is the same place on every keyboard. A lane without one plays by itself. */
  readonly key: string | undefined;
}

const letters = (text: string): string[] => Array.from(text, (key) => (/\d/.test(key) ? `Digit${key}` : `Key${key}`));
const LEFT_KEYS = letters("ZSXDCFV");
const RIGHT_KEYS = ["KeyM", "KeyK", "Comma", "KeyL", "Period", "Semicolon", "Slash"];
const PIANO_KEYS = [...letters("ZSXDCVGBHNJMQ2W3ER5T6Y7U"), "ShiftLeft", "ShiftRight"];

/** In the order of the lanes, where a turntable is the last of its side. */
const KEYS_BY_MODE: Partial<Record<number, string[]>> = {
  5: [...LEFT_KEYS.slice(0, 5), "ShiftLeft"],
  7: [...LEFT_KEYS, "ShiftLeft"],
  9: letters("ZSXDCFVGB"),
  10: [...LEFT_KEYS.slice(0, 5), "ShiftLeft", ...RIGHT_KEYS.slice(0, 5), "ShiftRight"],
  14: [...LEFT_KEYS, "ShiftLeft", ...RIGHT_KEYS, "ShiftRight"],
  24: PIANO_KEYS,
  48: PIANO_KEYS,
};
const TWO_SIDED_MODES = [10, 14, 48];
const KEY_LABELS: Partial<Record<string, string>> = {
  ShiftLeft: "Shift",
  ShiftRight: "Shift",
  Comma: ",",
  Period: ".",
  Semicolon: ";",
  Slash: "/",
};

const WHITE = "#eef1f8";
const BLUE = "#58a6ff";
const RED = "#ff5d70";
const NINE_COLORS = [WHITE, "#ffd75e", "#6ee7a0", BLUE, RED, BLUE, "#6ee7a0", "#ffd75e", WHITE];
const BLACK_PIANO_KEYS = [1, 3, 6, 8, 10];

/** In widths of a key. */
const TURNTABLE_WIDTH = 1.6;
const SIDE_GAP = 0.6;

export function keyLabel(key: string | undefined): string {
  return key ? (KEY_LABELS[key] ?? key.slice(-1)) : "";
}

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
    const key = KEYS_BY_MODE[mode]?.[lane];
    if (isScratch && lane < sideLanes) {
      return { left: 0, width: TURNTABLE_WIDTH, color: RED, key };
    }
    if (lane === sideLanes) {
      left += SIDE_GAP;
    }
    const width = isScratch ? TURNTABLE_WIDTH : 1;
    left += width;
    return { left: left - width, width, color: isScratch ? RED : colorOf(mode, lane % sideLanes), key };
  });
  return looks.map((look) => ({ ...look, left: look.left / left, width: look.width / left }));
}
