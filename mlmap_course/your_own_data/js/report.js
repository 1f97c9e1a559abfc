// The workbench's notes, tables of weights and code, and its sign that a long fit is under way.

import { keepListening } from "../../../mlmap_core/widgets/js/shared/host.js";
import { make, makeButton, shareKeys } from "../../../mlmap_core/widgets/js/shared/page.js";

/** @import { Model } from "../../../mlmap_core/widgets/js/shared/host.js" */

/** @param {string[]} notes */
const notesPage = (notes) => [make("ul", {}, ...notes.map((note) => make("li", {}, note)))];

/** @param {{caption: string, rows: string[][]}[]} tables */
function weightsPage(tables) {
  /** @type {(cells: string[], index: number) => HTMLElement} */
  const row = (cells, index) =>
    make("tr", {}, ...cells.map((cell) => make(index ? "td" : "th", {}, cell)));
  return tables.map(({ caption, rows }) =>
    make("table", {}, make("caption", {}, caption), ...rows.map(row)),
  );
}

/** @param {string} code */
function codePage(code) {
  const listing = make("pre", {}, make("code", {}, code));
  const copy = makeButton("Copy", async () => {
    getSelection()?.selectAllChildren(listing);
    try {
      await navigator.clipboard.writeText(code);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected: now copy it"; // the clipboard needs https or localhost
    }
  });
  return [make("div", { className: "mlmap-code" }, copy, listing)];
}

/** @type {Record<string, {label: string, build: (content: any) => HTMLElement[]}>} */
const PAGES = {
  notes: { label: "What was done", build: notesPage },
  weights: { label: "All weights", build: weightsPage },
  code: { label: "Show the code", build: codePage },
};

/** @param {{model: Model, el: HTMLElement}} widget */
function render({ model, el }) {
  const buttons = Object.entries(PAGES).map(([name, { label }]) => {
    const toggle = () => {
      const isOpen = model.get("page") === name && page.offsetParent !== null;
      el.classList.add("mlmap-asked");
      model.set("page", isOpen ? "" : name);
      model.save_changes();
    };
    return Object.assign(makeButton(label, toggle), { value: name });
  });
  const doing = make("span");
  const busy = make("div", { className: "mlmap-busy", role: "status" }, make("progress"), doing);
  const page = make("div", { className: "mlmap-page mlmap-scrolls", tabIndex: 0 });
  el.classList.add("mlmap-report");
  el.append(make("div", { className: "mlmap-tabs" }, ...buttons), page, busy);
  shareKeys(el);

  function showPage() {
    const name = model.get("page");
    for (const button of buttons) {
      button.ariaExpanded = String(button.value === name);
      button.disabled = !model.get(button.value).length;
    }
    page.hidden = !name || !model.get(name).length;
    page.replaceChildren(...(page.hidden ? [] : PAGES[name].build(model.get(name))));
  }
  function showProgress() {
    doing.textContent = `${model.get("progress")}…`;
    busy.hidden = !model.get("progress");
  }
  for (const name of ["page", ...Object.keys(PAGES)]) model.on(`change:${name}`, showPage);
  model.on("change:progress", showProgress);
  showPage();
  showProgress();
}

export default {
  /** @param {{model: Model}} widget */
  initialize: ({ model }) => keepListening(model),
  render,
};
