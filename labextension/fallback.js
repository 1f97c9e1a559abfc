// Shows each mlmap output as its widget if the kernel has it, and otherwise as its picture or text.

import { recordOf } from "./record.js";
import { renderSaved } from "./saved-answer.js";

const MARKER = "application/vnd.mlmap+json";
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const PNG = "image/png";
const AHEAD_OF_WIDGET_VIEW = -20; // the lowest rank wins, and ipywidgets has -10

export function showFallbacks(panel, Panel) {
  const { rendermime } = panel.content;
  const { sessionContext } = panel;
  const record = recordOf(panel);

  // A widget that the kernel has just made is on its way: its fallback would only flash.
  const justMade = new Set();
  sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "comm_open") justMade.add(content.comm_id);
  });

  // An untrusted file may point at a widget in the user's own kernel, but never supply one.
  const mayGoLive = (model) => model.trusted || !panel.model.getMetadata("widgets");

  class WidgetOrFallback extends Panel {
    async renderModel(model) {
      [...this.widgets].forEach((child) => child.dispose());
      const { [MARKER]: marker, [WIDGET_VIEW]: view, ...others } = model.data;
      const fallback = rendermime.createRenderer(
        rendermime.preferredMimeType(others, "ensure") ?? "text/plain",
      );
      fallback.addClass("mlmap-fallback");
      fallback.setHidden(justMade.delete(view?.model_id));
      this.addWidget(fallback);
      if (view && mayGoLive(model)) this.tryWidget(model, fallback).catch(console.error);
      if (marker.question || marker.work) await renderSaved(fallback, model, marker, record, rendermime);
      else await fallback.renderModel(model);
    }

    async tryWidget(model, fallback) {
      // ipywidgets connects its renderers in the task in which the session becomes ready.
      if (!sessionContext.isReady) {
        await sessionContext.ready;
        await new Promise((resolve) => setTimeout(resolve));
      }
      if (fallback.isDisposed) return;
      const live = rendermime.createRenderer(WIDGET_VIEW);
      live.hide(); // it holds "Loading widget..." or "model not found" until it has a view
      this.addWidget(live);
      const choose = () => {
        if (fallback.isDisposed) return;
        const view = live.node.querySelector(":scope > :not(.jupyter-widgets-disconnected)");
        live.setHidden(!view);
        fallback.setHidden(Boolean(view));
      };
      await live.renderModel(model);
      choose();
      // After a page reload the view comes later, once the kernel has sent its widgets' state.
      new MutationObserver(choose).observe(live.node, { childList: true });
    }
  }

  rendermime.addFactory(
    { safe: true, mimeTypes: [MARKER], createRenderer: () => new WidgetOrFallback() },
    AHEAD_OF_WIDGET_VIEW,
  );
  describePictures(rendermime);
}

/** JupyterLab's own image renderer ignores alternative text. */
function describePictures(rendermime) {
  const stock = rendermime.getFactory(PNG);
  function createRenderer(options) {
    const renderer = stock.createRenderer(options);
    const render = renderer.renderModel.bind(renderer);
    renderer.renderModel = async (model) => {
      await render(model);
      const alt = model.data[MARKER]?.alt ?? model.metadata[PNG]?.alt;
      if (alt) renderer.node.querySelector("img").alt = alt;
    };
    return renderer;
  }
  rendermime.addFactory(
    { safe: stock.safe, mimeTypes: [PNG], createRenderer },
    rendermime.getRank(PNG),
  );
}
