// The show of hands: beside the options, a column of counts for each round, and their bars.

import { make, quote, update } from "../shared/page.js";
import { faultOf, isReadable, LETTERS, readTyped, sharesOf, totalOf } from "./counts.js";
import { readPasted } from "./paste.js";

/** @typedef {import("./store.js").Round} Round */

export const ROUND_NAMES = ["First vote", "Second vote"];
const STEPS = new Map([
  ["Enter", 1],
  ["ArrowDown", 1],
  ["ArrowUp", -1],
]);

/**
 * Each option has three rows of the grid, below the legend: its own, one for its votes on a narrow
 * card, and one for a refusal.
 * @param {HTMLElement} node
 * @param {number} option
 */
export function placeInRow(node, option) {
  node.style.setProperty("--row", String(3 * option + 2));
}

export class Poll {
  /** @type {Column[]} */
  columns = [];
  legend = make("div", { className: "mlmap-legend" });
  refusal = make("div", { className: "mlmap-refusal", role: "alert" });
  /** @type {{text: string, field: HTMLInputElement} | null} why the last paste was refused */
  refusedPaste = null;
  /** @type {{label: string, undo: () => void, holds: () => boolean} | null} */
  #lastLoss = null;

  /**
   * @param {import("./store.js").Store} store
   * @param {HTMLElement} grid
   * @param {{onChange: () => void, onCounted: () => void}} listeners
   */
  constructor(store, grid, listeners) {
    this.store = store;
    this.grid = grid;
    this.listeners = listeners;
    grid.append(this.legend, this.refusal);
  }

  get rounds() {
    return this.store.entry.votes;
  }

  get hasVotes() {
    return this.rounds.some(totalOf);
  }

  addRound() {
    if (this.rounds.length === ROUND_NAMES.length) return;
    this.setRound(this.rounds.length, readTyped(this.store.wording.options.map(() => "")));
    this.columns.at(-1)?.inputs[0].focus();
  }

  /**
   * @param {number} index
   * @param {Round} round
   */
  setRound(index, round) {
    this.store.change({ votes: Object.assign([...this.rounds], { [index]: round }) });
  }

  /** How to get back the votes that were just cleared or pasted over, until they change again. */
  get undoable() {
    if (!this.#lastLoss?.holds()) this.#lastLoss = null;
    return this.#lastLoss;
  }

  clear() {
    const { store } = this;
    const before = store.entries;
    store.clearVotes();
    const after = JSON.stringify(store.entries);
    const holds = () => JSON.stringify(store.entries) === after;
    this.#lastLoss = { label: "Undo Clear votes", undo: () => store.save(before), holds };
  }

  /**
   * @param {Column} column
   * @param {Round} round
   */
  #replace(column, round) {
    const votes = this.rounds;
    column.fill(round);
    this.setRound(column.index, round);
    const after = JSON.stringify(this.rounds);
    if (!totalOf(votes[column.index]) || JSON.stringify(votes) === after) return;
    const holds = () => JSON.stringify(this.rounds) === after;
    this.#lastLoss = { label: "Undo the paste", undo: () => this.store.change({ votes }), holds };
  }

  /** The first thing that needs correcting, with the field in which to do it. */
  get fault() {
    for (const { inputs } of this.columns) {
      const field = inputs.find((input) => !isReadable(input.value));
      const text = field
        ? `Correct ${quote(field.value)}: type a count of at most six digits, or a share such as 40%.`
        : faultOf(readTyped(inputs.map((input) => input.value)));
      if (text) return { text, field: field ?? inputs[0] };
    }
    return null;
  }

  /**
   * Several numbers fill the round that has the focus, or else the last.
   * @param {ClipboardEvent} event
   */
  paste(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const focused = this.columns.find(({ inputs }) => inputs.some((i) => i === event.target));
    const column = focused ?? this.columns.at(-1);
    if (!column || isReadable(text)) return;
    event.preventDefault();
    try {
      this.#replace(column, readPasted(text, this.store.wording.options));
      this.refusedPaste = null;
    } catch (error) {
      const field = column.inputs.find((input) => input === event.target) ?? column.inputs[0];
      const { message } = /** @type {Error} */ (error);
      this.refusedPaste = { text: `Nothing was pasted. ${message}`, field };
    }
    this.listeners.onChange();
    if (!this.refusedPaste) this.listeners.onCounted();
  }

