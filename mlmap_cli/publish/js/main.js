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
const standIns = widgets.map(
  ({ prerendered }, number) => prerendered && showExplorer(place(number), prerendered),
);
const questions = new Map();
for (const [number, widget] of widgets.entries()) {
  if (!widget.wording) continue;
  const standIn = standIns[widget.link?.explorer];
  questions.set(place(number).id, showQuestion(place(number), widget, standIn));
}
for (const el of document.querySelectorAll(".report")) {
  showReport(/** @type {HTMLElement} */ (el), questions);
}
