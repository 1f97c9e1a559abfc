// One place on the page where an explorer is shown. There may be several.

import { make, shareKeys, update } from "../shared/page.js";
import { Caption } from "./caption.js";
import { darkPaper } from "./colors.js";
import { Controls } from "./controls.js";
import { Fit, heightOf, paneOf } from "./fit.js";
import { FoldedPanels } from "./folded_panels.js";
import { Handles } from "./handles.js";
import { Painter } from "./painter.js";
import { PlayerBar } from "./player_bar.js";
import { SlideRoom } from "./slide_room.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Frame } from "./types.js" */

const NO_KERNEL = "This picture has lost its kernel. Run the cell again to bring it back to life.";
const THEME_NAMES = ["data-jp-theme-name", "data-jp-theme-light", "data-vscode-theme-name"];
const NARROW = 600; // CSS pixels
const WHOLE = { shift: 0, from: 0, to: 1 };
const WIDEST = 4096; // of the screen's own

export class View {
  /** @type {boolean | null} null while it cannot be seen */
  narrow = null;
  width = 0; // in the screen's own pixels
  shape = "";
  announcing = 0;
  fitting = 0;
  layout = "";
  /** @type {Element | null} */
  pane = null;
  wasMoving = false;
  removal = new AbortController();
  folded = new FoldedPanels(() => this.repaint());
  room = new SlideRoom();
  /** @type {Painter | null} */
  painter = null;
  /** @type {Frame | null} */
  painted = null;
  canvas = make("canvas", { role: "img" });
  area = make("div", { className: "mlmap-picture" }, this.canvas);
  error = make("div", { className: "mlmap-error mlmap-scrolls", role: "alert" });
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
    this.handles = new Handles(explorer);
    this.area.append(this.handles.area, this.folded.root, this.room.gauge);
    this.bar = new PlayerBar(explorer);
    this.caption = new Caption(explorer);
    const { toolbar, grid } = this.controls;
    const { root, takeaway, call } = this.caption;
    this.needKernel = [toolbar, grid, takeaway];
    this.bar.root.hidden = true;
    el.classList.add("mlmap-view");
    this.fit = new Fit(this.controls.root, this.area, root);
    el.append(this.controls.root, this.area, this.bar.root, this.error, this.notice);
    el.append(root, takeaway, call, this.announcer);
    shareKeys(el);

