/** The pack that the page's address names, and how its download goes. */
import { Pack, PackError } from "bmspack";
import { element, find, setText } from "./dom.js";

const DEFAULT_PACK = "song.ck";

const openingBar = find("#opening-bar", HTMLProgressElement);

/** A sentence on why the download is held up, or "". */
export let delay = "";

/** A link may be typed or encoded, so "A+B.ck" may mean a plus or a space, and "%23" a "#" in a file's name. */
const spellings = [
  new URLSearchParams(location.search.replaceAll("+", "%2B")).get("pack"),
  new URLSearchParams(location.search).get("pack"),
  /[?&]pack=([^&]*)/.exec(location.search)?.[1],
].filter((spelling) => typeof spelling === "string");

export const namedPack = spellings[0]?.trim() ?? DEFAULT_PACK;

function showDelay(sentence: string): void {
  delay = sentence;
  setText(element("#opening-delay"), sentence);
}

function isAbsent(error: unknown): boolean {
  return error instanceof PackError && (error.code === "not-a-pack" || /answered 40[034]/.test(error.reason));
}

function openUrl(url: string, signal: AbortSignal): Promise<Pack> {
  return Pack.open(url, {
    signal,
    onDownload(receivedBytes, packSize) {
      showDelay("");
      if (packSize) {
        openingBar.value = receivedBytes / packSize;
      }
    },
    onDelay(reason) {
      showDelay(`Still trying: ${reason}.`);
    },
  });
}

export async function openNamedPack(signal: AbortSignal): Promise<Pack> {
  const failures = [];
  for (const url of new Set([namedPack, ...spellings])) {
    try {
      return await openUrl(url, signal);
    } catch (error) {
      if (!isAbsent(error)) {
        throw error;
      }
      failures.push(error);
    }
  }
  throw failures[0];
}

/** Shows that this is being opened, or with null that nothing is. */
export function showOpening(name: string | null): void {
  showDelay("");
  setText(element("#opening-text"), `Opening ${name ?? ""}…`);
  openingBar.removeAttribute("value");
  element("#opening").hidden = name === null;
}
