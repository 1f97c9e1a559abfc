// What `practice.report()` would say of this page's questions.

import { Store } from "../../../mlmap_core/widgets/js/question/store.js";
import { make } from "../../../mlmap_core/widgets/js/shared/page.js";

/** @import { Entry } from "../../../mlmap_core/widgets/js/question/store.js" */
/** @import { PageModel } from "./model.js" */

/** @param {Entry} entry */
function statusOf({ first, latest, was_right }) {
  if (!first) return "not answered";
  if (first.given === null) return "revealed after a vote";
  if (first.correct) return "right at the first try";
  return was_right || latest?.correct ? "wrong at first, then right" : "wrong at first";
}

/**
 * @param {HTMLElement} el
 * @param {Map<string, PageModel>} questions by the id of the element that shows each
 */
export function showReport(el, questions) {
  function draw() {
    const entries = [...questions].map(([id, model]) => ({ id, ...new Store(model).entry }));
    const answered = entries.filter(({ first }) => first).length;
    const rows = entries.map((entry) => {
      const link = make("a", { href: `#${entry.id}` }, entry.name.replaceAll("_", " "));
      return make("li", {}, link, `: ${statusOf(entry)}`);
    });
    const title = make("strong", {}, `Questions answered: ${answered} of ${entries.length}`);
    el.replaceChildren(title, make("ul", {}, ...rows));
  }
  for (const model of questions.values()) model.on("change:entries", draw);
  draw();
}
