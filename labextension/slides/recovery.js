// Notices when the kernel no longer has the show's explorers and questions, and brings them back.

import { callsWidget, isCode, sourceOf } from "./outline.js";
import { connect } from "./page.js";
import { hasTag } from "./tags.js";

/** @typedef {"fine" | "not run" | "lost" | "unreachable" | "running"} State */

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];
const START_PATIENCE = 20_000; // ms, after which a kernel that does not answer is restarted anyway

export class Recovery {
  /** @type {State} */
  state = "fine";
  /** @type {any[]} */
  #failed = [];
  #recovering = false;
  #restartedItself = false;
  #latestCheck = 0;

  /**
   * @param {any} panel
   * @param {import("./plugin.js").Jupyter} jupyter
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(panel, { NotebookActions, Dialog }, signal, onChange) {
    this.notebook = panel.content;
    this.session = panel.sessionContext;
    this.actions = NotebookActions;
    this.signal = signal;
    this.onChange = onChange;

    connect(this.session.statusChanged, signal, (status) => {
      if (ENDINGS.includes(status)) this.#report("lost");
      if (status !== "autorestarting") return;
      this.#restartedItself = true;
      // Our button takes the place of JupyterLab's "Kernel Restarting" dialog.
      setTimeout(() => Dialog.tracker.forEach((/** @type {any} */ dialog) => void dialog.reject()));
    });
    // A restart from outside the page changes no status. The old process says goodbye, unless it
    // is killed, and the new one signs its messages with another name.
    let signature = "";
    connect(this.session.iopubMessage, signal, ({ header }) => {
      if (header.msg_type === "shutdown_reply") {
        this.#restartedItself = false;
        this.#report("lost");
      } else if (signature && header.session !== signature) this.check();
      signature = header.session;
    });
    for (const change of [this.session.kernelChanged, this.session.connectionStatusChanged]) {
      connect(change, signal, () => this.check());
    }
    for (const run of [NotebookActions.executionScheduled, NotebookActions.executed]) {
      connect(run, signal, ({ notebook }) => notebook === this.notebook && this.check());
    }
    this.check();
  }

  /** @returns {any[]} */
  get codeCells() {
    return this.notebook.widgets.filter(isCode);
  }

  get isLost() {
    return this.state === "lost" || this.state === "unreachable";
  }

  get cellsToRun() {
    return this.codeCells.filter((cell) => cell.model.executionState === "running").length;
  }

  /** The cells that failed when we ran them all, and have not been mended since. */
  get failures() {
    return this.#failed.filter((cell) => !cell.isDisposed && errorOf(cell));
  }

  dismissFailures() {
    this.#failed = [];
    this.onChange();
  }

  /** Run every cell, in a new kernel if the old one is lost. */
  async runAll() {
    if (this.#recovering) return;
    const needsKernel = this.isLost;
    this.#report("running");
    this.#recovering = true;
    const reached = await this.#prepareKernel(needsKernel).catch(() => false);
    if (reached) await this.#runPastFailures().catch(console.error);
    this.#recovering = this.#restartedItself = false;
    if (reached) this.check();
    else this.#report("unreachable");
  }

  /** A kernel drops the cells behind one that fails, so those are sent again. */
  async #runPastFailures() {
    this.#failed = [];
    for (let cells = this.codeCells; cells.length; ) {
      await this.actions.runCells(this.notebook, cells, this.session).catch(console.error);
      await this.#liveWidgets();
      const index = cells.findIndex(errorOf);
      if (index < 0) return;
      this.#failed.push(cells[index]);
      cells = cells.slice(index + 1);
    }
  }

  /** @returns {Promise<object>} by id, once the kernel takes requests again */
  async #liveWidgets() {
    const { kernel } = this.session.session;
    const { content } = await kernel.requestCommInfo({ target_name: "jupyter.widget" });
    // A kernel turns down whatever was waiting behind a cell that failed.
    return content.status === "ok" ? content.comms : this.#liveWidgets();
  }

  /**
   * @param {boolean} renew
   * @returns {Promise<boolean>} whether there is a kernel to run cells in
   */
  async #prepareKernel(renew) {
    const { session } = this;
    await session.ready;
    if (renew) await session.sessionManager.refreshRunning();
    if (!session.session?.kernel) {
      await session.changeKernel({ name: session.prevKernelName || session.kernelPreference.name });
    } else if (renew && !this.#restartedItself) {
      // A restart in the middle of another can leave JupyterLab's connection deaf for good.
      const patience = new Promise((resolve) => setTimeout(resolve, START_PATIENCE));
      await Promise.race([session.session.kernel.requestKernelInfo().catch(() => {}), patience]);
      // Even after a restart from outside: this is what makes the page forget the old widgets.
      await session.restartKernel();
    }
    return Boolean(session.isReady && session.session?.kernel);
  }

  check() {
    if (this.#recovering) return this.onChange();
    const check = ++this.#latestCheck;
    const isLatest = () => check === this.#latestCheck && !this.signal.aborted;
    // Run All announces its cells one by one, and one look serves for them all.
    setTimeout(async () => {
      if (!isLatest()) return;
      const state = await this.#findState().catch(() => /** @type {State} */ ("lost"));
      if (isLatest()) this.#report(state);
    });
  }

  /** @returns {Promise<State>} */
  async #findState() {
    await this.session.ready;
    const kernel = this.session.session?.kernel;
    if (!kernel || kernel.connectionStatus === "disconnected") return "lost";
    if (this.cellsToRun > 1) return "running";
    const live = await this.#liveWidgets();
    const shown = this.codeCells.flatMap(widgetIds);
    if (shown.some((id) => !(id in live))) return "lost";
    const wanted = this.codeCells.filter((cell) => callsWidget(sourceOf(cell)) && !errorOf(cell));
    // JupyterLab's own Run All leaves the cells behind a failure without a number.
    const wasDropped = wanted.some(
      ({ model }) => model.executionCount === null && model.executionState !== "running",
    );
    return wasDropped || (wanted.length && !shown.length) ? "not run" : "fine";
  }

  /** @param {State} state */
  #report(state) {
    if (this.#recovering) return;
    this.#latestCheck++;
    this.state = state;
    this.onChange();
  }
}

/**
 * @param {any} cell
 * @returns {any[]}
 */
function outputsOf({ model: { outputs } }) {
  return Array.from({ length: outputs.length }, (_, i) => outputs.get(i));
}

/**
 * @param {any} cell
 * @returns {string[]}
 */
function widgetIds(cell) {
  return outputsOf(cell).flatMap(({ data }) => data[WIDGET_VIEW]?.model_id ?? []);
}

/**
 * The name of the exception that a cell raised, unless it is meant to raise one.
 * @param {any} cell
 * @returns {string | undefined}
 */
export function errorOf(cell) {
  if (hasTag(cell.model, "raises-exception")) return;
  return outputsOf(cell)
    .find(({ type }) => type === "error")
    ?.toJSON().ename;
}
