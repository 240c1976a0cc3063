/** The screen on which a chart is played, from loading to the result. */
import type { Loader, Pack } from "bmspack";
import { Animation } from "./animation.js";
import { autoplayBox, connectControls, seekSlider, speedSlider } from "./controls.js";
import { contextOf, element, find, isInDialog, setText } from "./dom.js";
import { delay } from "./download.js";
import { Field } from "./field.js";
import { minutesAndSeconds, reasonOf, tempo } from "./format.js";
import { Game } from "./game.js";
import { CLEAR_GAUGE } from "./judge.js";
import { keysDialog } from "./keys-dialog.js";
import { LaneKeys } from "./keys.js";
import { layOutLanes } from "./lanes.js";
import { showMessage } from "./message.js";
import { kindOfRun, resultDialog, showResult } from "./result.js";
import { cover, fullTitle } from "./song-screen.js";
import { Videos } from "./videos.js";

const MISS_SHOWN_US = 500_000;
const MOST_NARROW_LANES = 9;

const screen = element("#play-screen");
const fieldCanvas = find("#field", HTMLCanvasElement);
const animationCanvas = find("#animation", HTMLCanvasElement);
const loadingBar = find("#loading", HTMLProgressElement);
const loadedBar = find("#loaded", HTMLProgressElement);
const gaugeBar = find("#gauge", HTMLProgressElement);

let sharedAudio: AudioContext | undefined;

/** Says why the notes stand still, or with "" nothing. */
function showWaiting(text: string, loadingShare: number | null, canRetry = false): void {
  element("#waiting").hidden = text === "";
  setText(element("#waiting-text"), text);
  loadingBar.hidden = loadingShare === null;
  loadingBar.value = loadingShare ?? 0;
  element("#retry").hidden = !canRetry;
}

function showState(game: Game, timeUs: number): void {
  const { judge, chart, loadingShare } = game;
  if (game.stoppage) {
    showWaiting(`Loading has stopped: ${reasonOf(game.stoppage)}.`, null, true);
  } else if (loadingShare !== null) {
    showWaiting(`Loading… ${delay}`.trim(), loadingShare);
  } else {
    showWaiting(game.isPaused ? "Paused" : "", null);
  }
  setText(element("#run"), kindOfRun(game));
  setText(element("#pause"), game.isPaused ? "Resume" : "Pause");
  setText(element("#score"), judge.score);
  setText(element("#combo"), judge.combo);
  setText(element("#bpm"), tempo(chart.bpmAt(timeUs)));
  gaugeBar.value = judge.gauge;
  gaugeBar.classList.toggle("clearing", judge.gauge >= CLEAR_GAUGE);
  loadedBar.value = game.loader.progress;
  const shownUs = Math.min(timeUs, chart.info.lengthUs);
  setText(element("#time"), `${minutesAndSeconds(shownUs)} / ${minutesAndSeconds(chart.info.lengthUs)}`);
  seekSlider.valueAsNumber = Math.floor(shownUs / 1e6);
  seekSlider.ariaValueText = minutesAndSeconds(shownUs);
}

/** What the song has to play without. That may come to light at any time. */
function lossesOf({ failure, imagesLeftOut }: Loader): string[] {
  return [
    ...(failure ? [`The song plays without the files that cannot be read, such as ${reasonOf(failure)}.`] : []),
    ...(imagesLeftOut > 0 ? ["The song plays without some images, which are too large to hold in memory."] : []),
  ];
}

