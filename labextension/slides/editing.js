// Changing code or text in front of the room. Only a double click, E or T opens an editor.

import { isCode, isText, sourceOf } from "./outline.js";
import { connect } from "./page.js";

/** @import {Cell} from "./outline.js" */

// Unlike the editor's own idea of a word, this keeps 2.5 and 1e-3 whole.
const NAME_OR_NUMBER = /[\p{L}_][\p{L}\w]*|(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?/giu;

/** @type {(cell: Cell) => boolean} */
const isOpenText = (cell) => isText(cell) && !cell.rendered;
/** @type {(cell: Cell) => boolean} */
const isShownText = (cell) => isText(cell) && cell.hasClass("mlmap-shown");

export class Editing {
  /** @param {import("./show.js").Show} show */
  constructor(show) {
    const { panel, notebook, signal } = show;
    this.show = show;
    this.notebook = notebook;
    notebook.node.addEventListener("mousedown", this.#onMouseDown, { signal });
    panel.node.addEventListener("dblclick", this.#onDoubleClick, { capture: true, signal });
    // A click from one editor to another passes through command mode.
    connect(notebook.stateChanged, signal, ({ name }) => {
      if (name !== "mode") return;
      setTimeout(() => notebook.mode === "edit" || signal.aborted || this.#close());
    });
  }

  #close() {
    this.show.panel.removeClass("mlmap-editing");
    if (this.notebook.widgets.some(isOpenText)) this.show.readAgain(); // which typesets it
  }

  /** @returns {Cell[]} */
  get editable() {
    /** @param {Cell} cell */
    const isOpen = (cell) => isCode(cell) && cell.hasClass("mlmap-shown") && !cell.inputHidden;
    return this.notebook.widgets.filter(isOpen);
  }

  /** Shows the slide's hidden code, such as an explorer's call, until the editing ends. */
  open() {
    const { editable } = this;
    const cell = editable.find((cell) => cell.hasClass("mlmap-no-code")) ?? editable.at(-1);
    if (!cell) return this.openText();
    this.show.panel.addClass("mlmap-editing");
    const editor = this.#edit(cell);
    const end = cell.model.sharedModel.getSource().replace(/\)?\s*$/, "").length;
    editor.setCursorPosition(editor.getPositionAt(end));
  }

  /** @param {Cell} [cell] by default the text that appeared last */
  openText(cell = this.notebook.widgets.findLast(isShownText)) {
    if (!cell) return;
    cell.rendered = false;
    const editor = this.#edit(cell);
    editor.setCursorPosition(editor.getPositionAt(sourceOf(cell).length));
  }

  /** Ctrl+Enter. In a new kernel one cell would only fail, so this leads to the remedy instead. */
  run() {
    const { show } = this;
    if (isOpenText(this.notebook.activeCell)) return show.takeFocus();
    if (show.recovery.isLost) {
      return show.panel.node.querySelector(".mlmap-recovery button").focus();
    }
    if (!this.notebook.node.contains(document.activeElement)) show.selectCell();
    if (this.notebook.mode === "edit") show.takeFocus();
    if (isCode(this.notebook.activeCell)) void show.commands.execute("notebook:run-cell");
  }

  /** Shift+Enter, which in a notebook would add a cell after the last. */
  runAndAdvance() {
    const wasEditing = this.notebook.mode === "edit";
    this.run();
    if (!wasEditing) this.show.move(1);
  }

  /** @param {Cell} cell */
  #edit(cell) {
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    this.notebook.mode = "edit";
    cell.editor.focus();
    return cell.editor;
  }

  /**
   * The style sheet keeps single clicks off code, but the browser would still put the caret in the
   * nearest editable text.
   * @param {MouseEvent} event
   */
  #onMouseDown = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (this.notebook.mode === "edit") return;
    if (target.closest(".jp-RenderedMarkdown, .jp-OutputArea")) return;
    event.preventDefault();
    this.show.takeFocus();
  };

  /** @param {MouseEvent} event */
  #onDoubleClick = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (target.closest(".jp-RenderedMarkdown, img")) {
      event.stopPropagation();
      const text = this.notebook.widgets.filter(isShownText);
      return this.openText(text.find((/** @type {Cell} */ c) => c.node.contains(target)) ?? null);
    }
    const cell = this.editable.find((cell) => cell.inputArea.node.contains(target));
    if (!cell) return;
    const editor = this.#edit(cell);
    const place = editor.getPositionForCoordinate({ left: event.clientX, top: event.clientY });
    if (!place) return;
    const { line, column } = place;
    const words = [...editor.getLine(line).matchAll(NAME_OR_NUMBER)];
    const word = words.find(
      (word) => word.index <= column && column <= word.index + word[0].length,
    );
    const [start, end] = word ? [word.index, word.index + word[0].length] : [column, column];
    editor.setSelection({ start: { line, column: start }, end: { line, column: end } });
  };
}
