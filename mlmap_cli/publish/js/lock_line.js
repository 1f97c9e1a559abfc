// The line beneath a recorded explorer's controls, which says why some are locked and how to go on.

import { make, makeButton, update } from "../../../mlmap_core/widgets/js/shared/page.js";

/** @import { Explorer } from "../../../mlmap_core/widgets/js/explorer/explorer.js" */
/** @import { Locks, ShownFrame } from "./kernel_stand_in.js" */

const REMEDIES = { end: "Go to the end", back: "Go back" };

/** @param {Locks} locks */
function reason({ controls, run, remedy }) {
  if (remedy === "end") return "More controls unlock at the end of the run.";
  if (!controls && !run) return "These pictures are recorded, so values go in steps.";
  if (!controls)
    return remedy ? "The whole run is not recorded." : "The whole run needs the notebook.";
  const locked = run ? "The whole run and the grey controls" : "The grey controls";
  return `${locked} ${remedy ? "are not recorded from here" : "need the notebook"}.`;
}

/** An explorer updates it as one of its views. */
export class LockLine {
  narrow = null;
  text = make("span", { role: "status" });

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.button = makeButton("", () => {
      const toEnd = { kind: "seek", value: Infinity };
      explorer.change(this.locks?.remedy === "end" ? toEnd : { kind: "back" });
    });
    this.button.hidden = true;
    this.root = make("div", { className: "lock-line", tabIndex: -1 }, this.text, this.button);
  }

  /** The first frame comes straight from its file, and has none. */
  get locks() {
    return /** @type {Partial<ShownFrame> | undefined} */ (this.explorer.frame)?.locks;
  }

  update() {
    const { locks, button } = this;
    if (!locks) return;
    if (!locks.remedy && button === document.activeElement) this.root.focus(); // or it is lost
    update(this.text, { textContent: reason(locks) });
    update(button, {
      hidden: !locks.remedy,
      textContent: locks.remedy ? REMEDIES[locks.remedy] : "",
    });
  }
}
