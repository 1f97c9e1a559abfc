// One step of a worksheet: its box or its options, the preview, and what was said of her line.

import { make, makeButton, update } from "../shared/page.js";
import { drawCurves } from "./curves.js";
import { isSettled } from "./entry.js";
import { fill, plain, rich } from "./rich.js";

/** @typedef {import("./types.js").Result} Result */

const LETTERS = "ABCDEF";
const MARKS = { open: "", wrong: "✗", right: "✓", shown: "shown" };
const PAUSE = 700; // ms without a key, before a half-typed line is called unreadable

export class StepView {
  /**
   * @param {import("./worksheet.js").Worksheet} worksheet
   * @param {number} position
   */
  constructor(worksheet, position) {
    this.worksheet = worksheet;
    this.position = position;
    const step = worksheet.sheet.steps[position];
    this.step = step;
    /** @type {Result} the latest mark */
    this.result = {};
    /** @type {Result} how the text in the box is read */
    this.reading = {};
    this.isReading = false;
    this.isTyping = false;
    this.pause = 0;
    this.recalled = "";
    /** @type {Result["curves"]} */
    this.drawn = null;

    this.input = make("input", {
      type: "text",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
      enterKeyHint: "done",
      placeholder: step.format ?? "Plain text, LaTeX or NumPy",
      ariaLabel: `Step ${position + 1}: ${(step.label ?? step.prompt).markdown}`,
      oninput: () => this.typed(),
      onkeydown: (event) => {
        if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
        if (event.shiftKey && event.defaultPrevented) return; // Jupyter has run the cell
        event.preventDefault();
        this.commit();
      },
    });
    this.input.setAttribute("autocorrect", "off");
    this.given = rich("span", step.format ? "mlmap-given mlmap-given-number" : "mlmap-given");
    this.mark = make("span", { className: "mlmap-verdict" });
    this.preview = make("div", { className: "mlmap-preview" });
    this.hints = (step.hints ?? []).map((hint) => rich("div", "mlmap-hint", hint));
    this.message = rich("div", "mlmap-message");
    this.drawing = make("div");
    this.options = (step.options ?? []).map((text, k) => {
      const button = makeButton("", () => this.commit(LETTERS[k]), "mlmap-choice");
      button.append(make("b", {}, LETTERS[k]), rich("span", "", text));
      return button;
    });
    this.choices = make("div", { className: "mlmap-choices" }, ...this.options);
    this.check = makeButton("Check", () => this.commit(), "mlmap-primary");
    this.hint = makeButton("Hint", () => worksheet.hint(position));
    this.show = makeButton("Show this step", () => worksheet.submit(position, "show"));
    this.symbols = this.makeSymbols();
    this.tools = make("div", { className: "mlmap-tools" }, this.hint, this.show, this.symbols);
    const label = step.format
      ? rich("span", "", step.prompt)
      : rich("span", "mlmap-left", step.label);
    this.prompt = rich("div", "mlmap-step-prompt", step.format ? undefined : step.prompt);
    this.line = make(
      "div",
      { className: "mlmap-line" },
      label,
      this.input,
      this.given,
      this.check,
      this.mark,
    );
    const said = make("div", { ariaLive: "polite" }, ...this.hints, this.message);
    const words = make("div", {}, this.preview, said);
    const feedback = make("div", { className: "mlmap-reading" }, words, this.drawing);
    const parts = [this.prompt, this.line, this.choices, feedback, this.tools];
    this.root = make("li", { className: "mlmap-step" }, ...parts);
  }

