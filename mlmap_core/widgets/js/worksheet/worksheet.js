// The card of a derivation or a drill. It shows one step after another, and keeps her work.

import { make, makeButton, shareKeys, update } from "../shared/page.js";
import { entryFor, isSettled, leaving, withLines } from "./entry.js";
import { rich } from "./rich.js";
import { StepView } from "./step.js";

/** @typedef {import("./types.js").Sheet} Sheet */
/** @typedef {import("./types.js").Line} Line */

export const freshSeed = () => Math.floor(Math.random() * 2 ** 31);

export class Worksheet {
  /**
   * @param {Sheet} sheet
   * @param {import("./types.js").Ask} ask
   * @param {import("./link.js").Store} store
   * @param {() => void} [onward] makes the last button "Next", which calls this
   */
  constructor(sheet, ask, store, onward) {
    this.ask = ask;
    this.store = store;
    this.onward = onward;
    this.sheet = sheet;
    this.live = true;
    this.trouble = "";
    this.waiting = 0;
    this.latest = -1; // the step that was marked last, or that has the focus in homework
    /** @type {StepView[]} */
    this.views = [];
    this.solution = make("div", { className: "mlmap-solution", tabIndex: -1 });
    this.reveal = makeButton("Show the solution", () => this.giveUp());
    this.again = makeButton("", () => this.moveOn());
    this.status = make("span", { className: "mlmap-status", role: "status", tabIndex: -1 });
    this.root = make("div", { className: "mlmap-worksheet", role: "group" });
    shareKeys(this.root);
    this.open(sheet);
  }

  get entry() {
    return entryFor(this.sheet, this.store.kept(this.sheet.kind, this.sheet.name));
  }

  /** @param {Sheet} sheet */
  open(sheet) {
    this.sheet = sheet;
    this.latest = -1;
    this.views = sheet.steps.map((_, position) => new StepView(this, position));
    this.solution.replaceChildren();
    const kind = sheet.kind === "drills" ? "Drill" : "Derivation";
    const prompt = rich("div", "mlmap-sheet-prompt", sheet.prompt);
    prompt.prepend(make("b", {}, `${kind}. `));
    const rows = sheet.table.map((row, k) =>
      make("tr", {}, ...row.map((cell) => make(k ? "td" : "th", {}, rich("span", "", cell)))),
    );
    this.root.ariaLabel = kind;
    this.root.replaceChildren(
      prompt,
      make("table", { hidden: !rows.length }, ...rows),
      make("ol", {}, ...this.views.map((view) => view.root)),
      this.solution,
      make("div", { className: "mlmap-tools" }, this.reveal, this.again, this.status),
    );
    for (const view of sheet.homework ? this.views : []) {
      view.input.onfocus = () => {
        this.latest = view.position;
        this.draw();
      };
    }
    this.draw();
    if (this.entry.steps.every(isSettled)) this.showSolution();
  }

  /**
   * @param {Record<string, unknown>} request
   * @returns {Promise<any>} an empty reply if Python failed
   */
  async request(request) {
    const { kind, name, seed } = this.sheet;
    let isSlow = false;
    const slow = setTimeout(() => {
      isSlow = true;
      this.waiting += 1;
      this.draw();
    }, 800);
    try {
      const reply = await this.ask({ kind, name, seed, ...request });
      this.trouble = "";
      return reply;
    } catch (error) {
      this.trouble = String(error instanceof Error ? error.message : error);
      return {};
    } finally {
      clearTimeout(slow);
      this.waiting -= Number(isSlow);
    }
  }

  /** @param {Line[]} steps */
  save(steps) {
    this.store.keep(this.sheet.kind, this.sheet.name, withLines(this.sheet, this.entry, steps));
    this.draw();
  }

  /**
   * @param {number} position
   * @param {Partial<Line>} changes
   */
  change(position, changes) {
    this.save(this.entry.steps.map((line, k) => (k === position ? { ...line, ...changes } : line)));
  }

