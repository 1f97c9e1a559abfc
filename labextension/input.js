// Decides whether a key or a click belongs to the show or to a control on the slide.

const TAKES_TEXT =
  "textarea, select, [contenteditable=true], " +
  "input:not([type=range], [type=radio], [type=checkbox], [type=button])";
const TAKES_ARROWS = `${TAKES_TEXT}, [type=range], [type=radio], [role=slider], .mlmap-handle`;
const TAKES_PRESSES = `${TAKES_TEXT}, button, summary, a[href], input:not([type=range])`;

const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ENDS = { End: Infinity, Home: -Infinity };
const CLICKER = { PageDown: 1, PageUp: -1 };

/** What the show does with this key, or nothing if the key is for the focused control. */
function actionFor({ key, shiftKey, target }, show) {
  if (key in CLICKER) return () => show.move(CLICKER[key]);
  if (key === "Escape") {
    return target.matches(TAKES_ARROWS) ? () => show.takeFocus() : () => show.exit();
  }
  const distance = ARROWS[key] ?? ENDS[key];
  if (distance) return target.matches(TAKES_ARROWS) ? null : () => show.move(distance);
  if (key === " " && !target.matches(TAKES_PRESSES)) return () => show.move(shiftKey ? -1 : 1);
  if (target.matches(TAKES_TEXT)) return null;
  if (key === ".") return () => show.toggleBlank(); // a clicker's third button sends this or B
  if (target.closest(".mlmap-question")) return null; // its options are chosen by letter
  if (key === "b") return () => show.toggleBlank();
  if (key === "f") return () => show.toggleFullScreen();
  return null;
}

export function listen(show, panel, signal) {
  const notebook = panel.content;
  const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

  // Capturing at the window comes before both the control and JupyterLab's shortcuts.
  function onKey(event) {
    const inShow = event.target === document.body || panel.node.contains(event.target);
    const action = inShow && !hasModifier(event) && actionFor(event, show);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
  window.addEventListener("keydown", onKey, { capture: true, signal });

  // What is left would reach the notebook's shortcuts, where X cuts a cell and Enter edits it.
  function shieldNotebook(event) {
    const runsCell = event.key === "Enter" && event.shiftKey;
    if (notebook.mode !== "edit" && !hasModifier(event) && !runsCell) event.stopPropagation();
  }
  panel.node.addEventListener("keydown", shieldNotebook, { signal });

  // Only a double click on code opens an editor. The style sheet keeps single clicks off it, but
  // the browser would still put the caret in the nearest editable text.
  function onMouseDown(event) {
    const onContent = event.target.closest(".jp-RenderedMarkdown, .jp-OutputArea");
    if (notebook.mode === "edit" || onContent) return;
    event.preventDefault();
    document.activeElement.blur();
    notebook.activeCell.node.focus();
  }
  notebook.node.addEventListener("mousedown", onMouseDown, { signal });

  function onDoubleClick(event) {
    if (event.target.closest(".jp-MarkdownCell, img")) event.stopPropagation();
    else if (event.target.closest(".jp-InputArea")) notebook.mode = "edit";
  }
  panel.node.addEventListener("dblclick", onDoubleClick, { capture: true, signal });
}