/** Draws each frame until `leaving` aborts. */
function run(pack: Pack, game: Game, audio: AudioContext, mainBpm: number, leaving: AbortController): void {
  const { chart, loader } = game;
  const { signal } = leaving;
  const field = new Field(fieldCanvas, chart, layOutLanes(chart.info), game.keys, mainBpm);
  const videos = new Videos(pack, loader);
  const animation = new Animation(animationCanvas, chart, loader, videos, cover);
  const toldLosses = new Set<string>();
  let isOver = false;

  const drawFrame = (): void => {
    if (signal.aborted) {
      videos.close();
      return;
    }
    const timeUs = game.advance();
    const { latest } = game.judge;
    field.draw(game.judge, timeUs, speedSlider.valueAsNumber);
    const hasMissed = latest?.grade === "Miss" && timeUs < latest.timeUs + MISS_SHOWN_US;
    animation.draw(timeUs, game.isRunning, hasMissed ? latest.timeUs : null);
    showState(game, timeUs);
    setText(element("#video-note"), videos.trouble);
    const losses = lossesOf(loader);
    if (losses.some((loss) => !toldLosses.has(loss))) {
      losses.forEach((loss) => toldLosses.add(loss));
      showMessage(losses.join(" "));
    }
    if (!isOver && timeUs >= chart.info.endUs) {
      isOver = true;
      game.judge.finish();
      showResult(game);
    }
    requestAnimationFrame(drawFrame);
  };
  const afterResult = (): void => {
    if (resultDialog.returnValue !== "again") {
      leaving.abort();
      return;
    }
    isOver = false;
    game.restart();
    screen.focus();
  };
  const retry = (): void => {
    if (pack.hasChanged) {
      leaving.abort();
    } else {
      game.retry();
      screen.focus();
    }
  };

  element("#retry").addEventListener("click", retry, { signal });
  resultDialog.addEventListener("close", afterResult, { signal });
  seekSlider.max = String(Math.floor(chart.info.lengthUs / 1e6));
  connectControls(game, field, audio, signal);
  screen.classList.remove("starting");
  drawFrame();
}

function enter(title: string, autoplay: boolean, leaving: AbortController): void {
  const { signal } = leaving;
  setText(element("#now-playing"), title);
  autoplayBox.checked = autoplay;
  for (const canvas of [fieldCanvas, animationCanvas]) {
    contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height);
  }
  for (const note of ["#run", "#tip", "#video-note"]) {
    setText(element(note), "");
  }
  showWaiting("Loading…", 0);
  screen.classList.add("starting");
  screen.hidden = false;
  screen.focus();
  element("#back").addEventListener(
    "click",
    () => {
      leaving.abort();
    },
    { signal },
  );
}

/**
 * Resolves when the visitor leaves or `interruption` aborts, or with the error if the chart cannot start. Call it on a
 * click or a key, or there may be no sound.
 */
export async function playChart(
  pack: Pack,
  name: string,
  autoplay: boolean,
  interruption: AbortSignal,
): Promise<unknown> {
  const leaving = new AbortController();
  const left = new Promise((resolve) => {
    leaving.signal.addEventListener("abort", resolve);
  });
  interruption.addEventListener("abort", () => {
    leaving.abort();
  });
  const summary = pack.summary.charts.find((chart) => chart.name === name);
  enter(summary ? fullTitle(summary) : name, autoplay, leaving);

  let game: Game | undefined;
  const onKeyDown = ({ key, repeat }: KeyboardEvent): void => {
    if (key !== "Escape" || repeat || isInDialog()) {
      return;
    }
    // With a score to lose, it takes a second press.
    if (game?.isInEarnest && game.judge.accuracy !== null) {
      game.setPaused(true);
    } else {
      leaving.abort();
    }
  };
  addEventListener("keydown", onKeyDown, { signal: leaving.signal });

  const start = async (): Promise<void> => {
    const audio = (sharedAudio ??= new AudioContext({ latencyHint: "interactive" }));
    audio.resume().catch(() => undefined);
    const chart = await pack.loadChart(name);
    void left.then(() => {
      chart.close();
    });
    element(".stage").classList.toggle("wide", chart.info.lanes.length > MOST_NARROW_LANES);
    game = await Game.start(audio, chart, new LaneKeys(chart.info));
    leaving.signal.throwIfAborted();
    run(pack, game, audio, summary?.statistics?.mainBpm ?? chart.info.bpm, leaving);
  };
  let failure: unknown;
  start().catch((error: unknown) => {
    failure = leaving.signal.aborted ? undefined : error;
    leaving.abort();
  });

  await left;
  resultDialog.close();
  keysDialog.close();
  screen.hidden = true;
  return failure;
}
