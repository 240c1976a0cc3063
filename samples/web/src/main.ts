/** Opens a song from wherever the visitor gives one, and moves between its charts and playing. */
import { type Finding, Pack, PackError } from "bmspack";
import { element } from "./dom.js";
import { namedPack, openNamedPack, showOpening } from "./download.js";
import { type GivenSong, onSong } from "./files.js";
import { counted, reasonOf } from "./format.js";
import { hideMessage, showMessage } from "./message.js";
import { catchBack, ignoreLateTaps } from "./navigation.js";
import { playChart } from "./play-screen.js";
import { onChoice, showChosenChart, showSong } from "./song-screen.js";

const songScreen = element("#song-screen");

let pack: Pack | undefined;
let opening = new AbortController();
let playing = new AbortController();

function explain(error: unknown, name: string): string {
  if (error instanceof PackError && error.code === "not-a-pack" && !error.reason.includes("web page")) {
    return `${name} is not a pack. Open a .ck file, or a song's zip or folder from this device.`;
  }
  return `Cannot open ${name}: ${reasonOf(error)}.`;
}

/** Other findings are for the song's author. */
function showUndecodable(findings: readonly Finding[]): void {
  const [first, ...others] = findings.filter(({ kind }) => kind === "undecodable");
  if (first) {
    const more = others.length > 0 ? ` ${counted(others.length, "other file")} cannot be read either.` : "";
    showMessage(`${first.file}: ${first.message}.${more}`);
  }
}

/** Opens what is given, or else the pack of the page's address. The song that is showing stays if that fails. */
async function open(given?: GivenSong): Promise<void> {
  const name = given?.name ?? namedPack;
  opening.abort();
  opening = new AbortController();
  const { signal } = opening;
  hideMessage();
  showOpening(name);
  try {
    const findings: Finding[] = [];
    const onFinding = (finding: Finding): number => findings.push(finding);
    const opened = await (given ? Pack.open(given.source, { signal, onFinding }) : openNamedPack(signal));
    if (signal.aborted || opened.summary.charts.length === 0) {
      opened.close();
      throw new Error("it holds no song");
    }
    playing.abort();
    pack?.close();
    pack = opened;
    showSong(opened);
    showUndecodable(findings);
  } catch (error) {
    if (signal.aborted) {
      return;
    }
    const mayPass = !given || (error instanceof PackError && error.code === "io");
    showMessage(explain(error, name), mayPass ? () => void open(given) : undefined);
  }
  showOpening(null);
}

async function play(song: Pack, chartName: string, autoplay: boolean): Promise<void> {
  const scrolled = scrollY;
  playing = new AbortController();
  catchBack(() => {
    playing.abort();
  });
  hideMessage();
  ignoreLateTaps();
  songScreen.hidden = true;
  const failure = await playChart(song, chartName, autoplay, playing.signal);
  catchBack(undefined);
  ignoreLateTaps();
  songScreen.hidden = false;
  scrollTo(0, scrolled);
  showChosenChart();
  if (song.hasChanged) {
    await open();
  } else if (failure) {
    const mayPass = failure instanceof PackError && failure.code === "io";
    showMessage(
      `Cannot play this chart: ${reasonOf(failure)}.`,
      mayPass ? () => void play(song, chartName, autoplay) : undefined,
    );
  }
}

onChoice((chartName, autoplay) => {
  if (pack) {
    void play(pack, chartName, autoplay);
  }
});
onSong((song) => void open(song));

if (namedPack) {
  void open();
} else {
  showMessage(
    "The link names no pack: nothing follows its ?pack=. Ask for the whole link, or open a song of your own.",
  );
}
