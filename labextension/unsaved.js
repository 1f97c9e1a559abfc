// Keeps what a reload would lose: changes to the record, and the parts left out of a lecture.
//
// They wait in the storage of the browser's tab, stamped with the file that they were made to.
// Once that file is saved, replaced or closed they are dropped, so that nothing comes back which
// was cleared since, or which belongs to another notebook of the same name.

import { LEAVE_OUT } from "./slides/outline.js";
import { hasTag, setTag } from "./slides/tags.js";

/** @typedef {Record<string, string | null>} Snapshot JSON, by key of the record or LEAVE_OUT */

const PAUSE = 500; // ms. Leaving the page writes at once, so this matters only in a crash.

/**
 * Call once the notebook's file has been read.
 * @param {import("./record.js").NotebookRecord} record
 */
export function keepUnsavedWork(record) {
  const { context, model } = record;
  const currentKey = () => `mlmap-unsaved:${context.path}`;
  const stamp = () => {
    const { created, last_modified, size } = context.contentsModel;
    return String([created, last_modified, size]);
  };
  let key = currentKey();
  let saved = snapshot(record);
  /** @type {Snapshot | null} */
  let beingSaved = null;
  let timer = 0;

  /** @returns {Snapshot} */
  function unsaved() {
    const now = snapshot(record);
    const changed = Object.keys({ ...saved, ...now }).filter((name) => now[name] !== saved[name]);
    return Object.fromEntries(changed.map((name) => [name, now[name] ?? null]));
  }

  function write() {
    clearTimeout(timer);
    sessionStorage.removeItem(key);
    key = currentKey();
    const changes = unsaved();
    if (!Object.keys(changes).length) return;
    /** @param {object} changes */
    const store = (changes) =>
      sessionStorage.setItem(key, JSON.stringify({ file: stamp(), changes }));
    try {
      store(changes);
    } catch {
      // An uploaded table can be too large for the tab, and then only the file can keep it.
      if (!beingSaved && context.contentsModel.writable) context.save().catch(console.error);
      store({ ...changes, explorers: undefined });
    }
  }

  function writeSoon() {
    clearTimeout(timer);
    timer = setTimeout(write, PAUSE);
  }

  const { file, changes } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  if (file === stamp()) restore(record, changes);
  else sessionStorage.removeItem(key);

  model.contentChanged.connect(writeSoon);
  context.saveState.connect((/** @type {unknown} */ _, /** @type {string} */ state) => {
    if (state === "completed" && beingSaved) saved = beingSaved;
    beingSaved = state === "started" ? snapshot(record) : null;
    if (state !== "completed") return;
    write();
    // JupyterLab calls the notebook saved even if a vote came while it was being written.
    if (Object.keys(unsaved()).length) model.dirty = true;
  });
  context.fileChanged.connect(() => {
    if (!beingSaved && !model.dirty) saved = snapshot(record); // it was read from disk again
    writeSoon();
  });
  addEventListener("pagehide", write);
  context.disposed.connect(() => {
    clearTimeout(timer);
    removeEventListener("pagehide", write);
    sessionStorage.removeItem(key);
  });
}

/**
 * @param {import("./record.js").NotebookRecord} record
 * @returns {Snapshot}
 */
function snapshot({ contents, model }) {
  const leftOut = [...model.cells]
    .filter((cell) => hasTag(cell, LEAVE_OUT))
    .map((cell) => ({ id: cell.id, source: cell.sharedModel.getSource() }));
  const parts = Object.entries({ ...contents, [LEAVE_OUT]: leftOut });
  return Object.fromEntries(parts.map(([name, value]) => [name, JSON.stringify(value)]));
}

/**
 * @param {import("./record.js").NotebookRecord} record
 * @param {Snapshot} changes
 */
function restore(record, changes) {
  const { [LEAVE_OUT]: leftOut, ...contents } = Object.fromEntries(
    Object.entries(changes).map(([name, text]) => [name, text ? JSON.parse(text) : undefined]),
  );
  if (Object.keys(contents).length) record.change(contents);
  if (!leftOut) return;
  const cells = [...record.model.cells];
  // In a file without ids, cells are given new ones each time that it is read.
  const wanted = leftOut.map(
    (/** @type {{id: string, source: string}} */ { id, source }) =>
      cells.find((cell) => cell.id === id) ??
      cells.find((cell) => cell.sharedModel.getSource() === source),
  );
  for (const cell of cells) {
    const isWanted = wanted.includes(cell);
    if (hasTag(cell, LEAVE_OUT) !== isWanted) setTag(cell, LEAVE_OUT, isWanted);
  }
}
