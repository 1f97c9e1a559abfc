// An exercise: her code, its Check button, and what the checker last said of it.

import { make, makeButton, update } from "../../../mlmap_core/widgets/js/shared/page.js";
import { approach } from "./approach.js";
import { makeEditor } from "./editor.js";

/** @import { Memory } from "./memory.js" */
/** @import { Python } from "./python.js" */

/**
 * What is kept of the last check.
 * @typedef {object} Check
 * @property {string} status
 * @property {string} typed the code that was checked
 * @property {string} html
 * @property {string} text
 * @property {Record<string, string[]>} [code] the digests that a notebook's record holds
 * @property {string} cell the name under which her code is kept
 */

const NO_EDITOR = "The editor could not be loaded. Check your connection, and reload the page.";
const STALE = "You have changed your code since this check.";

/** One cell, which may check several functions. templates/exercise.html has its parts. */
export class ExerciseCell {
  /** @type {import("./editor.js").Editor | undefined} */
  editor;
  /** @type {Map<string, string>} by exercise, why its last request came to nothing */
  troubles = new Map();
  checking = new Set();

  /**
   * @param {HTMLElement} root
   * @param {Memory} memory
   */
  constructor(root, memory) {
    const { cell, name = "", starter = "", ending = "" } = root.dataset;
    this.root = root;
    this.memory = memory;
    this.number = Number(cell);
    this.name = name;
    this.starter = starter;
    this.ending = ending;
    this.parts = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-exercise]")]);
  }

  /** @returns {string} */
  get code() {
    const kept = this.memory.kept("code", this.name);
    return typeof kept === "string" ? kept : this.starter;
  }

  /**
   * @param {Python} python
   * @param {ExerciseCell[]} cells all of the page's, since her code may call an earlier answer
   */
  async open(python, cells) {
    if (!this.parts.length) return;
    /** @param {HTMLElement} part */
    const check = (part) => this.check(String(part.dataset.exercise), python, cells);
    const restart = makeButton("Start again", () => this.startAgain());
    for (const part of this.parts) {
      const label = this.parts.length > 1 ? `Check ${part.dataset.exercise}` : "Check";
      const button = makeButton(label, () => check(part), "mlmap-primary");
      const tools = make("div", { className: "tools" }, button, restart);
      part.replaceChildren(tools, make("div", { className: "verdict", ariaLive: "polite" }));
    }
    this.memory.watchers.add((kind) => ["code", "exercises"].includes(kind) && this.draw());
    this.draw();

    await approach(this.root);
    const listing = /** @type {HTMLElement} */ (this.root.querySelector("pre"));
    try {
      this.editor = await makeEditor({
        code: this.code,
        label: `Your code for ${this.name}`,
        onChange: (code) => {
          if (code === this.code) return;
          this.memory.keep("code", this.name, code);
          python.prepare();
        },
        onCheck: () => this.parts.forEach(check),
      });
      listing.replaceWith(this.editor.root);
      this.draw();
    } catch {
      listing.textContent = this.code;
      listing.after(make("p", { className: "aside" }, NO_EDITOR));
    }
  }

  startAgain() {
    if (this.code !== this.starter && confirm("Replace your code with the starter?")) {
      this.memory.keep("code", this.name, this.starter);
    }
  }

  /**
   * @param {string} name
   * @param {Python} python
   * @param {ExerciseCell[]} cells
   */
  async check(name, python, cells) {
    if (this.checking.has(name)) return;
    const { code, number: cell } = this;
    const typed = Object.fromEntries(cells.map((each) => [each.number, each.code]));
    this.checking.add(name);
    this.draw();
    try {
      const reply = await python.ask({ type: "check", kind: "exercises", name, cell, typed });
      this.troubles.delete(name);
      this.memory.keep("exercises", name, { ...reply, typed: code, cell: this.name });
    } catch (error) {
      this.troubles.set(name, /** @type {Error} */ (error).message);
    }
    this.checking.delete(name);
    this.draw();
  }

  draw() {
    this.editor?.show(this.code);
    for (const part of this.parts) {
      const name = String(part.dataset.exercise);
      /** @type {Check | undefined} */
      const check = this.memory.kept("exercises", name);
      const words = this.checking.has(name) ? "Checking…" : this.troubles.get(name);
      const isStale = check && check.typed !== this.code;
      const line = make("p", { className: words ? "" : "aside" }, words ?? STALE).outerHTML;
      const shown = words ? line : `${check?.html ?? ""}${isStale ? line : ""}`;
      const verdict = /** @type {HTMLElement} */ (part.querySelector(".verdict"));
      if (verdict.dataset.shown !== shown) verdict.innerHTML = shown;
      update(verdict.dataset, { shown });
    }
  }
}
