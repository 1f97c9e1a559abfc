// The card's controls. Whether the question is answered is the store's to say.

import { claimShiftEnter, make, makeButton, update } from "../shared/page.js";
import { LETTERS, totalOf } from "./counts.js";
import { Poll, placeInRow } from "./poll.js";
import { describeLink, describeOutdated, explain, recallFirst } from "./sentences.js";

/** @typedef {import("./sentences.js").Result} Result */

const DEAD = "The kernel that asked this is out of reach. Run this cell again to answer.";

export class Card {
  /** @type {number | null} before the reveal, the option picked; after it, the one explained */
  chosen = null;
  /** @type {{request: string, type: string} | null} the message that awaits its result */
  asked = null;
  /** @type {Result | null} what the card is explaining */
  result = null;
  problem = "";
  live = true;

  /**
   * @param {import("../shared/host.js").Model} model
   * @param {import("./store.js").Store} store
   */
  constructor(model, store) {
    this.model = model;
    this.store = store;
    const { prompt, options, hint } = store.wording;
    this.options = options.map((text, index) => this.makeOption(text, index));
    const grid = make("div", { className: "mlmap-options" }, ...this.options);
    this.poll = new Poll(store, grid, {
      onChange: () => this.say(""),
      onCounted: () => this.focusFirst(this.pollButton, this.commitButton, this.feedback),
    });
    this.input = make("input", {
      className: "mlmap-number",
      ariaLabel: `Your answer. ${hint}`,
      placeholder: hint,
      autocomplete: "off",
      oninput: () => this.say(""),
    });
    this.commitButton = makeButton("Commit", () => this.commit(), "mlmap-primary");
    this.pollButton = makeButton("Show of hands", () => this.addRound());
    this.againButton = makeButton("Try again", () => this.tryAgain());
    this.caseButton = makeButton("Set the explorer", () => this.send("show_case"));
    this.clearButton = makeButton("Clear votes", () => this.clearVotes());
    this.undoButton = makeButton("", () => this.undo());
    this.refusal = make("span", { className: "mlmap-refusal", role: "alert" });
    this.saveButton = makeButton("Save polls", () => store.notebook?.savePolls());
    this.saveButton.title = "Download the votes of every question in this notebook, as CSV";
    this.status = make("span", { className: "mlmap-status", role: "status" });
    this.feedback = make("div", { className: "mlmap-feedback", tabIndex: -1, ariaLive: "polite" });
    this.outdated = make("div");
    this.root = make("div", { className: "mlmap-card", role: "group", ariaLabel: "Question" });
    this.layOut(make("div", { className: "mlmap-prompt" }, this.show(prompt)), grid);
    this.listen();
  }

  /**
   * What was answered stays where it was, and the explanation opens beneath it.
   * @param {HTMLElement} prompt
   * @param {HTMLElement} grid
   */
  layOut(prompt, grid) {
    /** @param {HTMLElement[]} controls */
    const row = (...controls) => make("div", { className: "mlmap-actions" }, ...controls);
    const last = row(this.caseButton, this.againButton, this.clearButton, this.saveButton);
    last.append(this.undoButton, this.status);
    if (this.options.length) last.prepend(this.commitButton, this.pollButton);
    const answering = this.options.length ? grid : row(this.input, this.commitButton, this.refusal);
    this.root.append(prompt, answering, this.feedback, last, this.outdated);
  }

  listen() {
    const { root } = this;
    root.onkeydown = (event) => this.handleKey(event);
    const isCounting = () => Boolean(document.activeElement?.matches(".mlmap-count"));
    claimShiftEnter(root, () => this.isUncommitted || isCounting());
    if (this.takesVotes) root.onpaste = (event) => this.poll.paste(event);
    // A button moves or changes as it acts, so the second click of two would hit something else.
    let onButton = false;
    /** @param {MouseEvent} event */
    function ignoreSecondClick(event) {
      if (event.detail <= 1) {
        onButton = event.target instanceof Element && event.target.matches(".mlmap-button");
      } else if (onButton) {
        event.preventDefault();
        event.stopPropagation();
      }
    }
    root.addEventListener("mousedown", ignoreSecondClick, true);
    root.addEventListener("click", ignoreSecondClick, true);
  }

  /**
   * An author's text. What the kernel has not turned into HTML is shown as it is.
   * @param {string} text
   */
  show(text) {
    const html = this.model.get("html");
    return make(
      "span",
      Object.hasOwn(html, text) ? { innerHTML: html[text] } : { innerText: text },
    );
  }

