// Reads a notebook's cells as slides.

/** Whether this notebook is one of mlmap's, or an instructor's own that uses the package. */
export function usesMlmap(notebook) {
  return notebook.widgets.some(
    ({ model }) => model.type === "code" && model.sharedModel.getSource().includes("mlmap_core"),
  );
}

/** One step for each key press: the cells that it reveals, and the slide that they are on. */
export function readSteps(notebook) {
  const steps = [];
  for (const cell of notebook.widgets) {
    const type = cell.model.getMetadata("slideshow")?.slide_type;
    const last = steps.at(-1);
    if (type === "skip" || type === "notes") continue;
    if (!last || type === "slide" || type === "subslide") {
      steps.push({ cells: [cell], slide: { cells: [], number: (last?.slide.number ?? 0) + 1 } });
    } else if (type === "fragment") {
      steps.push({ cells: [cell], slide: last.slide });
    } else {
      last.cells.push(cell);
    }
    steps.at(-1).slide.cells.push(cell);
  }
  return steps;
}

const SHOWS_WIDGET = /^(\w+ = )?(explore\.\w+|practice\.question)\(/;
// Blank and continuation lines, comments, imports, and a bare name that displays the widget.
const TEACHES_NOTHING = /^($|[\s)#]|import |from |\w+$)/;

/** Whether the room has no use for this cell's code. */
export function hidesCode({ model }) {
  if (model.type !== "code") return false;
  if (model.getMetadata("tags")?.includes("hide-input")) return true;
  if (model.getMetadata("jupyter")?.source_hidden) return true;
  const lines = model.sharedModel.getSource().split("\n");
  const statements = lines.filter((line) => !TEACHES_NOTHING.test(line));
  return statements.length > 0 && statements.every((line) => SHOWS_WIDGET.test(line));
}
