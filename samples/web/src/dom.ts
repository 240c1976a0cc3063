/** The page's elements. Whatever a song says goes into them as text, never as markup. */

export function find<Type extends Element>(
  selector: string,
  type: new () => Type,
  within: ParentNode = document,
): Type {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`index.html lacks ${selector}`);
  }
  return element;
}

export function element(selector: string, within?: ParentNode): HTMLElement {
  return find(selector, HTMLElement, within);
}

/** A dialog that is open has the keyboard to itself. */
export function isInDialog(): boolean {
  return document.querySelector("dialog[open]") !== null;
}

/** Cheap enough for each frame, since it leaves equal text alone. */
export function setText(target: Element, text: string | number): void {
  if (target.textContent !== String(text)) {
    target.textContent = String(text);
  }
}

export function textElement(tag: string, text: string | number): HTMLElement {
  const created = document.createElement(tag);
  setText(created, text);
  return created;
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) {
    throw new Error("the browser cannot draw on a canvas");
  }
  return context;
}

export function paint(canvas: HTMLCanvasElement, image: ImageData): void {
  canvas.width = image.width;
  canvas.height = image.height;
  contextOf(canvas).putImageData(image, 0, 0);
}
