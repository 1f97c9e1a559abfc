// Reads a notebook's cells as parts, slides and steps.

import { hasTag, slideType } from "./tags.js";

/**
 * @typedef {any} Cell One of JupyterLab's cell widgets.
 * @typedef {{cells: Cell[], slide: Slide}} Step What one key press reveals.
 * @typedef {object} Slide
 * @property {string} heading
 * @property {number} number From 1, or 0 if its part is left out.
 * @property {Part} part
 * @property {Cell[]} cells
 * @property {Step[]} steps
 * @property {Cell[]} notes The text after it that stays off the slides.
 * @property {Cell} [explorer] An earlier slide's explorer, which stays in view above it.
 * @typedef {object} Part The slides from one `#` or `##` heading to the next.
 * @property {string} name
 * @property {Slide[]} slides
 * @property {boolean} leftOut
 * @property {number} [minutes]
 */

export const LEAVE_OUT = "leave-out";
const WITH_EXPLORER = "with-explorer";

const CALLS_EXPLORER = /^(\w+ = )?explore\.\w+\(/m;
const CALLS_CARD = /^(?:\w+ = )?practice\.(question|derivation|drill)\(\s*(?:["'](\w+))?/m;
// Blank and continuation lines, comments, imports, and a bare name that displays the widget.
const TEACHES_NOTHING = /^($|[\s)#]|import |from |\w+$)/;

/** @type {(cell: Cell) => string} */
export const sourceOf = (cell) => cell.model.sharedModel.getSource();
/** @type {(cell: Cell) => boolean} */
export const isCode = (cell) => cell.model.type === "code";
/** @type {(cell: Cell) => boolean} */
export const isText = (cell) => cell.model.type === "markdown";
/** @type {(code: string) => boolean} */
export const callsWidget = (code) => CALLS_EXPLORER.test(code) || CALLS_CARD.test(code);

/**
 * Whether this notebook is one of mlmap's, or an instructor's own that uses the package.
 * @param {{widgets: Cell[]}} notebook
 */
export function usesMlmap(notebook) {
  return notebook.widgets.some((cell) => isCode(cell) && sourceOf(cell).includes("mlmap_core"));
}

/**
 * Whether the room has no use for this cell's code.
 * @param {Cell} cell
 */
export function hidesCode(cell) {
  if (!isCode(cell)) return false;
  if (hasTag(cell.model, "hide-input")) return true;
  if (cell.model.getMetadata("jupyter")?.source_hidden) return true;
  const lines = sourceOf(cell).split("\n");
  const statements = lines.filter((line) => !TEACHES_NOTHING.test(line));
  return statements.length > 0 && statements.every(callsWidget);
}

/**
 * @param {Cell[]} cells
 * @returns {Part[]}
 */
export function readParts(cells) {
  /** @type {Part[]} */
  const parts = [];
  /** @type {Slide | undefined} */
  let slide;
  let lastExplorer;
  let count = 0;
  for (const cell of cells) {
    const type = slideType(cell.model);
    if (type === "skip" || type === "notes") {
      if (isText(cell)) slide?.notes.push(cell);
      continue;
    }
    if (!slide || type === "slide" || type === "subslide") {
      const { heading, level } = headingOf(cell);
      if (!slide || level <= 2) {
        parts.push({ name: heading, slides: [], leftOut: hasTag(cell.model, LEAVE_OUT) });
      }
      const part = parts[parts.length - 1];
      const number = part.leftOut ? 0 : ++count;
      slide = { heading, number, part, cells: [], steps: [], notes: [] };
      part.slides.push(slide);
    }
    if (type === "fragment" || !slide.steps.length) slide.steps.push({ cells: [], slide });
    slide.steps.at(-1)?.cells.push(cell);
    slide.cells.push(cell);
    if (hasTag(cell.model, WITH_EXPLORER)) slide.explorer = lastExplorer;
    if (isCode(cell) && CALLS_EXPLORER.test(sourceOf(cell))) lastExplorer = cell;
  }
  return parts;
}

/**
 * What to call the slide that starts with this cell.
 * @param {Cell} cell
 */
function headingOf(cell) {
  const source = sourceOf(cell);
  const card = isCode(cell) && source.match(CALLS_CARD);
  if (card) {
    const [, call, name] = card;
    const kind = call[0].toUpperCase() + call.slice(1);
    const heading = name ? `${kind}: ${name.replaceAll("_", " ")}` : kind;
    return { heading, level: Infinity };
  }
  const [, marks, title] = (isText(cell) && source.match(/^(#+) (.+)/m)) || [];
  const heading = (title ?? source.trim().split("\n")[0]).replace(/[$*`\\]/g, "").trim();
  return { heading: heading || "Untitled", level: marks?.length ?? Infinity };
}
