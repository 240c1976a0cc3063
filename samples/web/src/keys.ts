/**
 * Which key plays each lane, and what is printed on it. A key is a `KeyboardEvent.code`: the same place on every
 * keyboard, under different letters.
 */
import type { ChartInfo } from "bmspack";
import { recall, remember } from "./storage.js";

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
/** As on an American keyboard, which stands in until the visitor's own is known. */
const USUAL_LABELS: Partial<Record<string, string>> = {
  ShiftLeft: "Shift",
  ShiftRight: "Shift",
  Comma: ",",
  Period: ".",
  Semicolon: ";",
  Slash: "/",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** Keyboards of other scripts have the usual letters printed on them too. */
const LATIN = /^[!-~¡-ɏ]$/;

const labels = new Map<string, string | undefined>();

function knownLabel(code: string): string | undefined {
  if (!labels.has(code)) {
    labels.set(code, recall(`label.${code}`));
  }
  return labels.get(code);
}

function noteLabel(code: string, character: string): void {
  const label = character.toUpperCase().length === 1 ? character.toUpperCase() : character;
  if (LATIN.test(character) && !code.startsWith("Numpad") && label !== knownLabel(code)) {
    labels.set(code, label);
    remember(`label.${code}`, label);
  }
}

function keyLabel(code: string): string {
  return knownLabel(code) ?? USUAL_LABELS[code] ?? code.replace(/^(Key|Digit)/, "").replace("Numpad", "Num ");
}

/** Not every browser tells, and none does in another site's frame. */
async function askForLayout(): Promise<void> {
  const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } };
  (await keyboard?.getLayoutMap().catch(() => undefined))?.forEach((character, code) => {
    noteLabel(code, character);
  });
}

/** Elsewhere each key is learnt as it is pressed. */
function learnFrom(event: KeyboardEvent): void {
  const isLetter = event.key.toLowerCase() !== event.key.toUpperCase();
  if ((isLetter || !event.shiftKey) && !event.altKey && !event.getModifierState("AltGraph")) {
    noteLabel(event.code, event.key);
  }
}

addEventListener("keydown", learnFrom, { capture: true });
addEventListener("focus", () => void askForLayout());
void askForLayout();

/** The keys of one mode. A lane whose key is "" plays by itself. */
export class LaneKeys {
  codes: readonly string[];
  readonly #usual: readonly string[];
  readonly #name: string;

  constructor({ mode, lanes }: ChartInfo) {
    this.#usual = lanes.map((_, lane) => KEYS_BY_MODE[mode]?.[lane] ?? "");
    this.#name = `keys.${mode}`;
    const chosen = recall(this.#name)?.split(" ");
    this.codes = chosen?.length === lanes.length ? chosen : this.#usual;
  }

  labelOf(lane: number): string {
    return keyLabel(this.codes[lane] ?? "");
  }

  /** Or -1. While a lane's label is only a guess, the key that has that letter plays it too. */
  laneOf({ code, key }: KeyboardEvent): number {
    const lane = code ? this.codes.indexOf(code) : -1;
    const isGuess = (shown: string): boolean => !!shown && !knownLabel(shown) && keyLabel(shown) === key.toUpperCase();
    return lane >= 0 ? lane : this.codes.findIndex(isGuess);
  }

  /** A lane that had this key gets the other's. */
  assign(lane: number, code: string): void {
    const former = this.codes[lane] ?? "";
    this.#choose(this.codes.map((other) => (other === code ? former : other)).with(lane, code));
  }

  reset(): void {
    this.#choose(this.#usual);
  }

  #choose(codes: readonly string[]): void {
    this.codes = codes;
    remember(this.#name, codes.join(" "));
  }
}
