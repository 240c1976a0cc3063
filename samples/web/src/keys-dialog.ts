/** Lets the visitor choose the key of each lane. */
import { element, find, setText } from "./dom.js";
import type { LaneKeys } from "./keys.js";
import type { LaneLook } from "./lanes.js";

/** These work the dialog and the browser. */
const RESERVED = /^(|Escape|Tab|Enter|NumpadEnter|F\d+|(Control|Alt|Meta).*)$/;

export const keysDialog = find("#keys-dialog", HTMLDialogElement);

export function chooseKeys(keys: LaneKeys, looks: readonly LaneLook[]): void {
  const fromTheLeft = [...looks.entries()].sort(([, a], [, b]) => a.left - b.left);
  const buttons = fromTheLeft.map(([lane, { color }], place) => {
    const button = document.createElement("button");
    button.type = "button";
    button.style.setProperty("--tone", color);
    // Safari gives a button no focus when it is clicked.
    button.onclick = () => {
      button.focus();
    };
    button.onkeydown = (event) => {
      if (RESERVED.test(event.code) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      event.preventDefault();
      keys.assign(lane, event.code);
      showLabels();
      (buttons[place + 1] ?? element("#keys-done")).focus();
    };
    return button;
  });
  const showLabels = (): void => {
    buttons.forEach((button, place) => {
      const label = keys.labelOf(fromTheLeft[place]?.[0] ?? -1) || "Auto";
      setText(button, label);
      button.ariaLabel = `Lane ${place + 1}: ${label}`;
    });
  };
  element("#keys-reset").onclick = () => {
    keys.reset();
    showLabels();
  };
  showLabels();
  element("#lane-keys").replaceChildren(...buttons);
  keysDialog.showModal();
}
