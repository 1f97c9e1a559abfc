// Puts the notebook's own question card on the page, and stands in for widgets/question.py.

import widget from "../../../mlmap_core/widgets/js/question/main.js";
import { make } from "../../../mlmap_core/widgets/js/shared/page.js";
import { mark } from "./marking.js";
import { recall, remember } from "./memory.js";
import { PageModel } from "./model.js";

/** @import { Wording } from "../../../mlmap_core/widgets/js/question/store.js" */
/** @import { Key } from "./marking.js" */
/** @import { KernelStandIn } from "./kernel_stand_in.js" */

/**
 * @typedef {object} Question
 * @property {Wording} wording
 * @property {Record<string, string>} html
 * @property {Key} key
 * @property {{explorer: number, case: number, side: string} | null} link
 */

const NOT_KEPT = "This browser does not let the page keep your answer after you leave.";

/**
 * @param {HTMLElement} el
 * @param {Question} question
 * @param {KernelStandIn} [standIn] of the explorer that it sets
 */
export function showQuestion(el, { wording, html, key, link }, standIn) {
  // A host may serve one page with and without its ending.
  const name = `${location.pathname.replace(/\.html$/, "")} ${wording.name}`;
  const saved = recall(name);
  const warning = make("p", { className: "aside", hidden: true }, NOT_KEPT);
  const traits = { wording, html, result: {}, entries: Array.isArray(saved) ? saved : [] };
  const model = new PageModel(
    { ...traits, explorer: link ? { state: "idle" } : {} },
    (message) => queueMicrotask(() => receive(message)), // a reply never comes within the request
    () => {
      warning.hidden = remember(name, model.get("entries"));
    },
  );

  function compare() {
    const isSet = link && standIn?.isAt(link.case);
    model.set("explorer", isSet ? { state: "set", side: link?.side } : { state: "moved" });
  }

  /** @param {{type: string, answer: number | string | null, request: string}} message */
  async function receive({ type, answer, request }) {
    if (type === "commit" || type === "recall") {
      try {
        model.set("result", { request, feedback: "", ...mark(key, answer) });
      } catch (error) {
        return model.set("result", { request, unreadable: /** @type {Error} */ (error).message });
      }
    }
    if (!link || !standIn || type === "recall") return;
    standIn.watchers.delete(compare);
    if (type === "withdraw") return model.set("explorer", { state: "idle" });
    if (!(await standIn.showCase(link.case))) {
      return model.set("explorer", { state: "failed", reason: "Its frames could not be loaded." });
    }
    standIn.watchers.add(compare);
    compare();
  }

  // A second tab would otherwise write over the first answer.
  addEventListener("storage", (event) => {
    if (event.key?.endsWith(name)) model.set("entries", recall(name) ?? []);
  });
  el.replaceChildren();
  widget.render({ model, el });
  el.append(warning);
  return model;
}
