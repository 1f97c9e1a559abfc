// Puts one step's cells on the screen. slides.css does the rest.

import { fitSlide } from "./fit.js";
import { hidesCode, isText, sourceOf } from "./outline.js";

/** @import {Cell, Slide, Step} from "./outline.js" */

export class SlideScreen {
  /** @type {Slide | undefined} */
  #slide;
  #stopFitting = () => {};

  /** @param {any} panel */
  constructor(panel) {
    this.panel = panel;
    this.notebook = panel.content;
    document.body.classList.add("mlmap-presenting");
    panel.addClass("mlmap-slides");
    panel.node.tabIndex = -1;
  }

  /** Call whenever cells have come or gone. */
  prepare() {
    for (const cell of this.notebook.widgets) {
      cell.toggleClass("mlmap-no-code", hidesCode(cell));
      if (isText(cell)) cell.rendered = true;
      // jupyterlab-slideshow focuses the active cell at every autosave and change of cell, which
      // would take the keys away from the show, or from a slider or a dialog in use.
      cell.node.focus = () => {
        const inUse =
          document.activeElement === this.panel.node ||
          document.activeElement?.closest(".jp-OutputArea, .cm-editor, dialog");
        if (!inUse) HTMLElement.prototype.focus.call(cell.node, { preventScroll: true });
      };
    }
  }

  /** @param {Step | undefined} step */
  display(step) {
    const slide = step?.slide;
    const soFar = slide?.steps.slice(0, slide.steps.indexOf(/** @type {Step} */ (step)) + 1) ?? [];
    const onSlide = new Set([slide?.explorer, ...(slide?.cells ?? [])]);
    const shown = new Set([slide?.explorer, ...soFar.flatMap(({ cells }) => cells)]);
    for (const cell of this.notebook.widgets) {
      if (cell.hasClass("mlmap-shown") && !shown.has(cell)) pauseAnimations(cell.node);
      cell.toggleClass("mlmap-on-slide", onSlide.has(cell));
      cell.toggleClass("mlmap-shown", shown.has(cell));
      cell.toggleClass("mlmap-kept", cell === slide?.explorer);
    }
    if (slide === this.#slide) return;
    this.#slide = slide;
    this.#stopFitting();
    if (!slide) return;
    this.panel.toggleClass("mlmap-title-slide", slide.cells.some(isTitle));
    this.panel.toggleClass("mlmap-with-explorer", Boolean(slide.explorer));
    this.notebook.outerNode.scrollTop = 0;
    const nodes = [...onSlide].filter(Boolean).map((cell) => cell.node);
    this.#stopFitting = fitSlide(this.notebook.outerNode, nodes);
  }

  clear() {
    this.#stopFitting();
    document.body.classList.remove("mlmap-presenting");
    if (this.panel.isDisposed) return;
    this.panel.node.removeAttribute("tabindex");
    this.panel.node.classList.remove("mlmap-slides", "mlmap-title-slide", "mlmap-with-explorer");
    for (const { node } of this.notebook.widgets) {
      pauseAnimations(node);
      node.classList.remove("mlmap-on-slide", "mlmap-shown", "mlmap-kept", "mlmap-no-code");
      delete node.focus;
    }
    // Wait for the notebook to be laid out again, then open it where the show stopped.
    const top = Math.max(0, this.notebook.widgets.indexOf(this.#slide?.cells[0]));
    requestAnimationFrame(() => {
      if (!this.notebook.isDisposed) this.notebook.scrollToItem(top, "start");
    });
  }
}

/** @param {Cell} cell */
const isTitle = (cell) => isText(cell) && /^# /m.test(sourceOf(cell));

/** @param {HTMLElement} node */
function pauseAnimations(node) {
  for (const button of node.querySelectorAll(".mlmap-player button")) {
    const name = button.ariaLabel ?? button.textContent;
    if (name?.trim() === "Pause") /** @type {HTMLElement} */ (button).click();
  }
}
