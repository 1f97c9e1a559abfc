// A question card: choose or type, commit, then read why.
//
// It needs only this of its model, so a page with no kernel can stand in for one:
//   wording   the question as written (a Wording), and `html`, the HTML of each of its texts
//   result    the reply (a Result) to the message {type: "commit" or "recall", answer, request}
//   explorer  what came (a Link) of {type: "commit" or "show_case", cells}, until "withdraw"
//   entries   answers and votes, which the card sets and saves unless a notebook keeps them
//   alone     true where there is no room to ask, and so no show of hands

import { followKernel, keepListening } from "../shared/host.js";
import { Card } from "./card.js";
import { Store } from "./store.js";

/** @typedef {import("../shared/host.js").Model} Model */

export default {
  /** @param {{model: Model}} widget */
  initialize({ model }) {
    keepListening(model);
  },

  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    const store = new Store(model);
    const card = new Card(model, store);
    el.append(card.root);
    model.on("change:result", () => card.receive());
    model.on("change:explorer", () => card.draw());
    const stops = [
      store.watch(() => card.draw()),
      followKernel(model, el, (live) => card.setLive(live)),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  },
};
