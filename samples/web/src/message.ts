/** The one place where the page says what went wrong. It takes room of its own, and so covers nothing. */
import { element, isInDialog, setText } from "./dom.js";

const box = element("#message");
const retryButton = element("#message-retry");

export function showMessage(text: string, retry?: () => void): void {
  box.hidden = false;
  setText(element("#message-text"), text);
  retryButton.hidden = !retry;
  retryButton.onclick = retry ?? null;
  box.scrollIntoView({ block: "nearest" });
}

export function hideMessage(): void {
  box.hidden = true;
}

element("#dismiss").addEventListener("click", hideMessage);
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Escape" && !box.hidden && !isInDialog()) {
      hideMessage();
      event.stopImmediatePropagation();
    }
  },
  { capture: true },
);
