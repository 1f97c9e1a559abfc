// The page's notebook with her work in it: her code in its cells, and the rest in its record.
// docs/writing-practice.md describes the record.

import { offerFile } from "../../../mlmap_core/widgets/js/shared/page.js";
import { announce } from "./notice.js";
import { answersTo } from "./question.js";

/** @import { ExerciseCell } from "./exercise.js" */
/** @import { Memory } from "./memory.js" */

const NOT_LOADED = "The notebook could not be loaded. Check your connection, and try again.";

/**
 * @param {HTMLAnchorElement} link to the notebook as it is handed out
 * @param {ExerciseCell[]} cells
 * @param {Memory} memory
 */
export async function downloadWork(link, cells, memory) {
  let notebook;
  try {
    notebook = await (await fetch(link.href, { cache: "no-cache" })).json();
  } catch {
    return announce(NOT_LOADED);
  }
  for (const cell of cells.filter(({ code, starter }) => code !== starter)) {
    const target = notebook.cells[cell.number];
    if ([target?.source].flat().join("") !== cell.starter + cell.ending) {
      // The site was built anew after she opened it, or the cell holds IPython's magic.
      notebook.cells.push({ ...blankCell(), ...filled(cell, memory) });
    } else {
      Object.assign(target, filled(cell, memory));
    }
  }
  notebook.metadata.mlmap_record = record(memory);
  const name = decodeURIComponent(String(link.pathname.split("/").at(-1)));
  const type = "application/x-ipynb+json";
  offerFile(name, new Blob([`${JSON.stringify(notebook, null, 1)}\n`], { type }));
}

const blankCell = () => ({ cell_type: "code", id: String(Math.random()).slice(2), metadata: {} });

/**
 * @param {ExerciseCell} cell
 * @param {Memory} memory
 */
function filled({ name, code, ending }, memory) {
  const outputs = memory
    .all("exercises")
    .filter(([, check]) => check.cell === name && check.typed === code)
    .map(([, { html, text }]) => ({ "text/html": html, "text/plain": text }))
    .map((data) => ({ output_type: "display_data", data, metadata: {} }));
  return { source: code.trimEnd() + ending, outputs, execution_count: null };
}

/** @param {Memory} memory */
function record(memory) {
  const exercises = memory
    .all("exercises")
    .filter(([, check]) => check.code)
    .map(([name, { status, code, typed, cell }]) => {
      const isChanged = typed !== memory.kept("code", cell);
      return { name, status, code, ...(isChanged && { written: null }) };
    });
  const work = /** @type {const} */ (["explorers", "derivations", "drills"]).map((kind) => [
    kind,
    Object.fromEntries(memory.all(kind)),
  ]);
  const questions = memory.all("questions").flatMap(([name]) => answersTo(name, memory));
  return { version: 1, questions, exercises, ...Object.fromEntries(work) };
}
