// Still copies of cells, and the styles that they need in another window.

import { hidesCode, isCode, sourceOf } from "./outline.js";
import { make } from "./page.js";

/** @import {Cell, Slide} from "./outline.js" */

/** @type {WeakMap<Document, Map<CSSStyleSheet, {copy: HTMLElement, size: number}>>} */
const copiedSheets = new WeakMap();

/**
 * Call again after copying a formula: MathJax adds rules as it meets new symbols.
 * @param {Document} other
 */
export function copyStyles(other) {
  const copied = (other.head.querySelector("style") && copiedSheets.get(other)) || new Map();
  copiedSheets.set(other, copied);
  other.body.dataset.jpThemeLight = document.body.dataset.jpThemeLight;
  for (const sheet of document.styleSheets) {
    const rules = sheet.href ? [] : [...sheet.cssRules];
    const before = copied.get(sheet);
    if (before?.size === rules.length) continue;
    const copy = sheet.href
      ? make("link", { rel: "stylesheet", href: sheet.href })
      : make("style", {}, rules.map((rule) => rule.cssText).join("\n"));
    if (before) before.copy.replaceWith(copy);
    else other.head.append(copy);
    copied.set(sheet, { copy, size: rules.length });
  }
}

/**
 * It is empty until JupyterLab has typeset the cell.
 * @param {Cell} cell
 */
export function copyText(cell) {
  const text = cell.node.querySelector(".jp-RenderedMarkdown")?.cloneNode(true) ?? "";
  const copy = make("div", { className: "jp-MarkdownCell" }, text);
  // A link would lead the presenter's window away.
  for (const link of copy.querySelectorAll("a")) link.removeAttribute("href");
  return copy;
}

/** @param {Slide} slide */
export function previewOf(slide) {
  const copies = slide.cells.flatMap((cell) => (isCode(cell) ? copyCode(cell) : copyText(cell)));
  return make("div", { className: "mlmap-slides" }, ...copies);
}

/**
 * @param {Cell} cell
 * @returns {Node[]}
 */
function copyCode(cell) {
  const outputs = (cell.outputArea?.widgets ?? []).map((/** @type {any} */ output, index = 0) => {
    // An explorer that has not been on screen has drawn nothing, but its output has a picture.
    const png = cell.model.outputs.get(index)?.data["image/png"];
    if (png) return make("img", { src: `data:image/png;base64,${png}`, alt: "" });
    return output.node.cloneNode(true);
  });
  return hidesCode(cell) ? outputs : [make("pre", {}, sourceOf(cell)), ...outputs];
}
