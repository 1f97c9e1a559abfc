// The bottom edge of a window: the show's buttons, the slide's number, and news of the kernel.

import { make } from "./page.js";
import { errorOf } from "./recovery.js";

/** @import {Show} from "./show.js" */

/** @type {Record<string, [string, string]>} What to say, and the button that mends it. */
const TROUBLES = {
  "not run": ["Some explorers or questions are not running yet.", "Run all"],
  lost: ["The kernel that ran these slides has stopped.", "Bring the show back"],
  unreachable: ["Jupyter did not start a kernel. Is its server running?", "Try again"],
};

/**
 * @param {Show} show
 * @param {import("./overview.js").Overview} overview The one in this window.
 * @param {{onScreen?: boolean, signal?: AbortSignal}} [options]
 */
export function makeFooter(show, overview, { onScreen = true, signal = show.signal } = {}) {
  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) => make("button", { type: "button", onclick }, label);
  const screenButtons = [
    button("Presenter's window", () => show.presenter.open()),
    button("Edit code", () => show.editing.open()),
    button("Edit text", () => show.editing.openText()),
    button("Run all", () => show.recovery.runAll()),
    button("Full screen", () => show.toggleFullScreen()),
    button("Exit", () => show.exit()),
  ];
  const jumpBack = button("", () => show.jumpBack());
  const number = make("output");
  const news = make("span", { role: "status" });
  const mend = button("", () => show.recovery.runAll().finally(() => show.takeFocus()));
  const dismiss = button("Dismiss", () => {
    show.recovery.dismissFailures();
    show.takeFocus();
  });
  const notice = make("div", { className: "mlmap-recovery" }, news, mend, dismiss);
  const footer = make(
    "nav",
    { className: "mlmap-slide-footer", ariaLabel: "Slides" },
    notice,
    jumpBack,
    button("Overview", () => overview.open()),
    button("Save polls", () => show.commands.execute("mlmap:save-polls")),
    ...(onScreen ? screenButtons : []),
    button("Back", () => show.move(-1)),
    button("Next", () => show.move(1)),
    number,
  );

  function draw() {
    const { position, steps, slides, typed, origin, recovery } = show;
    number.value = `${show.step?.slide.number ?? 0} / ${slides.length}`;
    if (typed) number.value = `${slides[Number(typed) - 1] ? "Go to" : "No"} slide ${typed}`;
    number.classList.toggle("mlmap-typed", Boolean(typed));
    footer.style.setProperty("--progress", String((position + 1) / steps.length));
    Object.assign(footer.dataset, { step: position + 1, steps: steps.length });
    jumpBack.hidden = !origin;
    if (origin) jumpBack.textContent = `Return to ${steps[show.positionOf(origin)]?.slide.number}`;

    dismiss.hidden = recovery.state !== "fine";
    notice.hidden = recovery.state === "fine" && !recovery.failures.length;
    notice.ariaBusy = String(recovery.state === "running");
    const [message, remedy] = TROUBLES[recovery.state] ?? [progress(), ""];
    if (news.textContent !== message) news.textContent = message;
    Object.assign(mend, { textContent: remedy, hidden: !remedy });
  }

  function progress() {
    if (show.recovery.state !== "running") return describeFailures(show);
    const left = show.recovery.cellsToRun;
    return left ? `Running the cells: ${left} to go.` : "Waiting for the kernel.";
  }

  show.addEventListener("change", draw, { signal });
  draw();
  return footer;
}

/** @param {Show} show */
function describeFailures(show) {
  const [first, ...later] = show.recovery.failures;
  if (!first) return "";
  /** @param {import("./outline.js").Cell} cell */
  const slideOf = (cell) => show.steps[show.positionOf(cell)]?.slide;
  const slide = slideOf(first);
  const place = slide?.cells.includes(first) ? "on" : "off the slides, near";
  const cause = `The code ${place} slide ${slide?.number}, “${slide?.heading}”, raised ${errorOf(first)}.`;
  if (!later.length) return `${cause} Every other cell has run.`;
  const numbers = [...new Set(later.map((cell) => slideOf(cell)?.number))];
  const listed = numbers.slice(0, 5).join(", ") + (numbers.length > 5 ? "…" : "");
  return `${cause} Later code failed too, at slide${numbers.length > 1 ? "s" : ""} ${listed}.`;
}
