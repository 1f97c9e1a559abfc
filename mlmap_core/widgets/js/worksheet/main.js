// A worksheet: the card of a derivation or a drill.
//
// It needs only this of its model, so a page with no kernel can stand in for one:
//   sheet   what is asked (a Sheet: see types.js)
//   work    entries by kind and name, which the card sets and saves unless a notebook keeps them
//   send({id, ...request}), which is answered by the event "msg:custom" with {id, reply} or
//           {id, error}. The reply is that of `reply(request)` in practice/replies.py.

import { followKernel, keepListening } from "../shared/host.js";
import { asker, Store } from "./link.js";
import { Worksheet } from "./worksheet.js";

/** @typedef {import("../shared/host.js").Model} Model */

export default {
  /** @param {{model: Model}} widget */
  initialize({ model }) {
    keepListening(model);
  },

  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    const store = new Store(model);
    const worksheet = new Worksheet(model.get("sheet"), asker(model), store);
    el.append(worksheet.root);
    const stops = [
      store.watch(() => worksheet.follow()),
      followKernel(model, el, (live) => worksheet.setLive(live)),
    ];
    worksheet.follow();
    return () => {
      for (const stop of stops) stop();
    };
  },
};
