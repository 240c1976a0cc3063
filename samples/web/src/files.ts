/** Takes the song that a visitor picks, or drops anywhere on the page. */
import type { Folder } from "bmspack";
import { element, find } from "./dom.js";

export interface GivenSong {
  readonly name: string;
  readonly source: File | Folder;
}

const CHART_NAME = /\.(bm[sel]|pms|bmson)$/i;

function onPick(button: string, input: HTMLInputElement, take: (first: File, all: File[]) => void): void {
  element(button).addEventListener("click", () => {
    input.click();
  });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    if (files[0]) {
      take(files[0], files);
    }
    // Else the same could not be picked again.
    input.value = "";
  });
}

export function onSong(listener: (song: GivenSong) => void): void {
  const takeFile = (file: File): void => {
    listener({ name: file.name, source: file });
  };
  onPick("#open", find("#file", HTMLInputElement), takeFile);
  onPick("#open-folder", find("#folder", HTMLInputElement), (first, all) => {
    listener({ name: first.webkitRelativePath.replace(/\/.*/s, "") || first.name, source: all });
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
    const [item, ...others] = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    const [entry, file] = [item?.webkitGetAsEntry(), item?.getAsFile()];
    const chart = [...(event.dataTransfer?.files ?? [])].find(({ name }) => CHART_NAME.test(name));
    if (entry && chart && others.length > 0) {
      // A song's own files, which the browser has put in a folder of their own.
      listener({ name: chart.name, source: entry.filesystem.root });
    } else if (entry?.isDirectory) {
      listener({ name: entry.name, source: entry });
    } else if (file) {
      takeFile(file);
    }
  });
}