  /** One stop for the Tab key. The arrow keys move along it. */
  makeSymbols() {
    const { buttons = [], arrays = [] } = this.step;
    const signs = [...(arrays.length ? ["Σ", "Π"] : []), "log()", "exp()", "()", "^", "/"];
    const keys = [...buttons, ...signs.map((sign) => ({ insert: sign, label: plain(sign) }))];
    const nodes = keys.map(({ insert, label }, k) => {
      const button = makeButton("", () => this.insert(insert), "mlmap-key");
      button.onmousedown = (event) => event.preventDefault(); // a phone keeps its keyboard up
      button.onkeydown = (event) => {
        const next = nodes[k + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? Number.NaN)];
        next?.focus();
      };
      update(button, { tabIndex: k ? -1 : 0, ariaLabel: `Insert ${insert}` });
      return fill(button, label);
    });
    const toolbar = { className: "mlmap-keys", role: "toolbar", ariaLabel: "Symbols" };
    return make("div", { ...toolbar, hidden: !this.step.left }, ...nodes);
  }

  /** @param {string} text */
  insert(text) {
    const { input } = this;
    const [start, end] = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
    const wraps = text.endsWith("()");
    const inside = input.value.slice(start, end);
    const spaced = "^/".includes(text) ? text : `${text} `;
    input.setRangeText(wraps ? `${text.slice(0, -1)}${inside})` : spaced, start, end, "end");
    if (wraps && !inside) input.setSelectionRange(start + text.length - 1, start + text.length - 1);
    input.focus();
    input.dispatchEvent(new InputEvent("input", { bubbles: true }));
  }

  typed() {
    this.isTyping = true;
    clearTimeout(this.pause);
    this.pause = window.setTimeout(() => {
      this.isTyping = false;
      this.worksheet.draw();
    }, PAUSE);
    this.worksheet.change(this.position, { typed: this.input.value, status: "open", markdown: "" });
    this.read();
  }

  /** One request at a time, so that a busy kernel is not left with one for every key. */
  async read() {
    if (this.isReading || !this.step.left) return;
    const { left, scalars, arrays } = this.step;
    const typed = this.input.value;
    this.isReading = true;
    const request = { type: "read", typed, step: { left, scalars, arrays } };
    /** @type {Result} */
    const reading = typed.trim() ? await this.worksheet.request(request) : {};
    this.isReading = false;
    // While she is in mid-line, the last formula that could be read stays in sight.
    const formula = reading.unread ? this.reading.formula : undefined;
    this.reading = { formula, ...reading, typed };
    const line = this.worksheet.entry.steps[this.position];
    const markdown = reading.formula?.markdown;
    if (typed !== this.input.value) this.read();
    else if (markdown && !line.markdown) this.worksheet.change(this.position, { markdown });
    this.worksheet.draw();
  }

  /**
   * The record holds only what she typed, so Python says again what it made of that.
   * @param {string} typed
   */
  async recall(typed) {
    if (!typed || typed === this.recalled) return;
    this.recalled = typed;
    const result = await this.worksheet.request({ type: "mark", position: this.position, typed });
    if (typed === this.input.value) this.result = result;
    this.worksheet.draw();
  }

  /** @param {string} [typed] */
  commit(typed = this.input.value) {
    this.isTyping = false;
    if (typed.trim()) this.worksheet.submit(this.position, "mark", typed);
  }

  focus() {
    (this.options[0] ?? this.input).focus();
  }

  /**
   * @param {import("./types.js").Line} line
   * @param {boolean} isCurrent
   */
  draw(line, isCurrent) {
    const { step, result, input } = this;
    const { homework, kind } = this.worksheet.sheet;
    const settled = isSettled(line);
    if (input.value !== line.typed) {
      input.value = line.typed;
      if (!settled) this.read();
    }
    const isMarked = result.typed === line.typed;
    if (!isMarked && line.status !== "open") this.recall(line.typed);
    const given =
      step.options?.[LETTERS.indexOf(line.typed)] ?? (isMarked ? result.formula : undefined);
    fill(this.given, settled ? (given ?? plain(line.typed)) : undefined);
    Object.assign(this.root.dataset, { status: line.status, current: isCurrent });
    this.prompt.hidden = !this.prompt.innerHTML || (settled && !step.options);
    this.line.hidden = !settled && Boolean(step.options);
    update(input, { hidden: settled, ariaInvalid: String(line.status === "wrong") });
    this.check.hidden = settled || Boolean(homework);
    update(this.mark, { textContent: MARKS[line.status], role: "img", ariaLabel: line.status });
    this.mark.hidden = line.status === "open";
    this.choices.hidden = settled || !step.options;
    this.options.forEach((button, k) => {
      button.ariaPressed = String(line.typed === LETTERS[k]);
    });
    this.drawPreview(settled || !step.left || (homework && !isCurrent && !line.typed), isMarked);
    this.hints.forEach((hint, k) => {
      hint.hidden = settled || k >= line.hints;
    });
    const fallback =
      result.status === "wrong" ? plain("That is not it. Check your working.") : undefined;
    const message = result.message?.html ? result.message : fallback;
    const isRecent = !settled || this.worksheet.latest === this.position;
    fill(this.message, isRecent && (isMarked || result.status === "wrong") ? message : undefined);
    Object.assign(this.message.dataset, { status: result.status, stale: !isMarked });
    const curves = settled ? null : result.curves;
    if (curves !== this.drawn)
      this.drawing.replaceChildren(...(curves ? [drawCurves(curves)] : []));
    this.drawn = curves;
    this.drawing.hidden = !curves;
    const hintsLeft = line.hints < this.hints.length;
    update(this.hint, { hidden: !hintsLeft, textContent: line.hints ? "Another hint" : "Hint" });
    this.show.hidden = hintsLeft || Boolean(homework) || kind === "drills";
    this.tools.hidden =
      !isCurrent || settled || [this.hint, this.show, this.symbols].every((n) => n.hidden);
  }

  /**
   * @param {boolean | undefined} hidden
   * @param {boolean} isMarked
   */
  drawPreview(hidden, isMarked) {
    const { formula, unread } = this.reading;
    const isSaid = isMarked && this.result.status === "unread";
    const complains = unread && !this.isTyping && !isSaid;
    const read = formula && { html: `<small>Read as</small> ${formula.html}` };
    fill(
      this.preview,
      complains ? unread : (read ?? plain("Your line is typeset here as you type.")),
    );
    this.preview.dataset.state = complains ? "unread" : formula && !unread ? "read" : "waiting";
    this.preview.hidden = Boolean(hidden || (unread && isSaid));
  }
}
