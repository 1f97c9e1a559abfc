// Puts the notebook's own question card on the page, and stands in for cards/question.py.

import widget from "../../../mlmap_core/widgets/js/question/main.js";
import { mark } from "./marking.js";
import { PageModel } from "./model.js";

/** @import { Entry, Wording } from "../../../mlmap_core/widgets/js/question/store.js" */
/** @import { Key } from "./marking.js" */
/** @import { Memory } from "./memory.js" */
/** @import { KernelStandIn } from "./kernel_stand_in.js" */

/**
 * @typedef {object} Question
 * @property {Wording} wording
 * @property {Record<string, string>} html
 * @property {Key} key
 * @property {{explorer: number, case: number, side: string} | null} link
 */

/**
 * @param {string} name
 * @param {Memory} memory
 * @returns {Entry[]}
 */
export function answersTo(name, memory) {
  const kept = memory.kept("questions", name);
  return Array.isArray(kept) ? kept : [];
}

/**
 * @param {HTMLElement} el
 * @param {Question} question
 * @param {Memory} memory
 * @param {KernelStandIn} [standIn] of the explorer that it sets
 */
export function showQuestion(el, { wording, html, key, link }, memory, standIn) {
  const { name } = wording;
  const traits = { wording, html, result: {}, entries: answersTo(name, memory), alone: true };
  const model = new PageModel(
    { ...traits, explorer: link ? { state: "idle" } : {} },
    (message) => queueMicrotask(() => receive(message)), // a reply never comes within the request
    () => memory.keep("questions", name, model.get("entries")),
  );

  function compare() {
    const isSet = link && standIn?.isAt(link.case);
    model.set("explorer", isSet ? { state: "set", side: link?.side } : { state: "moved" });
  }

  /** @param {{type: string, answer: number | string | null, request: string}} message */
  async function receive({ type, answer, request }) {
    if (type === "commit" || type === "recall") {
      try {
        model.set("result", { request, ...mark(key, answer) });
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
  memory.watchers.add((kind, changed) => {
    const isNews = kind === "questions" && changed === name;
    const entries = answersTo(name, memory);
    if (isNews && entries !== model.get("entries")) model.set("entries", entries);
  });
  el.replaceChildren();
  widget.render({ model, el });
}
