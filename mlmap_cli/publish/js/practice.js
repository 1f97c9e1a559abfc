// Brings a lesson's exercises, derivations, drills, report and Download to life.

import { downloadWork } from "./download.js";
import { ExerciseCell } from "./exercise.js";
import { drawReport } from "./progress.js";
import { Python } from "./python.js";
import { showWorksheet } from "./worksheet.js";

/**
 * @param {{items: import("./progress.js").Item[], files?: import("./python.js").Files, archive?: string}} page
 * @param {[HTMLElement, any][]} worksheets each with its place
 * @param {import("./memory.js").Memory} memory
 * @param {string} root of the site
 */
export function showPractice({ items, files, archive }, worksheets, memory, root) {
  const places = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".exercise")]);
  const cells = places.map((place) => new ExerciseCell(place, memory));
  if (files && archive) {
    const python = new Python(files, archive, root);
    for (const cell of cells) cell.open(python, cells);
    for (const [place, card] of worksheets) showWorksheet(place, card, python, memory);
  }
  for (const el of document.querySelectorAll(".report")) {
    memory.watchers.add((kind) => kind === "replies" || drawReport(el, items, memory));
    drawReport(el, items, memory);
  }
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a.notebook");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    downloadWork(link, cells, memory);
  });
}
