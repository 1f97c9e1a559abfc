// Takes over a lesson while jupyterlab-slideshow presents it. That extension clears the screen and
// supplies the toolbar button. Which cells show is decided by us, because it goes by the active
// cell alone: a click on an explorer would hide the fragments below.

import { runWhenReady, startOneKernel } from "./early_runs.js";
import { forgetUnlessReloaded, recall } from "./memory.js";
import { usesMlmap } from "./outline.js";
import { Show } from "./show.js";
import { followTags } from "./tags.js";

/**
 * The parts of JupyterLab that a show uses.
 * @typedef {{commands: any, NotebookActions: any, Dialog: any}} Jupyter
 */

const DECK_SETTINGS = "jupyterlab-slideshow:plugin";

/**
 * Call before the first notebook opens.
 * @param {any} app
 * @param {(name: string) => Promise<any>} shared Loads one of JupyterLab's packages.
 */
export function addSlides(app, shared) {
  const { commands } = app;
  forgetUnlessReloaded();
  const loading = Promise.all(["@jupyterlab/notebook", "@jupyterlab/apputils"].map(shared));

  /** @param {any} panel */
  async function watch(panel) {
    startOneKernel(panel);
    const [{ NotebookActions }, { Dialog }] = await loading;
    const jupyter = { commands, NotebookActions, Dialog };
    runWhenReady(panel, jupyter);
    await panel.context.ready;
    if (panel.isDisposed) return;
    if (usesMlmap(panel.content)) followTags(panel.model.cells);

    /** @type {Show | null} */
    let show = null;
    function follow() {
      const presenting = !panel.isDisposed && panel.hasClass("jp-Deck");
      if (presenting && !show && usesMlmap(panel.content)) {
        show = new Show(panel, jupyter);
      } else if (!presenting && show) {
        // Otherwise the next notebook to open would be presented in its place.
        if (panel.isDisposed) show.exit();
        show.end();
        show = null;
      }
    }
    new MutationObserver(follow).observe(panel.node, { attributeFilter: ["class"] });
    panel.disposed.connect(follow);
    follow();
    await resumeAfterReload(app, panel);
  }

  app.docRegistry.addWidgetExtension("Notebook", {
    createNew: (/** @type {any} */ panel) => void watch(panel).catch(console.error),
  });
  keepShowsOutOfSettings(app, shared).catch(console.error);
}

/**
 * jupyterlab-slideshow saves "a show is on" among the user's settings, so every page that opens
 * later would start as slides. Take that back on the server, without telling this page.
 * @param {any} app
 * @param {(name: string) => Promise<any>} shared
 */
async function keepShowsOutOfSettings(app, shared) {
  const { ISettingRegistry } = await shared("@jupyterlab/settingregistry");
  const registry = await app.resolveRequiredService(ISettingRegistry);
  const settings = await registry.load(DECK_SETTINGS);
  settings.changed.connect(() => {
    const notebook = app.shell.currentWidget?.content;
    if (!settings.user.active || !notebook?.activeCell || !usesMlmap(notebook)) return;
    const withoutShow = JSON.stringify({ ...settings.user, active: false }, null, 4);
    registry.connector.save(DECK_SETTINGS, withoutShow).catch(console.error);
  });
}

/**
 * @param {any} app
 * @param {any} panel
 */
async function resumeAfterReload(app, panel) {
  const { presenting, path } = recall();
  if (!presenting || path !== panel.context.path || "jpDeckMode" in document.body.dataset) return;
  await Promise.all([app.restored, panel.revealed]);
  app.shell.activateById(panel.id);
  await new Promise(requestAnimationFrame); // the focus moves in the next frame
  await app.commands.execute("deck:start");
}
