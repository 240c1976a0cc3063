/** How a run went. */
import { element, find, setText, textElement } from "./dom.js";
import { minutesAndSeconds } from "./format.js";
import type { Game } from "./game.js";
import { CLEAR_GAUGE, GRADES } from "./judge.js";
import { ignoreLateTaps } from "./navigation.js";

/** Each takes one more ninth of the best score, as is the custom. */
const RANKS = ["F", "F", "E", "D", "C", "B", "A", "AA", "AAA", "AAA"];

export const resultDialog = find("#result", HTMLDialogElement);

/** What sets a run apart from one that counts, or "". */
export function kindOfRun({ judge, wasAssisted }: Game): string {
  if (wasAssisted) {
    return "Autoplay";
  }
  return judge.startUs > 0 ? `Practice from ${minutesAndSeconds(judge.startUs)}` : "";
}

function verdictOf({ judge }: Game): string {
  if (judge.accuracy === null) {
    return "No notes to play";
  }
  if (judge.counts.Miss === 0) {
    return "Full combo";
  }
  return judge.gauge >= CLEAR_GAUGE ? "Cleared" : "Not cleared";
}

export function showResult(game: Game): void {
  const { judge } = game;
  const rows: [string, number][] = GRADES.map((grade) => [grade, judge.counts[grade]]);
  rows.push(["Best combo", judge.bestCombo], ["Score", judge.score]);
  const accuracy = game.wasAssisted ? null : judge.accuracy;
  setText(element("#verdict"), kindOfRun(game) || verdictOf(game));
  setText(element("#rank"), accuracy === null ? "" : (RANKS[Math.floor(accuracy * 9)] ?? ""));
  setText(element("#accuracy"), accuracy === null ? "" : `${(accuracy * 100).toFixed(1)}% of the best score`);
  element("#tally").hidden = judge.accuracy === null;
  element("#tally").replaceChildren(
    ...rows.flatMap(([name, count]) => [textElement("dt", name), textElement("dd", count)]),
  );
  resultDialog.returnValue = "";
  ignoreLateTaps();
  resultDialog.showModal();
}
