// An explorer, as anywidget expects a widget: one explorer for the model, and a view for each output.

import { followKernel, keepListening, workRecord } from "../shared/host.js";
import { Explorer } from "./explorer.js";
import { View } from "./view.js";

/** @import { Model } from "../shared/host.js" */

export default () => {
  /** @type {Explorer} */
  let explorer;
  return {
    /** @param {{model: Model}} widget */
    initialize({ model }) {
      keepListening(model);
      explorer = new Explorer(model);
      return () => explorer.caches.clear();
    },
    /** @param {{model: Model, el: HTMLElement}} widget */
    render({ model, el }) {
      const view = new View(explorer, el);
      explorer.views.add(view);
      const stopFollowing = followKernel(model, el, (live) => explorer.setLive(live));
      const readRecord = () => {
        explorer.kept.read();
        explorer.settle();
      };
      const stopWatching = workRecord(model)?.watch(readRecord);
      readRecord();
      // After a reload, the frame that came with the widget may be an old one.
      if (!explorer.answering) explorer.link.inbox.then(() => explorer.refresh());
      return () => {
        stopFollowing();
        stopWatching?.();
        view.remove();
        explorer.views.delete(view);
        if (!explorer.views.size) explorer.player.pause();
      };
    },
  };
};
