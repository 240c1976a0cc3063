/** Moving between the page's screens, by its own buttons and by the browser's. */

const PLAYING = "playing";
/** Longer than two taps of an impatient finger take. */
const SETTLING_MS = 700;

let onBack: (() => void) | undefined;
/** Whether the page has asked to go back, and the browser has yet to do it. */
let isGoingBack = false;
let settling: ReturnType<typeof setTimeout> | undefined;

/** Call it when a screen appears, so that a tap that was meant for the last one works no control of it. */
export function ignoreLateTaps(): void {
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => {
    document.body.classList.remove("settling");
  }, SETTLING_MS);
}

/** Play has an entry in the history for as long as it lasts. */
function matchHistory(): void {
  if (isGoingBack || (history.state === PLAYING) === (onBack !== undefined)) {
    return;
  }
  if (onBack) {
    history.pushState(PLAYING, "");
  } else {
    isGoingBack = true;
    history.back();
  }
}

/** From now on the browser's Back calls this, and stays on the page. Without a listener it leaves again. */
export function catchBack(listener: (() => void) | undefined): void {
  onBack = listener;
  matchHistory();
}

addEventListener("popstate", () => {
  if (!isGoingBack) {
    onBack?.();
    onBack = undefined;
  }
  isGoingBack = false;
  matchHistory();
});
history.scrollRestoration = "manual";
// The page may have been reloaded during play.
history.replaceState(null, "");
