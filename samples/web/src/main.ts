/** Opens a pack from wherever the visitor gives one, and moves between its charts and playing. */
import { Pack, PackError } from "bmspack";
import { element, find, setText } from "./dom.js";
import { reasonOf } from "./format.js";
import { hideMessage, showMessage } from "./message.js";
import { playChart } from "./play-screen.js";
import { focusChosenChart, onChoice, showSong } from "./song-screen.js";

const DEFAULT_PACK = "song.ck";

const songScreen = element("#song-screen");
const fileInput = find("#file", HTMLInputElement);
const openingBar = find("#opening-bar", HTMLProgressElement);

let pack: Pack | undefined;
let opening = new AbortController();
let playing = new AbortController();

function explain(error: unknown, name: string): string {
  if (error instanceof PackError && error.code === "not-a-pack") {
    return `${name} is not a pack. Open a .ck file: the bmspack command makes one from a song's folder or archive.`;
  }
  return `Cannot open ${name}: ${reasonOf(error)}.`;
}

function showDownload(receivedBytes: number, packSize: number | null): void {
  if (packSize) {
    openingBar.value = receivedBytes / packSize;
  }
}

/** The song that is showing stays if the new one cannot be opened. */
async function open(source: File | string, name: string): Promise<void> {
  opening.abort();
  opening = new AbortController();
  const { signal } = opening;
  hideMessage();
  setText(element("#opening-text"), `Opening ${name}…`);
  openingBar.removeAttribute("value");
  element("#opening").hidden = false;
  try {
    const opened = await Pack.open(source, { signal, onDownload: showDownload });
    if (signal.aborted || opened.summary.charts.length === 0) {
      opened.close();
      throw new Error("it holds no song");
    }
    playing.abort();
    pack?.close();
    pack = opened;
    showSong(opened);
  } catch (error) {
    if (signal.aborted) {
      return;
    }
    showMessage(explain(error, name));
  }
  element("#opening").hidden = true;
  element("#no-song").hidden = pack !== undefined;
}

async function play(song: Pack, chartName: string, autoplay: boolean): Promise<void> {
  playing = new AbortController();
  hideMessage();
  songScreen.hidden = true;
  await playChart(song, chartName, autoplay, playing.signal);
  songScreen.hidden = false;
  focusChosenChart();
}

function openFile(file: File | undefined): void {
  if (file) {
    void open(file, file.name);
  }
}

onChoice((chartName, autoplay) => {
  if (pack) {
    void play(pack, chartName, autoplay);
  }
});

element("#open").addEventListener("click", () => {
  fileInput.click();
});
fileInput.addEventListener("change", () => {
  openFile(fileInput.files?.[0]);
  // Else the same file could not be picked again.
  fileInput.value = "";
});

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => {
  document.body.classList.remove("dropping");
});
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  openFile(event.dataTransfer?.files[0]);
});

const named = new URLSearchParams(location.search).get("pack") ?? DEFAULT_PACK;
void open(named, named);
