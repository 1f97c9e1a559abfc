// The presenter's window: notes, the next slide and the clock. The slides' page draws it.

import { copyStyles, copyText, previewOf } from "./copies.js";
import { makeFooter } from "./footer.js";
import { listenToKeys } from "./keys.js";
import { remember } from "./memory.js";
import { Overview } from "./overview.js";
import { make } from "./page.js";
import { describePace } from "./plan.js";

// By its name a reloaded page finds the window again, on whichever screen it is.
const WINDOW_NAME = "mlmap-presenter";
const BLOCKED =
  "The browser blocked the presenter's window. Allow pop-ups here, and press S again.";
const ORPHANED = "The slides have closed. If they are being reloaded, this window will follow.";

export class Presenter {
  /** @type {Window | null} */
  #window = null;

  /** @param {import("./show.js").Show} show */
  constructor(show) {
    this.show = show;
  }

  open() {
    if (this.#window && !this.#window.closed) return this.#window.focus();
    const popup = window.open("", WINDOW_NAME, "popup,width=1100,height=680");
    this.#window = popup;
    remember({ presenterOpen: Boolean(popup) });
    if (!popup) {
      const notice = { message: BLOCKED, type: "warning", options: { autoClose: 8000 } };
      return void this.show.commands.execute("apputils:notify", notice);
    }
    // A blank window starts in quirks mode, where formulas and tables are laid out differently.
    popup.document.open();
    popup.document.write("<!doctype html><html lang=en><title>Presenter's window</title><body>");
    popup.document.close();
    const closed = new AbortController();
    const signal = AbortSignal.any([closed.signal, this.show.signal]);
    const forget = () => {
      closed.abort();
      this.#window = null;
      remember({ presenterOpen: false });
    };
    popup.addEventListener("pagehide", forget, { signal });
    addEventListener("pagehide", () => popup.document.body.replaceChildren(ORPHANED), { signal });
    fill(popup, this.show, signal);
  }

  close() {
    this.#window?.close();
    remember({ presenterOpen: false });
  }
}

/**
 * @param {Window} popup
 * @param {import("./show.js").Show} show
 * @param {AbortSignal} signal
 */
function fill(popup, show, signal) {
  const place = make("p", { className: "mlmap-place" });
  const heading = make("h1");
  const notes = make("div", { className: "mlmap-notes" });
  const clock = make("time", { role: "timer" });
  const pace = make("p", { className: "mlmap-pace" });
  const nextHeading = make("h2");
  const next = make("div", { className: "mlmap-preview", inert: true });
  const resetClock = () => {
    show.setClock(Date.now());
    tick();
  };
  const reset = make("button", { type: "button", onclick: resetClock }, "Reset the clock");
  const overview = new Overview(show);
  const root = make(
    "div",
    { className: "mlmap-presenter" },
    make("main", {}, place, heading, notes),
    make(
      "aside",
      {},
      make("div", { className: "mlmap-clock" }, clock, reset),
      pace,
      nextHeading,
      next,
    ),
    makeFooter(show, overview, { onScreen: false, signal }),
    overview.node,
  );

  function tick() {
    const seconds = Math.floor((Date.now() - (show.startedAt ?? Date.now())) / 1000);
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    pace.textContent = show.step
      ? describePace(show.parts, show.step.slide.part, seconds / 60)
      : "";
    if (show.startedAt === undefined) pace.textContent = "The clock starts when you move on.";
  }

  let drawn = /** @type {unknown[]} */ ([]);
  function draw() {
    tick();
    const { step, slides, recovery } = show;
    if (!step) return;
    const { slide } = step;
    const steps = `step ${slide.steps.indexOf(step) + 1} of ${slide.steps.length}`;
    place.textContent = `Slide ${slide.number} of ${slides.length}`;
    if (slide.steps.length > 1) place.append(`, ${steps}`);
    if (show.blank) place.append(make("mark", {}, "The screen is black"));
    if (drawn[0] === slide && drawn[1] === recovery.state) return;
    drawn = [slide, recovery.state];
    const following = slides[slide.number];
    heading.textContent = slide.heading;
    nextHeading.textContent = following ? "Next slide" : "This is the last slide";
    copyCells();
    notes.scrollTop = 0;
    // After a reload, JupyterLab is still typesetting the cells that are copied here.
    originals.disconnect();
    for (const { node } of [...slide.notes, ...(following?.cells ?? [])]) {
      originals.observe(node, { childList: true, subtree: true });
    }
  }

  function copyCells() {
    const slide = show.step?.slide;
    if (!slide || signal.aborted) return;
    const following = show.slides[slide.number];
    notes.replaceChildren(...slide.notes.map(copyText));
    next.replaceChildren(following ? previewOf(following) : "");
    copyStyles(popup.document);
  }

  let copyTimer = 0;
  const originals = new MutationObserver(() => {
    clearTimeout(copyTimer);
    copyTimer = setTimeout(copyCells, 100);
  });
  signal.addEventListener("abort", () => originals.disconnect());

  popup.document.body.replaceChildren(root);
  listenToKeys(show, overview, root, signal);
  show.addEventListener("change", draw, { signal });
  const timer = popup.setInterval(tick, 500);
  signal.addEventListener("abort", () => popup.clearInterval(timer));
  draw();
}
