// Takes over a lesson while jupyterlab-slideshow presents it. That extension clears the screen and
// supplies the toolbar button. Which cells show is decided here, because it goes by the active cell
// alone: a click on an explorer would hide the fragments below.

import { fitPictures } from "./fit.js";
import { listen } from "./input.js";
import { hidesCode, readSteps, usesMlmap } from "./outline.js";

export function improveSlides(panel, commands) {
  let show = null;
  function follow() {
    const presenting = !panel.isDisposed && panel.hasClass("jp-Deck");
    if (presenting && !show && usesMlmap(panel.content)) {
      show = new Show(panel, commands);
    } else if (!presenting && show) {
      show.end();
      show = null;
    }
  }
  new MutationObserver(follow).observe(panel.node, { attributeFilter: ["class"] });
  panel.context.ready.then(follow); // a reloaded page resumes the show before it has the cells
  panel.disposed.connect(follow);
}

class Show {
  constructor(panel, commands) {
    this.panel = panel;
    this.commands = commands;
    this.notebook = panel.content;
    this.cellList = panel.model.cells;
    this.listeners = new AbortController();
    this.onSlide = [];
    this.footer = this.makeFooter();
    document.body.classList.add("mlmap-presenting");
    panel.addClass("mlmap-slides");
    panel.node.append(this.footer);
    listen(this, panel, this.listeners.signal);
    this.notebook.activeCellChanged.connect(this.followActiveCell, this);
    this.cellList.changed.connect(this.readCells, this);
    this.readCells();
    // Run All leaves the cursor in the last cell, and no talk starts there.
    if (this.notebook.activeCell === this.notebook.widgets.at(-1)) this.goTo(0);
    this.takeFocus();
  }

  readCells() {
    this.steps = readSteps(this.notebook);
    for (const cell of this.notebook.widgets) {
      cell.toggleClass("mlmap-no-code", hidesCode(cell));
      // jupyterlab-slideshow focuses the active cell at every autosave and change of cell, which
      // would take the keys away from a slider in use.
      cell.node.focus = () => {
        if (cell.node.querySelector(".jp-OutputArea:focus-within")) return;
        HTMLElement.prototype.focus.call(cell.node, { preventScroll: true });
      };
    }
    this.goTo(this.stepOfActiveCell());
  }

  /** The step that holds the active cell or, if that is for reading only, the one before it. */
  stepOfActiveCell() {
    const { widgets, activeCellIndex } = this.notebook;
    return this.steps.findLastIndex(({ cells }) => widgets.indexOf(cells[0]) <= activeCellIndex);
  }

  /** Shift+Enter and links move the show. A click on something already shown does not. */
  followActiveCell() {
    if (!this.notebook.activeCell?.hasClass("mlmap-shown")) this.goTo(this.stepOfActiveCell());
  }

  move(distance) {
    if (this.panel.hasClass("mlmap-blank")) return this.toggleBlank();
    this.goTo(this.position + distance);
    this.takeFocus();
  }

  goTo(position) {
    this.position = Math.max(0, Math.min(position, this.steps.length - 1));
    const slide = this.steps[this.position]?.slide ?? { cells: [], number: 0 };
    const soFar = this.steps.slice(0, this.position + 1).flatMap((step) => step.cells);
    for (const cell of this.notebook.widgets) {
      const onSlide = slide.cells.includes(cell);
      const shown = onSlide && soFar.includes(cell);
      if (cell.hasClass("mlmap-shown") && !shown) pauseAnimations(cell.node);
      cell.toggleClass("mlmap-on-slide", onSlide);
      cell.toggleClass("mlmap-shown", shown);
    }
    if (slide.cells !== this.onSlide) {
      this.onSlide = slide.cells;
      this.stopFitting?.();
      const stage = this.notebook.outerNode;
      stage.scrollTo(0, 0);
      this.stopFitting = fitPictures(stage, slide.cells.map((cell) => cell.node));
    }
    const count = this.steps.at(-1)?.slide.number ?? 0;
    this.footer.querySelector("output").textContent = `${slide.number} / ${count}`;
    this.footer.style.setProperty("--progress", (this.position + 1) / this.steps.length);
    Object.assign(this.footer.dataset, { step: this.position + 1, steps: this.steps.length });
  }

  /** Gives the keys back to the show, and makes the newest cell the one that Ctrl+Enter runs. */
  takeFocus() {
    const cell = this.steps[this.position]?.cells.at(-1);
    if (!cell) return;
    document.activeElement.blur();
    this.notebook.mode = "command";
    this.notebook.deselectAll();
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    cell.node.focus();
  }

  /** Runs every cell and stays on this slide, where the stock command would go to the last. */
  runAll() {
    const { position } = this;
    void this.commands.execute("notebook:run-all-cells");
    this.goTo(position);
    this.takeFocus();
  }

  toggleBlank() {
    this.panel.toggleClass("mlmap-blank");
  }

  toggleFullScreen() {
    if (document.fullscreenElement) void document.exitFullscreen();
    else void document.documentElement.requestFullscreen();
  }

  exit() {
    void this.commands.execute("deck:stop");
  }

  makeFooter() {
    const footer = document.createElement("nav");
    footer.className = "mlmap-slide-footer";
    footer.ariaLabel = "Slides";
    const actions = {
      "Run all": () => this.runAll(),
      "Full screen": () => this.toggleFullScreen(),
      Exit: () => this.exit(),
      Back: () => this.move(-1),
      Next: () => this.move(1),
    };
    for (const [textContent, onclick] of Object.entries(actions)) {
      footer.append(Object.assign(document.createElement("button"), { textContent, onclick }));
    }
    footer.append(document.createElement("output"));
    return footer;
  }

  end() {
    this.listeners.abort();
    this.stopFitting();
    this.footer.remove();
    this.cellList.changed.disconnect(this.readCells, this);
    document.body.classList.remove("mlmap-presenting");
    if (this.panel.isDisposed) return;
    this.notebook.activeCellChanged.disconnect(this.followActiveCell, this);
    this.panel.node.classList.remove("mlmap-slides", "mlmap-blank");
    for (const { node } of this.notebook.widgets) {
      pauseAnimations(node);
      node.classList.remove("mlmap-on-slide", "mlmap-shown", "mlmap-no-code");
      node.style.removeProperty("--mlmap-picture-height");
      delete node.focus;
    }
    // Wait for the notebook to be laid out again, then open it where the show stopped.
    const top = Math.max(0, this.notebook.widgets.indexOf(this.onSlide[0]));
    requestAnimationFrame(() => this.notebook.scrollToItem(top, "start"));
  }
}

function pauseAnimations(node) {
  for (const button of node.querySelectorAll(".mlmap-player button")) {
    if ((button.ariaLabel ?? button.textContent).trim() === "Pause") button.click();
  }
}
