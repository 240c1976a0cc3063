/** A song's cover and names, and its charts to choose from. */
import type { ChartSummary, Pack } from "bmspack";
import { element, find, paint, setText, textElement } from "./dom.js";
import { counted, fileSize, minutesAndSeconds, tempo } from "./format.js";

const DIFFICULTIES = ["", "Beginner", "Normal", "Hyper", "Another", "Insane"];

const form = find("#choice", HTMLFormElement);
const rowTemplate = find("#chart-row", HTMLTemplateElement);
export const cover = find("#cover", HTMLCanvasElement);

let shownPack: Pack | undefined;

export function fullTitle({ title, subtitle, name }: ChartSummary): string {
  return `${title} ${subtitle}`.trim() || name;
}

function figuresOf(chart: ChartSummary): string[] {
  const { statistics, minBpm, maxBpm } = chart;
  const figures = [
    `${chart.mode} keys`,
    counted(chart.totalNotes, "note"),
    `${minBpm === maxBpm ? tempo(chart.bpm) : `${tempo(minBpm)}–${tempo(maxBpm)}`} BPM`,
    minutesAndSeconds(chart.lengthUs),
  ];
  if (statistics) {
    figures.push(`peak ${statistics.peakDensity}/s`);
    const kinds = [
      [statistics.longNotes, `${statistics.longNotes} long`],
      [statistics.scratchNotes, `${statistics.scratchNotes} scratch`],
      [statistics.mines, counted(statistics.mines, "mine")],
    ] as const;
    figures.push(...kinds.filter(([count]) => count > 0).map(([, text]) => text));
  }
  return figures;
}

/** All of a song's graphs have one scale, so that they can be compared. */
function drawDensity(graph: SVGSVGElement, density: Uint8Array, songPeak: number): void {
  const steps = Array.from(density, (notes) => `V${songPeak - notes}h1`).join("");
  graph.setAttribute("viewBox", `0 0 ${density.length} ${songPeak}`);
  find("path", SVGPathElement, graph).setAttribute("d", `M0 ${songPeak}${steps}V${songPeak}z`);
}

function chartRow(chart: ChartSummary, songPeak: number): Node {
  const row = document.importNode(rowTemplate.content, true);
  const radio = find("input", HTMLInputElement, row);
  radio.value = chart.name;
  radio.addEventListener("change", () => {
    showNames(chart);
  });
  element(".chart", row).dataset.difficulty = String(chart.difficulty);
  setText(element(".level", row), chart.level || "–");
  setText(element(".difficulty", row), DIFFICULTIES[chart.difficulty] ?? "");
  setText(element(".name", row), fullTitle(chart));
  element(".heading", row).title = chart.name;
  element(".figures", row).append(...figuresOf(chart).map((figure) => textElement("span", figure)));
  if (chart.statistics) {
    drawDensity(find(".density", SVGSVGElement, row), chart.statistics.density, songPeak);
  }
  return row;
}

function showNames(chart: ChartSummary): void {
  setText(element("#genre"), chart.genre);
  setText(element("#title"), chart.title || chart.name);
  setText(element("#artist"), [chart.artist, chart.subartist].filter(Boolean).join(" / "));
  document.title = `${chart.title || chart.name} – bmspack player`;
}

async function showCover(pack: Pack): Promise<void> {
  cover.width = cover.height = 0;
  // A song plays as well without its cover.
  const picture = pack.summary.cover ? await pack.decodeImage(pack.summary.cover).catch(() => null) : null;
  if (picture && pack === shownPack) {
    paint(cover, new ImageData(picture.pixels, picture.width, picture.height));
  }
}

/** The first is chosen, so a chart with nothing to play comes last. */
function easiestFirst(a: ChartSummary, b: ChartSummary): number {
  return Number(a.totalNotes === 0) - Number(b.totalNotes === 0) || a.mode - b.mode || a.totalNotes - b.totalNotes;
}

export function showSong(pack: Pack): void {
  shownPack = pack;
  const { summary } = pack;
  const charts = summary.charts.toSorted(easiestFirst);
  const songPeak = charts.reduce((peak, chart) => Math.max(peak, chart.statistics?.peakDensity ?? 0), 1);
  const contents = [
    counted(summary.soundCount, "sound"),
    counted(summary.imageCount, "image"),
    fileSize(summary.packSize || summary.sourceSize),
  ];
  setText(element("#contents"), contents.join(" · "));
  element("#charts").replaceChildren(...charts.map((chart) => chartRow(chart, songPeak)));
  element("#song").hidden = false;
  find("input", HTMLInputElement, form).click();
  element(":checked", form).focus({ preventScroll: true });
  void showCover(pack);
}

export function showChosenChart(): void {
  const chosen = element(":checked", form);
  chosen.focus({ preventScroll: true });
  chosen.scrollIntoView({ block: "nearest" });
}

export function onChoice(listener: (chartName: string, autoplay: boolean) => void): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    listener(find(":checked", HTMLInputElement, form).value, event.submitter === element("#watch"));
  });
}
