// One place on the page where an explorer is shown. There may be several.

import { make, shareKeys, update } from "../shared/page.js";
import { Caption } from "./caption.js";
import { darkPaper } from "./colors.js";
import { Controls } from "./controls.js";
import { Handles } from "./handles.js";
import { Painter } from "./painter.js";
import { PlayerBar } from "./player_bar.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Frame } from "./types.js" */

const NO_KERNEL = "This picture has lost its kernel. Run the cell again to bring it back to life.";
const THEME_NAMES = ["data-jp-theme-name", "data-jp-theme-light", "data-vscode-theme-name"];
const NARROW = 600; // CSS pixels
const WIDEST = 4096; // of the screen's own

export class View {
  /** @type {boolean | null} null while it cannot be seen */
  narrow = null;
  width = 0; // in the screen's own pixels
  shape = "";
  announcing = 0;
  /** @type {Painter | null} */
  painter = null;
  /** @type {Frame | null} */
  painted = null;
  canvas = make("canvas", { role: "img" });
  area = make("div", { className: "mlmap-picture" }, this.canvas);
  error = make("div", { className: "mlmap-error", role: "alert" });
  notice = make("div", { className: "mlmap-notice", role: "status" });
  announcer = make("div", { className: "mlmap-unseen", ariaLive: "polite" });

  /**
   * @param {Explorer} explorer
   * @param {HTMLElement} el
   */
  constructor(explorer, el) {
    this.explorer = explorer;
    this.el = el;
    this.controls = new Controls(explorer);
    this.handles = new Handles(this.area, explorer);
    this.bar = new PlayerBar(explorer);
    this.caption = new Caption(explorer);
    const { toolbar, grid } = this.controls;
    const { root, takeaway, call } = this.caption;
    this.needKernel = [toolbar, grid, takeaway];
    this.bar.root.hidden = true;
    el.classList.add("mlmap-view");
    el.append(toolbar, grid, this.area, this.bar.root, this.error, this.notice);
    el.append(root, takeaway, call, this.announcer);
    shareKeys(el);

    this.sizes = new ResizeObserver((entries) => this.resized(entries));
    // Not every browser can watch device pixels, which also change with zoom and between screens.
    const exact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    this.sizes.observe(this.area, exact ? { box: "device-pixel-content-box" } : {});
    this.sizes.observe(root);
    this.themes = new MutationObserver(() => this.repaint());
    this.themes.observe(document.body, { attributeFilter: THEME_NAMES });
  }

  /** @param {ResizeObserverEntry[]} entries */
  resized(entries) {
    const onSlide = Boolean(this.el.closest("[data-jp-deck-mode]"));
    const { root } = this.caption;
    this.narrow = this.el.clientWidth ? this.el.clientWidth < NARROW && !onSlide : null;
    for (const { target, contentRect } of entries) {
      if (!contentRect.width) continue; // scrolled out of the page, or on another slide
      if (target === this.area) {
        this.width = Math.min(Math.round(contentRect.width * devicePixelRatio), WIDEST);
        root.style.minHeight = "";
        this.repaint();
      } else if (!onSlide) {
        // The readout may grow but does not shrink again, or the page would jump during a drag.
        requestAnimationFrame(() => update(root.style, { minHeight: `${contentRect.height}px` }));
      }
    }
    this.explorer.resized();
  }

  update() {
    const { frame, error, live, answering, player, sliding, changes } = this.explorer;
    if (!frame) return;
    if (frame !== this.painted) this.paint(frame);
    this.controls.show(frame);
    this.caption.show(frame);
    update(this.bar.root, { hidden: !frame.run });
    if (frame.run) this.bar.show(frame.run);
    update(this.error, { textContent: error });
    update(this.notice, { textContent: live ? "" : NO_KERNEL });
    update(this.area.dataset, { mlmap: !live ? "dead" : answering ? "live" : "waiting" });
    update(this.area, { ariaBusy: String(Boolean(sliding.aim) || changes.pending()) });
    for (const part of this.needKernel) update(part, { inert: !live });
    update(this.bar.root, { inert: !live || Boolean(frame.run?.frozen) });
    clearTimeout(this.announcing);
    if (!player.playing && this.el.contains(document.activeElement)) {
      const announce = () => update(this.announcer, { textContent: this.canvas.ariaLabel ?? "" });
      this.announcing = window.setTimeout(announce, 600);
    }
  }

  repaint() {
    this.painter = null;
    if (this.painted) this.paint(this.painted);
  }

  /** @param {Frame} frame */
  paint(frame) {
    const { inches, numbers, sentence, handles } = frame;
    if (this.shape !== inches.join(" / ")) {
      this.shape = inches.join(" / ");
      this.area.style.setProperty("--shape", this.shape);
      this.area.classList.toggle("mlmap-stacked", inches[0] < 6);
      this.painter = null;
    }
    if (this.width)
      this.painter ??= new Painter(this.canvas, inches, this.width, darkPaper(this.area));
    this.painter?.paint(frame);
    this.canvas.ariaLabel = [...numbers.map((pair) => pair.join(": ")), sentence].join(". ");
    this.handles.show(handles);
    this.painted = frame;
  }

  remove() {
    this.sizes.disconnect();
    this.themes.disconnect();
    clearTimeout(this.announcing);
    this.canvas.width = 0; // frees the pixels without waiting for the garbage collector
  }
}
