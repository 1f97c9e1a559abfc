// The list of slides by heading: go to one, or leave out a part.

import { LEGEND } from "./keys.js";
import { make } from "./page.js";
import { plannedMinutes } from "./plan.js";

/** @import {Part, Slide} from "./outline.js" */

export class Overview {
  node = make("dialog", { className: "mlmap-overview", ariaLabel: "Overview" });
  #total = make("strong", { role: "status" });
  #list = make("div", { className: "mlmap-parts" });

  /** @param {import("./show.js").Show} show */
  constructor(show) {
    this.show = show;
    const close = make("button", { type: "button", onclick: () => this.close() }, "Close");
    const hint = make("span", {}, "Untick a part to leave it out.");
    const header = make("header", {}, this.#total, hint, close);
    this.node.append(header, this.#list, make("footer", {}, LEGEND));
  }

  get isOpen() {
    return this.node.open;
  }

  open() {
    this.show.readAgain(); // an edit that ended a moment ago may not have been read yet
    this.#draw();
    this.node.showModal();
    /** @type {HTMLElement | null} */ (this.node.querySelector("[aria-current]"))?.focus();
  }

  close() {
    if (!this.isOpen) return;
    this.node.close();
    this.show.takeFocus();
  }

  /** @param {number} distance */
  moveFocus(distance) {
    /** @type {HTMLElement[]} */
    const stops = Array.from(this.#list.querySelectorAll(":enabled"));
    const here = stops.indexOf(/** @type {HTMLElement} */ (this.node.ownerDocument.activeElement));
    stops[here + distance]?.focus();
  }

  #draw() {
    const { parts, slides } = this.show;
    const minutes = plannedMinutes(parts);
    const count = slides.length === 1 ? "1 slide" : `${slides.length} slides`;
    this.#total.textContent = minutes ? `${count}, ${minutes} minutes` : count;
    this.#list.replaceChildren(...parts.map((part, index) => this.#makePart(part, index)));
  }

  /** @type {(part: Part, index: number) => HTMLElement} */
  #makePart(part, index) {
    const tick = make("input", {
      type: "checkbox",
      checked: !part.leftOut,
      disabled: !part.leftOut && part.slides.length === this.show.slides.length,
      ariaLabel: `Include ${part.name}`,
      onchange: () => {
        this.show.leaveOut(this.show.parts[index], !tick.checked);
        this.#draw();
        this.#list.querySelectorAll("input")[index].focus();
      },
    });
    const [first, ...others] = part.slides.map((slide) => this.#makeLink(slide));
    const minutes = make("small", {}, part.minutes === undefined ? "" : `${part.minutes} min`);
    return make("section", {}, make("div", {}, first, minutes, tick), ...others);
  }

  /** @param {Slide} slide */
  #makeLink(slide) {
    const onclick = () => {
      this.close();
      this.show.jumpToSlide(slide);
    };
    const ariaCurrent = slide === this.show.step?.slide ? "true" : null;
    return make(
      "button",
      { type: "button", disabled: !slide.number, title: slide.heading, ariaCurrent, onclick },
      make("span", {}, slide.number ? String(slide.number) : ""),
      ` ${slide.heading}`,
    );
  }
}
