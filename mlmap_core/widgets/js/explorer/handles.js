// The handles on the picture that a mouse, a finger or the arrow keys can move.

import { make, update } from "../shared/page.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Handle } from "./types.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const TURNS = { n: 1, p: -1 };
const KEY_STEP = 0.008; // of the picture's width

export class Handles {
  /** @type {Map<string, {element: HTMLElement, place: string}>} by label */
  elements = new Map();
  /** @type {Handle[]} */
  handles = [];
  tabStop = ""; // many minor handles share one stop of the Tab key

  area = make("div", { className: "mlmap-handles" }); // lies exactly over the whole picture
  following = ""; // the label of the one that is under the pointer, ahead of the picture

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
  }

  /** Once the kernel has caught up, a handle that was let go returns to its place in the picture. */
  settle() {
    const { following, explorer } = this;
    const isBehind = explorer.changes.pending(`drag ${following}`) || explorer.reel.frames.length;
    if (!following || explorer.isHeld || isBehind) return;
    this.elements.get(following)?.element.classList.remove("mlmap-following");
    this.following = "";
  }

  get minorLabels() {
    return this.handles.filter(([, , , , minor]) => minor).map(([label]) => label);
  }

  /** @param {string} label */
  isLocked(label) {
    return Boolean(this.explorer.frame?.disabled.includes(`handle ${label}`));
  }

  /** @param {Handle[]} handles */
  show(handles) {
    this.handles = handles;
    const labels = new Set(handles.map(([label]) => label));
    for (const [label, { element }] of this.elements) {
      if (!labels.has(label) && this.elements.delete(label)) element.remove();
    }
    if (!labels.has(this.tabStop)) [this.tabStop] = this.minorLabels;
    for (const handle of handles) {
      const [label, left, top, , minor] = handle;
      const entry = this.elements.get(label) ?? this.add(handle);
      const place = { left: `${100 * left}%`, top: `${100 * top}%` };
      if (entry.place !== `${left} ${top}`) Object.assign(entry.element.style, place);
      entry.place = `${left} ${top}`;
      const tabIndex = !minor || label === this.tabStop ? 0 : -1;
      update(entry.element, { tabIndex, inert: this.isLocked(label) });
    }
  }

  /** @param {Handle} handle */
  add([label, , , along, minor]) {
    const keys = `arrow keys move it${minor ? ", N and P go to the next and previous" : ""}`;
    const element = make("div", {
      className: `mlmap-handle mlmap-along-${along} ${minor ? "mlmap-minor" : ""}`,
      role: "application", // so that a screen reader passes the arrow keys on
      tabIndex: -1,
      ariaLabel: label,
      ariaDescription: keys,
      title: `${label}: drag, or ${keys}`,
      onpointerdown: (event) => this.grab(event),
      onkeydown: (event) => this.press(label, minor, event),
    });
    // Chromium takes a quick drag for a fling, in spite of touch-action, and ignores the next tap.
    element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    const entry = { element, place: "" };
    this.elements.set(label, entry);
    this.area.append(element);
    return entry;
  }

  /** @param {PointerEvent} down */
  grab(down) {
    if (down.button !== 0) return;
    down.preventDefault();
    const { x, y, width, height } = this.area.getBoundingClientRect();
    /** @param {Handle} handle */
    const offset = ([, left, top]) => [
      down.clientX - x - left * width,
      down.clientY - y - top * height,
    ];
    // Handles overlap in a crowd of points. The nearest is the one that was meant.
    /** @param {Handle} handle */
    const distance = (handle) => Math.hypot(...offset(handle)) + (handle[4] ? 6 : 0);
    const free = this.handles.filter(([label]) => !this.isLocked(label));
    const handle = free.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const [[label], [dx, dy]] = [handle, offset(handle)];
    const element = /** @type {HTMLElement} */ (this.elements.get(label)?.element);
    element.focus({ preventScroll: true });
    element.classList.add("mlmap-held");
    this.elements.get(this.following)?.element.classList.remove("mlmap-following");
    this.explorer.hold(true);

    const holding = new AbortController();
    const options = { capture: true, signal: holding.signal };
    /** @param {PointerEvent} event */
    const move = ({ clientX, clientY, pointerId }) => {
      const place = { left: (clientX - dx - x) / width, top: (clientY - dy - y) / height };
      if (pointerId !== down.pointerId) return;
      element.style.setProperty("--pointer-left", `${100 * place.left}%`);
      element.style.setProperty("--pointer-top", `${100 * place.top}%`);
      element.classList.add("mlmap-following");
      this.following = label;
      this.explorer.change({ kind: "drag", label, ...place }, { key: `drag ${label}` });
    };
    const release = () => {
      holding.abort();
      element.classList.remove("mlmap-held");
      this.explorer.hold(false);
    };
    element.setPointerCapture(down.pointerId);
    window.addEventListener("pointermove", move, options);
    window.addEventListener("pointerup", release, options);
    window.addEventListener("pointercancel", release, options);
  }

  /**
   * @param {string} label
   * @param {boolean} minor
   * @param {KeyboardEvent} event
   */
  press(label, minor, event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const turn = minor && TURNS[event.key.toLowerCase()];
    if (event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      const step = KEY_STEP * (event.shiftKey ? 5 : 1);
      const shape = this.area.clientWidth / this.area.clientHeight;
      const request = { kind: "nudge", label, right: right * step, down: down * step * shape };
      this.explorer.change(request, { key: `nudge ${label}`, sums: ["right", "down"] });
    } else if (turn) {
      const labels = this.minorLabels;
      this.tabStop = labels.at((labels.indexOf(label) + turn) % labels.length) ?? "";
      this.show(this.handles);
      this.elements.get(this.tabStop)?.element.focus({ preventScroll: true });
    } else return;
    event.preventDefault();
  }
}