  /**
   * @param {number} position
   * @param {"mark" | "show"} type
   * @param {string} [typed]
   */
  async submit(position, type, typed = "") {
    const view = this.views[position];
    if (type === "mark" && view.step.options) {
      const markdown = view.step.options[typed.charCodeAt(0) - 65].markdown;
      this.change(position, { typed, markdown });
    }
    if (this.sheet.homework) return this.views[position + 1]?.focus();
    /** @type {import("./types.js").Result} */
    const result = await this.request({ type, position, typed });
    const line = this.entry.steps[position];
    const isStale = view !== this.views[position] || (type === "mark" && typed !== line.typed);
    if (isStale || isSettled(line) || !result.status) return this.draw();
    const isRepeat = view.result.typed === result.typed;
    const hadFocus = view.root.contains(document.activeElement);
    view.result = result;
    this.latest = position;
    if (result.status === "unread") return this.draw(); // it costs no attempt
    const option = view.step.options?.[String(result.typed).charCodeAt(0) - 65];
    this.change(position, {
      typed: result.typed,
      status: type === "show" ? "shown" : result.status,
      wrong: line.wrong + Number(result.status === "wrong" && !isRepeat),
      markdown: (option ?? result.formula)?.markdown ?? "",
    });
    if (result.status === "right" && hadFocus) this.focus();
    if (this.entry.steps.every(isSettled)) this.showSolution();
  }

  /** @param {number} position */
  hint(position) {
    this.change(position, { hints: this.entry.steps[position].hints + 1 });
    this.views[position].focus();
  }

  giveUp() {
    this.save(
      this.entry.steps.map((line) => (isSettled(line) ? line : { ...line, status: "shown" })),
    );
    this.focus();
    this.showSolution();
  }

  async showSolution() {
    const { sheet } = this;
    if (sheet.kind !== "drills") return;
    /** @type {{lines?: import("./types.js").Rich[]}} */
    const { lines = [] } = await this.request({ type: "solution" });
    if (sheet === this.sheet)
      this.solution.replaceChildren(...lines.map((line) => rich("div", "", line)));
    this.draw();
  }

  async moveOn() {
    const { kind, name } = this.sheet;
    if (this.onward) return this.onward();
    const next =
      kind === "drills" ? await this.request({ type: "pose", seed: freshSeed() }) : this.sheet;
    if (!next.steps) return this.draw();
    const entry = leaving(next, this.entry);
    this.sheet = next;
    this.views = [];
    this.store.keep(kind, name, entry);
    this.open(next);
    this.focus();
  }

  /** The record has changed. Another view of this drill may have moved on to new numbers. */
  async follow() {
    const { kind, name } = this.sheet;
    const keptSeed = () => this.store.kept(kind, name)?.seed;
    const seed = keptSeed();
    if (seed === undefined || seed === this.sheet.seed) return this.draw();
    const sheet = await this.request({ type: "pose", seed });
    if (sheet.steps && seed === keptSeed() && seed !== this.sheet.seed) this.open(sheet);
  }

  /** Go to the step that is open, or else to the end of the card. */
  focus() {
    const view = this.views[this.entry.steps.findIndex((line) => !isSettled(line))];
    const goesOn = this.onward || this.sheet.kind === "drills"; // a second Enter must erase nothing
    (view ?? (goesOn ? this.again : this.status)).focus();
  }

  /** @param {boolean} live whether the kernel can be reached */
  setLive(live) {
    // A reply that was on its way when the connection dropped never comes.
    if (live && !this.live) for (const view of this.views) view.isReading = false;
    this.live = live;
    this.draw();
  }

  draw() {
    const { steps, summary, history } = this.entry;
    const { homework, kind } = this.sheet;
    const open = steps.findIndex((line) => !isSettled(line));
    const isDrill = kind === "drills";
    this.root.dataset.mlmap = this.live ? "live" : "dead";
    this.views.forEach((view, position) => {
      view.draw(steps[position], position === (homework ? this.latest : open));
      view.root.hidden = !homework && !isDrill && open >= 0 && position > open;
    });
    this.solution.hidden = open >= 0 || !this.solution.childElementCount;
    this.reveal.hidden = !isDrill || open < 0;
    const textContent = this.onward
      ? open < 0
        ? "Next"
        : "Skip"
      : isDrill
        ? "Another"
        : "Start again";
    update(this.again, { textContent, hidden: !this.onward && !isDrill && open >= 0 });
    this.again.classList.toggle("mlmap-primary", open < 0 && Boolean(isDrill || this.onward));
    let status = open < 0 ? `${summary}.` : `Step ${open + 1} of ${steps.length}.`;
    if (isDrill) status = history.length ? `${summary}.` : "";
    if (homework)
      status = `${summary}. They are saved with the notebook, and marked after you hand it in.`;
    if (this.waiting) status += " Waiting for Python…";
    if (!this.live)
      status = "The kernel has gone. Your work is kept: run this cell again to go on.";
    update(this.status, { textContent: this.trouble || status });
  }
}
