// JupyterLab swaps the tab's icon when a kernel starts on a message, and again when it is done.
// During a drag that is many times a second, which flickers and takes time from the picture.

const QUIET_MS = 250;

/**
 * Keeps the busy icon until the kernel has been idle for a moment.
 * @param {any} status JupyterLab's ILabStatus
 */
export function steadyBusyIcon(status, /** @type {any} */ { sessionContext, disposed }) {
  /** @type {{dispose(): void} | null} */
  let busy = null;
  let timer = 0;
  function release() {
    busy?.dispose();
    busy = null;
  }
  sessionContext.statusChanged.connect(() => {
    clearTimeout(timer);
    if (sessionContext.session?.kernel?.status === "busy") busy ??= status.setBusy();
    else timer = window.setTimeout(release, QUIET_MS);
  });
  disposed.connect(release);
}