  /**
   * @param {string} text
   * @param {number} index
   */
  makeOption(text, index) {
    const option = make(
      "button",
      { type: "button", className: "mlmap-option", onclick: () => this.choose(index) },
      make("span", { className: "mlmap-letter" }, LETTERS[index]),
      Object.assign(this.show(text), { className: "mlmap-option-text" }),
      make("span", { className: "mlmap-mark" }),
    );
    placeInRow(option, index);
    // Browsers leave MathML out of a button's name, so a screen reader gets the source.
    for (const math of option.querySelectorAll(".mlmap-math > math")) {
      const ariaLabel = math.getAttribute("alttext");
      Object.assign(math.parentElement ?? {}, { role: "img", ariaLabel });
    }
    return option;
  }

  get takesVotes() {
    return !this.model.get("alone");
  }

  get isPolling() {
    const { votes, latest } = this.store.entry;
    return votes.length > 0 && !latest;
  }

  /** Whether running the cell again, as Shift+Enter does in Jupyter, would discard something. */
  get isUncommitted() {
    const isOpen = this.live && !this.store.entry.latest;
    return isOpen && (this.chosen !== null || this.input.value.trim() !== "");
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || key.startsWith("Page")) return;
    if (event.shiftKey && key === "Enter") {
      if (event.defaultPrevented || !this.isUncommitted) return;
      event.preventDefault();
      return this.commit();
    }
    const inField = target instanceof HTMLInputElement;
    const isCharacter = key.length === 1 && key !== " ";
    const presses = (key === "Enter" || key === " ") && target !== this.feedback;
    // Left alone, JupyterLab reads A, B, D and the rest as orders to add or delete cells.
    if (inField || isCharacter || presses) event.stopPropagation();