    this.sizes = new ResizeObserver((entries) => this.resized(entries));
    this.watchPicture();
    for (const part of [root, toolbar, grid, this.room.gauge]) this.sizes.observe(part);
    addEventListener("resize", () => this.fitSoon(), { signal: this.removal.signal });
    // A browser that is short of memory may blank a canvas, and the painter adds only what changes.
    for (const canvas of [this.canvas, this.folded.whole]) {
      canvas.addEventListener("contextrestored", () => this.repaint());
    }
    this.themes = new MutationObserver(() => this.repaint());
    this.themes.observe(document.body, { attributeFilter: THEME_NAMES });
  }

  get isOnSlide() {
    return Boolean(this.el.closest("[data-jp-deck-mode]"));
  }

  /** Its size is reported once when it is next in sight, and then at every change. */
  watchPicture() {
    // Not every browser can watch device pixels, which also change with zoom and between screens.
    const exact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    this.sizes.unobserve(this.area);
    this.sizes.observe(this.area, exact ? { box: "device-pixel-content-box" } : {});
  }

  /** @param {ResizeObserverEntry[]} entries */
  resized(entries) {
    const { clientWidth } = this.el;
    this.narrow = clientWidth ? clientWidth < NARROW && !this.isOnSlide : null;
    if (!clientWidth) return this.explorer.resized(); // out of the page, or on another slide
    const picture = entries.find(({ target }) => target === this.area);
    if (picture) {
      this.width = Math.min(Math.round(picture.contentRect.width * devicePixelRatio), WIDEST);
      this.repaint();
    }
    this.fitSoon();
    this.explorer.resized();
  }

  /** Resizing inside an observer's own callback would be reported as a loop. */
  fitSoon() {
    cancelAnimationFrame(this.fitting);
    this.fitting = requestAnimationFrame(() => {
      const { el, fit, painted, isOnSlide } = this;
      // A cell that is hidden reports nothing, nor when it comes back at the size that it had.
      if (!el.clientWidth) return this.watchPicture();
      if (!painted) return;
      if (this.pane !== paneOf(el)) {
        this.pane = paneOf(el);
        this.sizes.observe(this.pane);
      }
      // The readout may grow but does not shrink again, or the page would jump during a drag.
      const { root } = this.caption;
      const layout = `${el.clientWidth} ${isOnSlide} ${painted.narrow}`;
      if (layout !== this.layout) root.style.minHeight = "";
      this.layout = layout;
      if (!isOnSlide) update(root.style, { minHeight: `${root.offsetHeight}px` });
      const { small } = fit;
      if (isOnSlide) fit.release();
      else if (!this.explorer.isHeld) fit.apply(painted);
      if (fit.small !== small) this.repaint();
      this.explorer.resized();
    });
  }

  /** A refusal stands beside the control that it answers, and any other error under the picture. */
  showError() {
    const { error, refused } = this.explorer;
    const source = this.controls.sourceOf(refused);
    const parent = source ?? this.el;
    const isNew = this.error.parentNode !== parent || this.error.textContent !== error;
    if (this.error.parentNode !== parent)
      parent.insertBefore(this.error, source ? null : this.notice);
    update(this.error, { textContent: error });
    if (isNew && source) this.error.scrollIntoView({ block: "nearest" });
  }

  update() {
    const { frame, isMoving, live, answering, player, sliding, changes, reel } = this.explorer;
    if (!frame) return;
    if (frame !== this.painted) this.paint(frame);
    this.controls.show(frame);
    this.caption.show(frame);
    update(this.bar.root, { hidden: !frame.run });
    if (frame.run) this.bar.show(frame.run);
    this.showError();
    this.handles.settle();
    if (this.wasMoving && !isMoving) this.fitSoon();
    this.wasMoving = isMoving;
    update(this.notice, { textContent: live ? "" : NO_KERNEL });
    update(this.area.dataset, { mlmap: !live ? "dead" : answering ? "live" : "waiting" });
    const isBehind = sliding.aim || changes.pending() || reel.frames.length;
    update(this.area, { ariaBusy: String(Boolean(isBehind)) });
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
    const { inches, numbers, sentence, handles, stack } = frame;
    const small = (stack?.titles.length ?? 1) > 1 ? this.fit.small : 0;
    const height = heightOf(frame, small);
    if (this.shape !== `${inches[0]} / ${height}`) {
      this.shape = `${inches[0]} / ${height}`;
      this.area.style.setProperty("--shape", this.shape);
      this.area.classList.toggle("mlmap-stacked", frame.narrow);
      this.painter = null;
    }
    const canvas = small ? this.folded.whole : this.canvas;
    if (this.width) this.painter ??= new Painter(canvas, inches, this.width, darkPaper(this.area));
    this.painter?.paint(frame);
    const { shift, from, to } = small ? this.folded.show(this.canvas, frame, small) : WHOLE;
    update(this.folded.root, { hidden: !small });
    const percent = (100 * inches[1]) / height;
    update(this.handles.area.style, { top: `${-shift * percent}%`, height: `${percent}%` });
    this.canvas.ariaLabel = [...numbers.map((pair) => pair.join(": ")), sentence].join(". ");
    this.handles.show(handles.filter(([, , top]) => from <= top && top <= to));
    this.painted = frame;
  }

  remove() {
    this.sizes.disconnect();
    this.themes.disconnect();
    this.removal.abort();
    cancelAnimationFrame(this.fitting);
    clearTimeout(this.announcing);
    this.canvas.width = this.folded.whole.width = 0; // frees the pixels without waiting for the garbage collector
  }
}
