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
    const [{ Panel }, { showFallbacks }, { improveSlides }, { releaseClosedWidgets }] = await Promise.all([
      shared("@lumino/widgets"),
      import(new URL("fallback.js", here)),
      import(new URL("show.js", here)),
      import(new URL("comms.js", here)),
    ]);
    const style = { rel: "stylesheet", href: new URL("slides.css", here) };
    document.head.append(Object.assign(document.createElement("link"), style));
    return () => ({
      id: "mlmap:plugin",
      description: "Slides and widget fallbacks for mlmap's lessons.",
      autoStart: true,
      activate(app) {
        app.docRegistry.addWidgetExtension("Notebook", {
          createNew(panel) {
            showFallbacks(panel, Panel);
            releaseClosedWidgets(panel);
            improveSlides(panel, app.commands);
          },
        });
      },
    });
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.mlmap = { init: (scope) => void (sharedPackages = scope), get };
})();
