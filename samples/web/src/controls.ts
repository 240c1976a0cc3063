/** Connects the keyboard, the touch screen and the play screen's controls to a game. */
import { element, find, setText } from "./dom.js";
import type { Field } from "./field.js";
import type { Game } from "./game.js";

const SEEK_STEP_US = 5_000_000;

export const seekSlider = find("#seek", HTMLInputElement);
export const speedSlider = find("#speed", HTMLInputElement);
export const autoplayBox = find("#autoplay", HTMLInputElement);
const volumeSlider = find("#volume", HTMLInputElement);
const screen = element("#play-screen");

function step(slider: HTMLInputElement, steps: number): void {
  slider.stepUp(steps);
  slider.dispatchEvent(new Event("input"));
}

/** A control that has the focus keeps the keys that work it. */
function isForControl({ target, code }: KeyboardEvent): boolean {
  const isSlider = target instanceof HTMLInputElement && target.type === "range";
  const isControl = target instanceof HTMLInputElement || target instanceof HTMLButtonElement;
  return isSlider ? code.startsWith("Arrow") : isControl && code === "Space";
}

function connectKeyboard(game: Game, signal: AbortSignal): void {
  const laneOf = ({ code }: KeyboardEvent): number => game.lanes.findIndex(({ key }) => key === code);
  const shortcuts: Partial<Record<string, () => void>> = {
    Space: () => {
      game.setPaused(!game.isPaused);
    },
    ArrowLeft: () => {
      game.seek(game.mixer.timeUs - SEEK_STEP_US);
    },
    ArrowRight: () => {
      game.seek(Math.max(game.mixer.timeUs, 0) + SEEK_STEP_US);
    },
    ArrowUp: () => {
      step(speedSlider, 1);
    },
    ArrowDown: () => {
      step(speedSlider, -1);
    },
    Equal: () => {
      step(volumeSlider, 1);
    },
    Minus: () => {
      step(volumeSlider, -1);
    },
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      isForControl(event) ||
      document.querySelector("dialog[open]")
    ) {
      return;
    }
    const lane = laneOf(event);
    const shortcut = shortcuts[event.code];
    if (lane >= 0 || shortcut) {
      event.preventDefault();
    }
    if (lane >= 0 && !event.repeat) {
      game.press(lane, event.timeStamp);
    } else if (!event.repeat || event.code !== "Space") {
      shortcut?.();
    }
  };
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener(
    "keyup",
    (event) => {
      game.release(laneOf(event), event.timeStamp);
    },
    { signal },
  );
  // A key that goes up in another window is never heard of here.
  const releaseAll = ({ timeStamp }: Event): void => {
    game.lanes.forEach((_, lane) => {
      game.release(lane, timeStamp);
    });
  };
  addEventListener("blur", releaseAll, { signal });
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
export function connectControls(game: Game, field: Field, signal: AbortSignal): void {
  const on = (target: EventTarget, type: string, listener: () => void): void => {
    target.addEventListener(type, listener, { signal });
  };
  const applySettings = (): void => {
    setText(element("#speed-value"), `×${speedSlider.valueAsNumber.toFixed(2)}`);
    // Squared, since the ear hears small gains as far apart.
    game.mixer.setVolume("all", (volumeSlider.valueAsNumber / 100) ** 2);
    game.setAutoplay(autoplayBox.checked);
  };
  for (const setting of [speedSlider, volumeSlider, autoplayBox]) {
    on(setting, "input", applySettings);
  }
  applySettings();
  on(seekSlider, "input", () => {
    game.seek(seekSlider.valueAsNumber * 1e6);
  });
  on(element("#pause"), "click", () => {
    game.setPaused(!game.isPaused);
  });
  on(element("#retry"), "click", () => {
    game.retry();
    screen.focus();
  });
  // After a click on a control, Space and the arrows should still do what the page says.
  on(element("footer"), "pointerup", () =>
    setTimeout(() => {
      screen.focus();
    }),
  );
  on(document, "visibilitychange", () => {
    if (document.hidden && !autoplayBox.checked) {
      game.setPaused(true);
    }
  });
  connectKeyboard(game, signal);
  connectPointers(game, field, signal);
}
