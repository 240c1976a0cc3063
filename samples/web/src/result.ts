/** How a run went. */
import { element, find, setText, textElement } from "./dom.js";
import { minutesAndSeconds } from "./format.js";
import type { Game } from "./game.js";
import { CLEAR_GAUGE, GRADES } from "./judge.js";

/** Each takes one more ninth of the best score, as is the custom. */
const RANKS = ["F", "F", "E", "D", "C", "B", "A", "AA", "AAA", "AAA"];

export const resultDialog = find("#result", HTMLDialogElement);

function verdictOf({ judge, wasAssisted }: Game): string {
  if (wasAssisted) {
    return "Autoplay";
  }
  if (judge.startUs > 0) {
    return `Practice from ${minutesAndSeconds(judge.startUs)}`;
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
  setText(element("#verdict"), verdictOf(game));
  setText(element("#rank"), RANKS[Math.floor(judge.accuracy * 9)] ?? "");
  setText(element("#accuracy"), `${(judge.accuracy * 100).toFixed(1)}% of the best score`);
  element("#tally").replaceChildren(
    ...rows.flatMap(([name, count]) => [textElement("dt", name), textElement("dd", count)]),
  );
  resultDialog.returnValue = "";
  resultDialog.showModal();
}