  /**
   * The wrong option with the most hands in the last round that had any, or null.
   * @param {number} answer
   */
  favouriteMistake(answer) {
    const wrong = this.rounds.map(({ values }) => values.map(Number).with(answer, 0));
    const votes = wrong.findLast((values) => values.some(Boolean));
    return votes ? votes.indexOf(Math.max(...votes)) : null;
  }

  draw() {
    const { rounds, columns } = this;
    while (columns.length > rounds.length) columns.pop()?.remove();
    while (columns.length < rounds.length) columns.push(new Column(this, columns.length));
    this.grid.dataset.rounds = String(rounds.length);
    this.legend.hidden = !rounds.length;
    const longest = Math.max(1, ...rounds.flatMap(sharesOf));
    for (const column of columns) column.draw(rounds[column.index], longest);
    if (!this.refusedPaste?.field.isConnected) this.refusedPaste = null;
    const { text = "", field } = this.refusedPaste ?? this.fault ?? {};
    update(this.refusal, { textContent: text, hidden: !text });
    this.refusal.style.setProperty("--row", field?.style.getPropertyValue("--row") ?? "");
  }
}

/** The fields and bars of one round. */
class Column {
  /**
   * @param {Poll} poll
   * @param {number} index
   */
  constructor(poll, index) {
    this.poll = poll;
    this.index = index;
    this.name = make("span", { className: "mlmap-round" });
    this.inputs = poll.store.wording.options.map((_, option) => this.makeInput(option));
    this.tracks = this.inputs.map((input, option) => {
      const share = make("span", { className: "mlmap-share" });
      const bar = make("span", { className: "mlmap-bar" });
      const track = make("div", { className: "mlmap-track" }, bar, share);
      placeInRow(input, option);
      placeInRow(track, option);
      poll.grid.append(input, track);
      return { track, share };
    });
    this.nodes = [this.name, ...this.inputs, ...this.tracks.map(({ track }) => track)];
    for (const node of this.nodes) node.dataset.round = String(index);
    poll.legend.append(this.name);
  }

  /** @param {number} option */
  makeInput(option) {
    const { poll } = this;
    return make("input", {
      className: "mlmap-count",
      inputMode: "numeric",
      autocomplete: "off",
      ariaLabel: `${ROUND_NAMES[this.index]}, hands for ${LETTERS[option]}`,
      oninput: () => {
        poll.refusedPaste = null;
        poll.setRound(this.index, this.typed);
        poll.listeners.onChange();
      },
      onkeydown: (event) => {
        const step = STEPS.get(event.key);
        if (!step || event.ctrlKey || event.metaKey) return;
        if (event.shiftKey && event.key !== "Enter") return;
        event.preventDefault();
        const next = this.inputs[option + step];
        next?.focus();
        next?.select();
        if (!next && step > 0) poll.listeners.onCounted();
      },
    });
  }

  get typed() {
    return readTyped(this.inputs.map((input) => input.value));
  }

  /** @param {Round} round */
  fill({ unit, values }) {
    this.inputs.forEach((input, option) => {
      const value = values[option];
      input.value = value === null ? "" : `${value}${unit === "percent" ? "%" : ""}`;
    });
  }

  /**
   * @param {Round} round
   * @param {number} longest the share that fills a track
   */
  draw(round, longest) {
    // What is typed stays as typed, unless the votes were changed from elsewhere.
    if (String(this.typed.values) !== String(round.values)) this.fill(round);
    const total = totalOf(round);
    const hands = total && round.unit === "count" ? ` (${total})` : "";
    update(this.name, { textContent: ROUND_NAMES[this.index] + hands });
    sharesOf(round).forEach((percent, option) => {
      const { track, share } = this.tracks[option];
      const input = this.inputs[option];
      input.ariaInvalid = String(!isReadable(input.value));
      input.style.width = `${Math.max(3, Math.min(input.value.length, 8) + 0.7)}ch`;
      track.style.setProperty("--length", String(percent / longest));
      update(share, { textContent: total ? `${Math.round(percent)}%` : "" });
    });
  }

  remove() {
    for (const node of this.nodes) node.remove();
  }
}
