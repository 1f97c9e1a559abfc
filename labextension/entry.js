// The container that JupyterLab expects of a prebuilt extension: it calls init(), then get().
// These files stay out of any folder named "static", which browsers are told to cache for a year.
(() => {
  const here = document.currentScript.src; // carries the server's URL prefix
  let sharedPackages;

  async function shared(name) {
    const [provider] = Object.values(sharedPackages[name]);
    return (await provider.get())();
  }

  async function get() {
    const files = ["fallback.js", "slides/plugin.js", "comms.js", "slides/outline.js"];
    const [{ Panel }, { showFallbacks }, { addSlides }, { releaseClosedWidgets }, { usesMlmap }] =
      await Promise.all([shared("@lumino/widgets"), ...files.map((file) => import(new URL(file, here)))]);
    const { addRecordCommands } = await import(new URL("record-commands.js", here));
    const { showReports } = await import(new URL("report.js", here));
    const { steadyBusyIcon } = await import(new URL("busy-icon.js", here));
    const { ILabStatus } = await shared("@jupyterlab/application");
    const [apputils, { IMainMenu }] = await Promise.all(["@jupyterlab/apputils", "@jupyterlab/mainmenu"].map(shared));
    const style = { rel: "stylesheet", href: new URL("slides.css", here) };
    document.head.append(Object.assign(document.createElement("link"), style));
    return () => ({
      id: "mlmap:plugin",
      description: "Slides and widget fallbacks for mlmap's lessons.",
      autoStart: true,
      optional: [apputils.ICommandPalette, IMainMenu, ILabStatus],
      activate(app, palette, menu, status) {
        addRecordCommands(app, apputils, palette, menu);
        addSlides(app, shared);
        app.docRegistry.addWidgetExtension("Notebook", {
          createNew(panel) {
            showFallbacks(panel, Panel);
            showReports(panel, Panel);
            releaseClosedWidgets(panel);
            if (status) steadyBusyIcon(status, panel);
            panel.context.ready.then(() => panel.toggleClass("mlmap-lesson", usesMlmap(panel.content)));
          },
        });
      },
    });
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.mlmap = { init: (scope) => void (sharedPackages = scope), get };
})();
