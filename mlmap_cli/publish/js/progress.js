// Where she stands on a page: in full for its report, and in a line for the index.

import { make } from "../../../mlmap_core/widgets/js/shared/page.js";
import { answersTo } from "./question.js";

/** @import { Memory } from "./memory.js" */
/** @typedef {"exercises" | "questions" | "derivations" | "drills"} Kind */
/** @typedef {{kind: Kind, name: string, edition?: string}} Item */
/** @typedef {{name: string, status: string, done: boolean}} Row */

/** @type {Record<Kind, string>} */
const HEADINGS = {
  questions: "Questions answered",
  derivations: "Derivations done",
  drills: "Drills done",
  exercises: "Exercises solved",
};

/**
 * @param {Item} item
 * @param {Memory} memory
 * @returns {Row}
 */
function standing({ kind, name, edition }, memory) {
  const kept = memory.kept(kind, name);
  if (kind === "questions") {
    const entry = answersTo(name, memory).find((each) => each.edition === edition);
    const { first, latest, was_right } = entry ?? {};
    if (!first) return { name, status: "not answered", done: false };
    if (first.given === null) return { name, status: "revealed after a vote", done: true };
    const later = was_right || latest?.correct ? "wrong at first, then right" : "wrong at first";
    return { name, status: first.correct ? "right at the first try" : later, done: true };
  }
  if (kind !== "exercises") {
    return { name, status: String(kept?.summary ?? "not started"), done: Boolean(kept?.done) };
  }
  const isChanged = kept?.status === "solved" && kept.typed !== memory.kept("code", kept.cell);
  const status = isChanged ? "changed since it was solved: check it again" : kept?.status;
  return { name, status: status ?? "not checked", done: status === "solved" };
}

/**
 * @param {Item[]} items those that the page shows. The review also draws on others.
 * @param {Memory} memory
 */
function sections(items, memory) {
  const kinds = /** @type {Kind[]} */ (Object.keys(HEADINGS));
  const begun = kinds.flatMap((kind) => memory.all(kind).map(([name]) => ({ kind, name })));
  const listed = items.length ? items : begun;
  return kinds
    .map((kind) => {
      const rows = listed.filter((item) => item.kind === kind).map((x) => standing(x, memory));
      const done = rows.filter((row) => row.done).length;
      return { heading: `${HEADINGS[kind]}: ${done} of ${rows.length}`, rows, done };
    })
    .filter(({ rows }) => rows.length);
}

/**
 * @param {Element} el
 * @param {Item[]} items
 * @param {Memory} memory
 */
export function drawReport(el, items, memory) {
  const parts = sections(items, memory).flatMap(({ heading, rows }) => {
    const lines = rows.map((row) =>
      make("li", {}, `${row.name.replaceAll("_", " ")}: ${row.status}`),
    );
    return [make("strong", {}, heading), make("ul", {}, ...lines)];
  });
  el.replaceChildren(...(parts.length ? parts : ["Nothing has been checked or answered yet."]));
}

/**
 * @param {Element} el
 * @param {Item[]} items
 * @param {Memory} memory
 */
export function drawSummary(el, items, memory) {
  if (!Object.keys(memory.work).length) return;
  const all = sections(items, memory);
  const value = all.reduce((sum, { done }) => sum + done, 0);
  const max = all.flatMap(({ rows }) => rows).length;
  const bar = make("progress", { max, value, ariaHidden: "true" });
  el.replaceChildren(...(max ? [bar, all.map(({ heading }) => heading).join(". "), "."] : []));
}
