// Where a show stands, and the ways to move it. It sends "change" to whatever displays that.

import { Editing } from "./editing.js";
import { makeFooter } from "./footer.js";
import { listenToKeys } from "./keys.js";
import { recall, remember } from "./memory.js";
import { isText, LEAVE_OUT, readParts, sourceOf } from "./outline.js";
import { Overview } from "./overview.js";
import { connect } from "./page.js";
import { readPlan } from "./plan.js";
import { Presenter } from "./presenter.js";
import { Recovery } from "./recovery.js";
import { SlideScreen } from "./screen.js";
import { setTag } from "./tags.js";

/** @import {Cell, Part, Slide, Step} from "./outline.js" */

export class Show extends EventTarget {
  /** @type {Part[]} */
  parts = [];
  /** @type {Slide[]} Without those that are left out. */
  slides = [];
  /** @type {Step[]} */
  steps = [];
  position = 0;
  blank = false;
  /** The digits of a slide's number, until Enter. */
  typed = "";
  /** @type {Cell} The first cell of the step that the last jump left. */
  origin = null;
  #justJumped = false;
  #listeners = new AbortController();

  /**
   * @param {any} panel
   * @param {import("./plugin.js").Jupyter} jupyter
   */
  constructor(panel, jupyter) {
    super();
    const { signal } = this.#listeners;
    this.signal = signal;
    this.panel = panel;
    this.commands = jupyter.commands;
    this.notebook = panel.content;
    /** @type {number | undefined} When the clock started. */
    this.startedAt = undefined;
    this.screen = new SlideScreen(panel);
    this.editing = new Editing(this);
    this.recovery = new Recovery(panel, jupyter, signal, () => this.announce());
    this.presenter = new Presenter(this);

    const overview = new Overview(this);
    this.controls = [makeFooter(this, overview), overview.node];
    panel.node.append(...this.controls);
    listenToKeys(this, overview, panel.node, signal);
    connect(this.notebook.activeCellChanged, signal, () => this.#followActiveCell());
    connect(panel.model.cells.changed, signal, () => this.readAgain());
    this.#begin(recall());
  }

  /** @param {ReturnType<typeof recall>} memory */
  #begin({ path, presenting, cell = 0, startedAt, presenterOpen }) {
    const { widgets, activeCell } = this.notebook;
    const sameTalk = path === this.panel.context.path;
    const reloaded = sameTalk && presenting;
    // Run All leaves the cursor in the last cell, and no talk starts there.
    const selected = activeCell === widgets.at(-1) ? widgets[0] : activeCell;
    this.#readCells(reloaded ? widgets[cell] : selected);
    this.setClock(reloaded || (sameTalk && this.position > 0) ? startedAt : undefined);
    remember({ path: this.panel.context.path, presenting: true });
    this.selectCell();
    if (reloaded && presenterOpen) this.presenter.open();
  }

  /** @returns {Step | undefined} */
  get step() {
    return this.steps[this.position];
  }

  /** After a text has been edited, its heading or the plan may be another. */
  readAgain() {
    this.#readCells(this.step?.cells[0]);
  }

