/** Connects the keyboard, the touch screen and the play screen's controls to a game. */
import { element, find, isInDialog, setText } from "./dom.js";
import type { Field } from "./field.js";
import type { Game } from "./game.js";
import { chooseKeys, keysDialog } from "./keys-dialog.js";
import { layOutLanes } from "./lanes.js";
import { recall, remember } from "./storage.js";

const SEEK_STEP_US = 5_000_000;
const TIP_SHOWN_MS = 3000;

export const seekSlider = find("#seek", HTMLInputElement);
export const speedSlider = find("#speed", HTMLInputElement);
export const autoplayBox = find("#autoplay", HTMLInputElement);
const volumeSlider = find("#volume", HTMLInputElement);
const screen = element("#play-screen");

for (const slider of [speedSlider, volumeSlider]) {
  slider.value = recall(slider.id) ?? slider.value;
  slider.addEventListener("input", () => {
    remember(slider.id, slider.value);
  });
}

let tipTimer: ReturnType<typeof setTimeout> | undefined;

function showTip(text: string): void {
  setText(element("#tip"), text);
  clearTimeout(tipTimer);
  tipTimer = setTimeout(setText, TIP_SHOWN_MS, element("#tip"), "");
}

/** For a key or a finger, either of which may have slipped from a lane. */
function seekUnlessInEarnest(game: Game, timeUs: number): void {
  showTip(game.isInEarnest ? "Seeking would end this run. Pause first." : "");
  if (!game.isInEarnest) {
    game.seek(timeUs);
  }
}

function step(slider: HTMLInputElement, steps: number): void {
  slider.stepUp(steps);
  slider.dispatchEvent(new Event("input"));
}

/** A control that has the focus keeps the keys that work it. */
function isForControl({ target, key }: KeyboardEvent): boolean {
  const isSlider = target instanceof HTMLInputElement && target.type === "range";
  const isControl = target instanceof HTMLInputElement || target instanceof HTMLButtonElement;
  return isSlider ? key.startsWith("Arrow") : isControl && (key === " " || key === "Enter");
}

function hasSpaceLane({ keys }: Game): boolean {
  return keys.codes.includes("Space");
}

/** A lane's key is no shortcut. */
function showShortcuts(game: Game): void {
  const labels = game.keys.codes.map((_, lane) => game.keys.labelOf(lane));
  setText(element("#pause-key"), hasSpaceLane(game) ? "Enter" : "Space");
  for (const hint of element("#shortcuts").children) {
    const isTaken = [...hint.querySelectorAll("kbd")].some(({ textContent }) => labels.includes(textContent));
    hint.toggleAttribute("hidden", isTaken);
  }
}

/** By `KeyboardEvent.key`, so that they are where the visitor's keyboard has their signs. */
function shortcutOf(game: Game, { key, repeat }: KeyboardEvent): (() => void) | undefined {
  const seekBy = (stepUs: number) => (): void => {
    seekUnlessInEarnest(game, Math.max(game.mixer.timeUs, 0) + stepUs);
  };
  const move = (slider: HTMLInputElement, steps: number) => (): void => {
    step(slider, steps);
  };
  const shortcuts: Partial<Record<string, () => void>> = {
    [hasSpaceLane(game) ? "Enter" : " "]: () => {
      if (!repeat) {
        game.setPaused(!game.isPaused);
      }
    },
    ArrowLeft: seekBy(-SEEK_STEP_US),
    ArrowRight: seekBy(SEEK_STEP_US),
    ArrowUp: move(speedSlider, 1),
    ArrowDown: move(speedSlider, -1),
    "+": move(volumeSlider, 1),
    "=": move(volumeSlider, 1),
    "-": move(volumeSlider, -1),
  };
  return shortcuts[key];
}

function connectKeyboard(game: Game, signal: AbortSignal): void {
  const lanesByCode = new Map<string, number>();
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event) || isInDialog()) {
      return;
    }
    const lane = game.keys.laneOf(event);
    const shortcut = shortcutOf(game, event);
    if (lane >= 0 || shortcut) {
      event.preventDefault();
    }
    if (lane < 0) {
      shortcut?.();
    } else if (!event.repeat) {
      lanesByCode.set(event.code, lane);
      game.press(lane, event.timeStamp);
    }
  };
  const onKeyUp = ({ code, timeStamp }: KeyboardEvent): void => {
    game.release(lanesByCode.get(code) ?? -1, timeStamp);
    lanesByCode.delete(code);
  };
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", onKeyUp, { signal });
}

function connectPointers(game: Game, field: Field, signal: AbortSignal): void {
  const canvas = element("#field");
  const lanesByPointer = new Map<number, number>();
  const onDown = (event: PointerEvent): void => {
    const lane = field.laneAt(event);
    if (lane >= 0) {
      lanesByPointer.set(event.pointerId, lane);
      game.press(lane, event.timeStamp);
    }
  };
  const onUp = (event: PointerEvent): void => {
    game.release(lanesByPointer.get(event.pointerId) ?? -1, event.timeStamp);
    lanesByPointer.delete(event.pointerId);
  };
  canvas.addEventListener("pointerdown", onDown, { signal });
  addEventListener("pointerup", onUp, { signal });
  addEventListener("pointercancel", onUp, { signal });
}

/** Until the signal aborts. */
export function connectControls(game: Game, field: Field, audio: AudioContext, signal: AbortSignal): void {
  const on = (target: EventTarget, type: string, listener: () => void): void => {
    target.addEventListener(type, listener, { signal });
  };
  const applySettings = (): void => {
    setText(element("#speed-value"), `×${speedSlider.valueAsNumber.toFixed(2)}`);
    // Squared, since the ear hears small gains as far apart.
    game.mixer.setVolume("all", (volumeSlider.valueAsNumber / 100) ** 2);
    game.setAutoplay(autoplayBox.checked);
    showShortcuts(game);
  };
  for (const setting of [speedSlider, volumeSlider, autoplayBox]) {
    on(setting, "input", applySettings);
  }
  applySettings();
  let isTouched = false;
  seekSlider.addEventListener("pointerdown", (event) => (isTouched = event.pointerType === "touch"), { signal });
  on(seekSlider, "input", () => {
    if (isTouched) {
      seekUnlessInEarnest(game, seekSlider.valueAsNumber * 1e6);
    } else {
      game.seek(seekSlider.valueAsNumber * 1e6);
    }
  });
  on(element("#pause"), "click", () => {
    game.setPaused(!game.isPaused);
  });
  on(element("#restart"), "click", () => {
    game.restart();
    screen.focus();
  });
  on(element("#keys"), "click", () => {
    game.setPaused(true);
    chooseKeys(game.keys, layOutLanes(game.chart.info));
  });
  on(keysDialog, "close", () => {
    applySettings();
    screen.focus();
  });
  // After a click on a control, Space and the arrows should still do what the page says.
  on(element("footer"), "pointerup", () =>
    setTimeout(() => {
      screen.focus();
    }),
  );
  const stepAway = (): void => {
    game.setPaused(game.isPaused || !autoplayBox.checked);
    // A key that goes up in another window is never heard of here.
    game.keys.codes.forEach((_, lane) => {
      game.release(lane, performance.now());
    });
  };
  on(window, "blur", stepAway);
  on(document, "visibilitychange", () => {
    if (document.hidden) {
      stepAway();
    }
  });
  // As a phone call does. Going on then takes a tap, without which a browser keeps the sound off.
  on(audio, "statechange", () => {
    if (audio.state !== "running") {
      game.setPaused(true);
    }
  });
  connectKeyboard(game, signal);
  connectPointers(game, field, signal);
}
