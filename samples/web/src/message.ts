/** The one place where the page says what went wrong. */
import { element, setText } from "./dom.js";

const box = element("#message");

export function showMessage(text: string): void {
  box.hidden = false;
  setText(element("#message-text"), text);
}

export function hideMessage(): void {
  box.hidden = true;
}

element("#dismiss").addEventListener("click", hideMessage);
