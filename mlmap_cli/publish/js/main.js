// Brings a page to life: a lesson, the index, or the page on running the notebooks.

import { holdAnchor } from "./anchor.js";
import { showExplorer } from "./explorer.js";
import { fitFormulas } from "./formulas.js";
import { Memory } from "./memory.js";
import { showPractice } from "./practice.js";
import { drawSummary } from "./progress.js";
import { showQuestion } from "./question.js";
import { offerSearch } from "./search.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const dataIn = (id) => JSON.parse(element(id).textContent ?? "");
/** @param {number} number */
const place = (number) => element(`widget-${number}`);
const root = new URL(document.body.dataset.root || ".", location.href).href;

function showLesson() {
  /** @type {any[]} as capture.py lists them */
  const widgets = dataIn("widgets");
  const memory = new Memory(location);
  holdAnchor(document.body);
  fitFormulas(document.body);
  const standIns = widgets.map(
    ({ prerendered }, number) => prerendered && showExplorer(place(number), prerendered),
  );
  /** @type {[HTMLElement, any][]} */
  const worksheets = [];
  for (const [number, widget] of widgets.entries()) {
    const standIn = standIns[widget.link?.explorer];
    if (widget.wording) showQuestion(place(number), widget, memory, standIn);
    if (widget.module) worksheets.push([place(number), widget]);
  }
  showPractice(dataIn("page-practice"), worksheets, memory, root);
}

/** @param {HTMLElement} line within the index's link to a lesson */
function showStanding(line) {
  const memory = new Memory(/** @type {HTMLAnchorElement} */ (line.closest("a")));
  const draw = () => drawSummary(line, JSON.parse(line.dataset.items ?? "[]"), memory);
  memory.watchers.add(draw);
  draw();
}

offerSearch(element("site-search"), root);
if (document.querySelector("script#widgets")) showLesson();
for (const line of document.querySelectorAll(".standing")) {
  showStanding(/** @type {HTMLElement} */ (line));
}
