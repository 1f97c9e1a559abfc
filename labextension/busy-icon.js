// JupyterLab swaps the tab's icon when a kernel starts on a message, and again when it is done.
// During a drag that is many times a second, which flickers and takes time from the picture.

const QUIET_MS = 250;

/**
 * In a notebook that shows an explorer, keeps the busy icon until the kernel has rested a moment.
 * @param {any} status JupyterLab's ILabStatus
 * @param {any} panel the notebook's
 */
export function steadyBusyIcon(status, { sessionContext, disposed, node }) {
  /** @type {{dispose(): void} | null} */
  let busy = null;
  let timer = 0;
  function release() {
    busy?.dispose();
    busy = null;
  }
  sessionContext.statusChanged.connect(() => {
    clearTimeout(timer);
    if (sessionContext.session?.kernel?.status !== "busy")
      timer = window.setTimeout(release, QUIET_MS);
    else if (!busy && node.querySelector(".mlmap-view")) busy = status.setBusy();
  });
  disposed.connect(release);
}