  /** @param {Cell} place The cell to stay at. */
  #readCells(place) {
    /** @type {Cell[]} */
    const cells = this.notebook.widgets;
    this.parts = readParts(cells);
    readPlan(this.parts, cells.filter(isText).map(sourceOf));
    this.slides = this.parts.flatMap((part) => (part.leftOut ? [] : part.slides));
    this.steps = this.slides.flatMap((slide) => slide.steps);
    this.screen.prepare();
    this.#goTo(this.positionOf(place));
  }

  /**
   * The step that holds this cell or, if it is on no slide, the step before it.
   * @param {Cell} cell
   */
  positionOf(cell) {
    const { widgets } = this.notebook;
    const index = widgets.indexOf(cell);
    const found = this.steps.findLastIndex(({ cells }) => widgets.indexOf(cells[0]) <= index);
    return Math.max(0, found);
  }

  /** A link moves the show. A click on something already shown does not, and nor does Run All. */
  #followActiveCell() {
    const { activeCell, widgets } = this.notebook;
    if (!activeCell || activeCell.hasClass("mlmap-shown")) return;
    if (activeCell === widgets.at(-1)) queueMicrotask(() => this.selectCell());
    else this.#goTo(this.positionOf(activeCell));
  }

  /** @param {number} position */
  #goTo(position) {
    this.position = Math.max(0, Math.min(position, this.steps.length - 1));
    this.screen.display(this.step);
    remember({ cell: this.notebook.widgets.indexOf(this.step?.cells[0]) });
    this.announce();
  }

  /** @param {number} position */
  #turnTo(position) {
    if (this.startedAt === undefined) this.setClock(Date.now());
    this.#goTo(position);
    this.takeFocus();
  }

  /** @param {number} distance in steps */
  move(distance) {
    if (this.blank) return this.toggleBlank();
    this.#justJumped = false;
    this.#turnTo(this.position + distance);
  }

  /**
   * Several jumps in a row, in search of a slide, keep the first one's way back.
   * @param {number} position
   */
  jump(position) {
    if (position === this.position) return this.takeFocus();
    if (!this.#justJumped) this.origin = this.step?.cells[0];
    this.#justJumped = true;
    this.#turnTo(position);
  }

  /**
   * An earlier slide has been seen, so it comes whole. A later one comes step by step.
   * @param {Slide} slide
   */
  jumpToSlide(slide) {
    const first = this.steps.indexOf(slide.steps[0]);
    if (slide === this.step?.slide) this.takeFocus();
    else this.jump(first < this.position ? first + slide.steps.length - 1 : first);
  }

  jumpBack() {
    if (!this.origin) return;
    this.#justJumped = false;
    this.jump(this.positionOf(this.origin));
    this.#justJumped = false;
  }

  /** @param {string} digits */
  type(digits) {
    this.typed = digits;
    this.announce();
  }

  /**
   * @param {Part} part
   * @param {boolean} leftOut
   */
  leaveOut(part, leftOut) {
    setTag(part.slides[0].cells[0].model, LEAVE_OUT, leftOut);
    this.readAgain();
  }

  /** @param {number | undefined} startedAt */
  setClock(startedAt) {
    this.startedAt = startedAt;
    remember({ startedAt });
  }

  /** Gives the keys back to the show. */
  takeFocus() {
    this.notebook.mode = "command";
    this.panel.node.focus({ preventScroll: true });
  }

  /**
   * Makes the newest cell the one that Jupyter runs, and that Tab starts from. This waits until it
   * is needed, because Jupyter then updates every editor, which costs more than turning a slide.
   */
  selectCell() {
    const cell = this.step?.cells.at(-1);
    if (!cell || cell.isDisposed) return;
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    this.notebook.mode = "command";
    this.notebook.deselectAll();
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    cell.node.focus();
  }

  toggleBlank() {
    this.blank = !this.blank;
    this.announce();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) void document.exitFullscreen();
    else void document.documentElement.requestFullscreen();
  }

  announce() {
    if (this.signal.aborted) return;
    this.panel.toggleClass("mlmap-blank", this.blank);
    this.panel.toggleClass("mlmap-lost", this.recovery.isLost);
    this.dispatchEvent(new Event("change"));
  }

  exit() {
    void this.commands.execute("deck:stop");
  }

  end() {
    this.presenter.close();
    this.#listeners.abort();
    if (!this.panel.isDisposed) this.selectCell();
    remember({ presenting: false });
    for (const node of this.controls) node.remove();
    this.panel.node.classList.remove("mlmap-blank", "mlmap-lost", "mlmap-editing");
    this.screen.clear();
    if (document.fullscreenElement) void document.exitFullscreen();
  }
}
