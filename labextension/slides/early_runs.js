// JupyterLab drops cells that are run before the kernel has started. Here they wait for it.

import { usesMlmap } from "./outline.js";
import { connect } from "./page.js";

/**
 * Call as a notebook opens. Until JupyterLab has looked for its kernel, the first cell to be run
 * would start another, which may replace a running one, and the later cells would overtake it.
 * @param {any} panel
 */
export function startOneKernel({ content: notebook, context, sessionContext }) {
  if (context.isReady) return; // a second view of a notebook that is open
  const release = () => delete sessionContext.hasNoKernel;
  Object.defineProperty(sessionContext, "hasNoKernel", { value: false, configurable: true });
  const initialize = sessionContext.initialize.bind(sessionContext);
  sessionContext.initialize = () => initialize().finally(release);
  context.ready.then(() => usesMlmap(notebook) || release());
}

/**
 * @param {any} panel
 * @param {import("./plugin.js").Jupyter} jupyter
 */
export async function runWhenReady(panel, { commands, NotebookActions }) {
  const { content: notebook, sessionContext } = panel;
  const waiting = new AbortController();
  const dropped = new Set();
  let wantsAll = false;
  panel.disposed.connect(() => waiting.abort());
  connect(NotebookActions.executionScheduled, waiting.signal, (run) => {
    if (run.notebook === notebook && !sessionContext.session?.kernel) dropped.add(run.cell);
  });
  // Earlier still, the file has not arrived and there are no cells to run.
  connect(commands.commandExecuted, waiting.signal, ({ id }) => {
    wantsAll ||= id === "notebook:run-all-cells" && panel.isVisible && !panel.context.isReady;
  });
  await Promise.all([panel.context.ready, sessionContext.ready]);
  waiting.abort();
  if (panel.isDisposed || !usesMlmap(notebook)) return;
  const cells = [...(wantsAll ? notebook.widgets : dropped)].filter((cell) => !cell.isDisposed);
  if (cells.length) await NotebookActions.runCells(notebook, cells, sessionContext);
}
