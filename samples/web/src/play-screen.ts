/** The screen on which a chart is played, from loading to the result. */
import type { Pack } from "bmspack";
import { Animation } from "./animation.js";
import { autoplayBox, connectControls, seekSlider, speedSlider } from "./controls.js";
import { contextOf, element, find, setText } from "./dom.js";
import { Field } from "./field.js";
import { minutesAndSeconds, reasonOf, tempo } from "./format.js";
import { Game } from "./game.js";
import { CLEAR_GAUGE } from "./judge.js";
import { showMessage } from "./message.js";
import { resultDialog, showResult } from "./result.js";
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

let audio: AudioContext | undefined;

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
    showWaiting("Loading…", loadingShare);
  } else {
    showWaiting(game.isPaused ? "Paused" : "", null);
  }
  setText(element("#pause"), game.isPaused ? "Resume" : "Pause");
  setText(element("#score"), judge.score);
  setText(element("#combo"), judge.combo);
  setText(element("#bpm"), tempo(chart.bpmAt(timeUs)));
  gaugeBar.value = judge.gauge;
  gaugeBar.classList.toggle("clearing", judge.gauge >= CLEAR_GAUGE);
  loadedBar.value = game.loader.progress;
  const shownUs = Math.min(timeUs, chart.info.endUs);
  setText(element("#time"), `${minutesAndSeconds(shownUs)} / ${minutesAndSeconds(chart.info.endUs)}`);
  seekSlider.valueAsNumber = Math.floor(shownUs / 1e6);
  seekSlider.ariaValueText = minutesAndSeconds(shownUs);
}

/** Draws each frame until `leaving` aborts. */
function run(pack: Pack, game: Game, mainBpm: number, leaving: AbortController): void {
  const { chart, loader } = game;
  const { signal } = leaving;
  const field = new Field(fieldCanvas, chart, game.lanes, mainBpm);
  const videos = new Videos(pack, loader);
  const animation = new Animation(animationCanvas, chart, loader, videos, cover);
  let isOver = false;

  const drawFrame = (): void => {
    if (signal.aborted) {
      videos.close();
      return;
    }
    const timeUs = game.advance();
    const { latest } = game.judge;
    field.draw(game.judge, timeUs, speedSlider.valueAsNumber);
    animation.draw(timeUs, game.isRunning, latest?.grade === "Miss" && timeUs < latest.timeUs + MISS_SHOWN_US);
    showState(game, timeUs);
    if (!isOver && timeUs >= chart.info.endUs) {
      isOver = true;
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
    game.seek(0);
    game.setPaused(false);
    screen.focus();
  };

  resultDialog.addEventListener("close", afterResult, { signal });
  seekSlider.max = String(Math.floor(chart.info.endUs / 1e6));
  connectControls(game, field, signal);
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
  showWaiting("Loading…", 0);
  screen.classList.add("starting");
  screen.hidden = false;
  screen.focus();
  const onKeyDown = ({ code }: KeyboardEvent): void => {
    if (code === "Escape") {
      leaving.abort();
    }
  };
  addEventListener("keydown", onKeyDown, { signal });
  element("#back").addEventListener(
    "click",
    () => {
      leaving.abort();
    },
    { signal },
  );
}

/** Resolves when the visitor leaves, or `interruption` aborts. Call it on a click or a key, or there may be no sound. */
export async function playChart(pack: Pack, name: string, autoplay: boolean, interruption: AbortSignal): Promise<void> {
  const leaving = new AbortController();
  const left = new Promise((resolve) => {
    leaving.signal.addEventListener("abort", resolve);
  });
  interruption.addEventListener("abort", () => {
    leaving.abort();
  });
  const summary = pack.summary.charts.find((chart) => chart.name === name);
  enter(summary ? fullTitle(summary) : name, autoplay, leaving);

  const start = async (): Promise<void> => {
    audio ??= new AudioContext({ latencyHint: "interactive" });
    void audio.resume();
    const chart = await pack.loadChart(name);
    void left.then(() => {
      chart.close();
    });
    element(".stage").classList.toggle("wide", chart.info.lanes.length > MOST_NARROW_LANES);
    const game = await Game.start(audio, chart);
    leaving.signal.throwIfAborted();
    game.onDamage = (error) => {
      showMessage(`The song plays without a part of it: ${reasonOf(error)}.`);
    };
    run(pack, game, summary?.statistics?.mainBpm ?? chart.info.bpm, leaving);
  };
  start().catch((error: unknown) => {
    if (!leaving.signal.aborted) {
      showMessage(`Cannot play this chart: ${reasonOf(error)}.`);
      leaving.abort();
    }
  });

  await left;
  resultDialog.close();
  screen.hidden = true;
}
