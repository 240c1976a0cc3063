/** Takes the file that a visitor picks, or drops anywhere on the page. */
import { element, find } from "./dom.js";

const fileInput = find("#file", HTMLInputElement);

export function onFile(listener: (file: File) => void): void {
  const take = (file: File | undefined): void => {
    if (file) {
      listener(file);
    }
  };
  element("#open").addEventListener("click", () => {
    fileInput.click();
  });
  fileInput.addEventListener("change", () => {
    take(fileInput.files?.[0]);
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
    take(event.dataTransfer?.files[0]);
  });
}
