// One line at the foot of the window, for what concerns the whole page.

import { make, update } from "../../../mlmap_core/widgets/js/shared/page.js";

const text = make("span", { role: "status" });
const bar = make("progress", { ariaLabel: "Loaded so far" });
const close = make("button", { type: "button", ariaLabel: "Close", onclick: () => announce("") });
const notice = make("aside", { className: "notice empty", ariaLabel: "Notice" }, text, bar, close);
const said = new Set();
document.body.append(notice);

/**
 * @param {string} words none to take the line away
 * @param {{share?: number, once?: boolean}} [options] `share` of a job that is done
 */
export function announce(words, { share, once } = {}) {
  if (once && said.has(words)) return;
  said.add(words);
  update(text, { textContent: words });
  update(bar, { hidden: share === undefined, value: share ?? 0 });
  if (share === 1) bar.removeAttribute("value"); // what is left to do cannot be measured
  close.hidden = share !== undefined;
  notice.classList.toggle("empty", !words);
}
