// The review. Its model is a worksheet's, but `sheet` lists the lessons and their topics.

import { followKernel, keepListening } from "../../../mlmap_core/widgets/js/shared/host.js";
import { asker, Store } from "../../../mlmap_core/widgets/js/worksheet/link.js";
import { Review } from "./review.js";

/** @typedef {import("../../../mlmap_core/widgets/js/shared/host.js").Model} Model */

export default {
  /** @param {{model: Model}} widget */
  initialize({ model }) {
    keepListening(model);
  },

  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    const store = new Store(model);
    const review = new Review(model.get("sheet").lessons, asker(model), store);
    el.append(review.root);
    const stops = [
      store.watch(() => review.follow()),
      followKernel(model, el, (live) => review.setLive(live)),
    ];
    review.follow();
    return () => {
      for (const stop of stops) stop();
    };
  },
};
