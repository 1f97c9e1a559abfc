// The search box. Pagefind, and the index that search.py has it make, load at the first letter.

import { make } from "../../../mlmap_core/widgets/js/shared/page.js";

const SHOWN = 10;
const NOT_LOADED = "The search could not be loaded. Check your connection, and reload the page.";

/**
 * @param {HTMLElement} panel see templates/base.html
 * @param {string} root of the site
 */
export function offerSearch(panel, root) {
  const input = /** @type {HTMLInputElement} */ (panel.querySelector("input"));
  const status = /** @type {HTMLElement} */ (panel.querySelector("[role=status]"));
  const list = /** @type {HTMLElement} */ (panel.querySelector("ol"));
  const more = /** @type {HTMLElement} */ (panel.querySelector(".more"));

  /** @param {{meta: Record<string, string>, excerpt: string}} passage */
  function row({ meta, excerpt }) {
    const place = make("strong", {}, [meta.lesson, meta.section].filter(Boolean).join(" › "));
    const words = make("span", { innerHTML: excerpt }); // Pagefind escapes all but its marks
    const onclick = () => panel.hidePopover();
    return make("li", {}, make("a", { href: root + meta.address, onclick }, place, words));
  }

  /** @param {number} count */
  async function search(count) {
    try {
      const pagefind = await import(`${root}search/pagefind.js`);
      const words = input.value; // only now, since the calls that waited may go on in any order
      const found = await pagefind.debouncedSearch(words, {}, 150);
      if (!found) return; // she has typed on
      /** @type {{results: {data: () => any}[]}} */
      const { results } = found;
      const passages = await Promise.all(results.slice(0, count).map((result) => result.data()));
      if (words !== input.value) return;
      list.replaceChildren(...passages.map(row));
      const total = `${results.length || "No"} passage${results.length === 1 ? "" : "s"} found.`;
      status.textContent = words.trim() ? total : "";
      more.hidden = results.length <= count;
      list.children[count - SHOWN || -1]?.querySelector("a")?.focus();
    } catch {
      status.textContent = NOT_LOADED;
    }
  }

  input.addEventListener("input", () => search(SHOWN));
  input.addEventListener(
    "keydown",
    ({ key }) => key === "Enter" && list.querySelector("a")?.click(),
  );
  if (input.value) search(SHOWN); // she was quicker than this script
  more.addEventListener("click", () => search(list.childElementCount + SHOWN));
}
