// Where a stack of panels is too tall, one of them is shown at full size under the legend. The
// others follow it in a row, small but live, and each is a button that takes the large one's place.

import { make, update } from "../shared/page.js";

/** @import { Frame } from "./types.js" */

export class FoldedPanels {
  large = 0;
  whole = make("canvas"); // the whole stack is painted here, off the page
  root = make("div", { className: "mlmap-small-panels" });
  /** @type {HTMLButtonElement[]} */
  buttons = [];

  /** @param {() => void} repaint */
  constructor(repaint) {
    this.repaint = repaint;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Frame} frame the one that is painted on `whole`
   * @param {number} small the scale of the small panels
   * @returns {{shift: number, from: number, to: number}} as shares of the whole stack's height: how
   *   far the large panel has moved up, and where it lies
   */
  show(canvas, { inches, stack }, small) {
    const { legend = 0, titles = [] } = stack ?? {};
    const { width, height } = this.whole;
    const top = (legend / inches[1]) * height;
    const each = (height - top) / titles.length;
    if (this.large >= titles.length) this.large = 0;
    const others = [...titles.keys()].filter((index) => index !== this.large);
    update(canvas, { width, height: Math.round(top + each * (1 + small)) });

    const context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
    /** @type {(from: number, high: number, x: number, y: number, scale: number) => void} */
    const copy = (from, high, x, y, scale) => {
      const source = /** @type {const} */ ([0, Math.round(from), width, Math.ceil(high)]);
      context.drawImage(this.whole, ...source, x, Math.round(y), scale * width, scale * source[3]);
    };
    context.imageSmoothingEnabled = false;
    context.drawImage(this.whole, 0, 0, 1, 1, 0, 0, width, canvas.height); // the paper's colour
    context.imageSmoothingEnabled = true;
    context.imageSmoothingQuality = "high";
    copy(0, top, 0, 0, 1);
    copy(top + this.large * each, each, 0, top, 1);
    for (const button of this.buttons.splice(others.length)) button.remove();
    for (const [slot, index] of others.entries()) {
      const x = (1 - others.length * small) / 2 + slot * small;
      copy(top + index * each, each, x * width, top + each, small);
      this.buttons[slot] ??= this.root.appendChild(make("button", { type: "button" }));
      const label = `Enlarge ${titles[index] ? `the panel “${titles[index]}”` : `panel ${index + 1}`}`;
      update(this.buttons[slot], { ariaLabel: label, title: label });
      update(this.buttons[slot].style, { width: `${100 * small}%` });
      this.buttons[slot].onclick = () => {
        this.large = index;
        this.repaint();
      };
    }
    update(this.root.style, { height: `${(100 * small * each) / canvas.height}%` });
    const from = (top + this.large * each) / height;
    return { shift: (this.large * each) / height, from, to: from + each / height };
  }
}
