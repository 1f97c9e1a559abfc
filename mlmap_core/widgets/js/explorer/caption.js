// The text below the picture, and the buttons that take the picture or its call away.

import { make, makeButton, update } from "../shared/page.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Frame } from "./types.js" */

export class Caption {
  numbers = make("div", { className: "mlmap-numbers" });
  sentence = make("div", { className: "mlmap-sentence" });
  root = make("div", { className: "mlmap-readout" }, this.numbers, this.sentence);
  progress = make("progress", { ariaLabel: "Making the GIF", hidden: true });
  call = make("code", { className: "mlmap-call", hidden: true });
  /** @type {{name: HTMLElement, number: HTMLElement, widest: number}[]} */
  entries = [];

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    /**
     * @param {"png" | "gif"} format
     * @param {string} title
     */
    const download = (format, title) => {
      const label = format.toUpperCase();
      const button = makeButton(`↓ ${label}`, () => explorer.download(format), "mlmap-quiet");
      return Object.assign(button, { ariaLabel: `Download ${label}`, title });
    };
    this.gif = download("gif", "Download the animation");
    const showCall = () => {
      this.call.hidden = !this.call.hidden;
      toggle.ariaExpanded = String(!this.call.hidden);
    };
    const toggle = makeButton("Show the call", showCall, "mlmap-quiet");
    toggle.ariaExpanded = "false";
    this.takeaway = make("div", { className: "mlmap-takeaway" });
    this.takeaway.append(this.progress, download("png", "Download the picture"), this.gif, toggle);
  }

  /** @param {Frame} frame */
  show({ numbers, sentence, call, run }) {
    for (const { name } of this.entries.splice(numbers.length)) name.parentElement?.remove();
    for (const [index, [label, value]] of numbers.entries()) {
      const entry = this.entries[index] ?? this.addEntry();
      // A number keeps the most room it has needed, so that its neighbours stand still.
      entry.widest = Math.max(entry.name.textContent === label ? entry.widest : 0, value.length);
      update(entry.name, { textContent: label });
      update(entry.number, { textContent: value });
      update(entry.number.style, { minWidth: `${Math.min(entry.widest, 9)}ch` });
    }
    update(this.sentence, { textContent: sentence });
    update(this.call, { textContent: call });
    const { progress } = this.explorer;
    update(this.progress, { hidden: progress === null, value: progress ?? 0 });
    // A button that is really disabled would lose the focus.
    update(this.gif, { hidden: !run, ariaDisabled: String(progress !== null) });
  }

  addEntry() {
    const entry = {
      name: make("span", { className: "mlmap-name" }),
      number: make("strong"),
      widest: 0,
    };
    this.numbers.append(make("span", {}, entry.name, " ", entry.number));
    this.entries.push(entry);
    return entry;
  }
}
