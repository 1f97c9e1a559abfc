// Brings a page's explorers and questions to life.

import { holdAnchor } from "./anchor.js";
import { showExplorer } from "./explorer.js";
import { showQuestion } from "./question.js";
import { showReport } from "./report.js";

/** @type {any[]} as capture.py lists them */
const widgets = JSON.parse(document.getElementById("widgets")?.textContent ?? "[]");

/** @param {number} number */
const place = (number) => /** @type {HTMLElement} */ (document.getElementById(`widget-${number}`));

holdAnchor(document.body);
const projectors = widgets.map(
  ({ recording }, number) => recording && showExplorer(place(number), recording),
);
const questions = new Map();
for (const [number, widget] of widgets.entries()) {
  if (!widget.wording) continue;
  const projector = projectors[widget.link?.explorer];
  questions.set(place(number).id, showQuestion(place(number), widget, projector));
}
for (const el of document.querySelectorAll(".report")) {
  showReport(/** @type {HTMLElement} */ (el), questions);
}