    // A clicker sends B to blank the screen, which must not answer for the room.
    const mayChoose = isCharacter && !inField && !this.isPolling;
    const index = mayChoose ? LETTERS.indexOf(key.toUpperCase()) : -1;
    if (this.options[index]) {
      this.options[index].focus();
      this.choose(index);
    } else if (key === "Enter" && target === (this.options[this.chosen ?? -1] ?? this.input)) {
      event.preventDefault();
      this.commit();
    }
  }

  /** @param {HTMLElement[]} candidates */
  focusFirst(...candidates) {
    candidates.find((next) => next && !next.hidden)?.focus({ preventScroll: true });
  }

  /** @param {string} problem */
  say(problem) {
    this.problem = problem;
    this.draw();
  }

  /** @param {number} index */
  choose(index) {
    if (this.asked) return;
    this.chosen = index;
    if (this.result) this.feedback.replaceChildren(...explain(this.result, index));
    this.say("");
  }

  addRound() {
    this.chosen = null;
    this.problem = "";
    this.poll.addRound();
  }

  commit() {
    if (this.store.entry.latest || this.asked || !this.live) return;
    const { fault, hasVotes } = this.poll;
    if (fault) {
      fault.field.focus();
      fault.field.select();
      this.say("");
    } else if (this.options.length && this.chosen === null && !hasVotes) {
      this.say(`Choose an answer first${this.isPolling ? ", or type the counts" : ""}.`);
    } else {
      this.ask("commit", this.options.length ? this.chosen : this.input.value);
      this.say("");
    }
  }

  tryAgain() {
    this.store.withdraw();
    this.focusFirst(this.options[0], this.input);
  }

  clearVotes() {
    this.poll.clear();
    this.say("");
    this.focusFirst(this.pollButton, this.feedback);
  }

  undo() {
    this.poll.undoable?.undo();
    this.focusFirst(this.pollButton, this.commitButton, this.feedback);
  }

  /**
   * @param {string} type
   * @param {object} [fields]
   */
  send(type, fields) {
    if (this.live) this.model.send({ type, ...fields, cells: this.store.notebook?.cells() ?? [] });
  }

  /**
   * @param {"commit" | "recall"} type
   * @param {import("./store.js").Given} answer
   */
  ask(type, answer) {
    const request = Math.random().toString(36).slice(2); // a notebook may be open in two windows
    this.asked = { request, type };
    this.send(type, { answer, request });
  }

  receive() {
    /** @type {Result} */
    const { request, unreadable, given, correct, feedback } = this.model.get("result");
    const { asked } = this;
    if (asked && asked.request === request) {
      const hadFocus = this.root.contains(document.activeElement);
      this.asked = null;
      this.problem = unreadable ?? "";
      if (!unreadable) this.store.answer({ given, correct, feedback });
      else if (asked.type === "recall") this.store.change({ latest: null });
      this.draw();
      // Off the buttons and fields, the arrow keys and the space bar turn slides again.
      if (hadFocus && asked.type === "commit") this.focusFirst(this.feedback, this.input);
    }
  }

  /** @param {boolean} live */
  setLive(live) {
    if (live !== this.live) this.asked = null;
    this.live = live;
    this.draw();
  }

  /** Explain the stored answer, or open the question again if there is none. */
  followStore() {
    const { latest } = this.store.entry;
    if (latest && latest.given !== this.result?.given) {
      /** @type {Result} */
      const result = this.model.get("result");
      if (result.given === latest.given) this.reveal(result);
      else if (!this.asked && this.live) this.ask("recall", latest.given);
    } else if (!latest && this.result) {
      this.result = this.chosen = null;
      this.input.value = "";
      this.feedback.replaceChildren();
      this.send("withdraw");
    }
  }

  /** @param {Result} result */
  reveal(result) {
    const { given, correct, answer, feedback } = result;
    this.result = result;
    if (typeof given === "string") this.input.value = given;
    else this.chosen = given ?? this.poll.favouriteMistake(Number(answer));
    this.feedback.replaceChildren(...explain(result, this.chosen));
    // The explanation may have been corrected since it was saved.
    if (feedback !== this.store.entry.latest?.feedback) {
      this.store.answer({ given, correct, feedback });
    }
  }

  draw() {
    this.followStore();
    const { result, live, root, store } = this;
    const { votes, latest } = store.entry;
    const { outdated } = store;
    const link = this.link;
    root.dataset.mlmap = live ? "live" : "dead";
    root.toggleAttribute("data-polling", this.isPolling);
    root.toggleAttribute("data-uncommitted", this.isUncommitted);
    this.poll.draw();
    this.drawOptions();
    if (this.outdated.childElementCount !== outdated.length) {
      const show = this.show.bind(this);
      this.outdated.replaceChildren(...outdated.map((entry) => describeOutdated(entry, show)));
    }
    const mayVote = !votes.length || (votes.length === 1 && totalOf(votes[0]) > 0);
    const anyVotes = store.entries.some((entry) => entry.votes.length);
    update(this.outdated, { hidden: !outdated.length });
    const refusal = this.options.length ? "" : this.problem;
    const { undoable } = this.poll;
    update(this.input, { readOnly: Boolean(latest), ariaInvalid: String(Boolean(refusal)) });
    update(this.refusal, { textContent: refusal, hidden: !refusal });
    update(this.undoButton, { hidden: !undoable, textContent: undoable?.label ?? "" });
    update(this.feedback, { hidden: !result });
    update(this.commitButton, {
      hidden: Boolean(latest),
      disabled: !live,
      textContent: votes.length ? "Reveal" : "Commit",
    });
    update(this.pollButton, {
      hidden: Boolean(latest) || !mayVote || !this.takesVotes,
      textContent: votes.length ? "Vote again" : "Show of hands",
    });
    update(this.againButton, { hidden: !result, disabled: !live });
    update(this.caseButton, { hidden: !result || !link.state, disabled: !live });
    update(this.clearButton, { hidden: !anyVotes });
    update(this.saveButton, { hidden: !(result && votes.length && store.notebook?.keepsRecord) });
    this.status.classList.toggle("mlmap-error", live && link.state === "failed");
    this.status.classList.toggle("mlmap-waiting", live && Boolean(this.asked));
    update(this.status, { textContent: this.statusText(link) });
  }

  drawOptions() {
    this.options.forEach((option, index) => {
      const right = this.result?.answer === index;
      const wrong = !right && this.result?.given === index;
      option.ariaPressed = String(index === this.chosen);
      option.dataset.mark = right ? "right" : wrong ? "wrong" : "";
      update(/** @type {HTMLElement} */ (option.lastChild), {
        textContent: right ? "✓" : wrong ? "✗" : "",
        role: right || wrong ? "img" : null,
        ariaLabel: right ? "the right answer" : wrong ? "your answer, which is wrong" : null,
      });
    });
  }

  /**
   * The kernel does not hear that a cell has been deleted or cleared.
   * @returns {import("./sentences.js").Link}
   */
  get link() {
    const link = this.model.get("explorer");
    if (!link.cell) return link;
    const cell = this.store.notebook?.cells().find(({ id }) => id === link.cell);
    return cell && (cell.has_output || link.state !== "set") ? link : { state: "idle" };
  }

  /** @param {import("./sentences.js").Link} link */
  statusText(link) {
    const first = recallFirst(this.store.entry);
    if (!this.live) return this.result ? `${first} Run this cell to try again.`.trim() : DEAD;
    if (this.problem && this.options.length) return this.problem;
    if (this.asked) return "Waiting for the kernel, which is busy…";
    if (!this.result) {
      const isEmpty = this.isPolling && !this.poll.hasVotes;
      return isEmpty ? "Type each count and Enter, or paste them all at once." : "";
    }
    const browse = this.options.length ? "Choose another option to read about it." : "";
    return `${first} ${describeLink(link) || browse}`.trim();
  }
}
