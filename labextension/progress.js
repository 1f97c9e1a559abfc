// Where a student stands, from a notebook's record and cells. With no extension,
// mlmap_core/practice/progress.py says the same, and a test compares the two.

import { fingerprint, logicalLines } from "./definitions.js";

/** @typedef {import("../mlmap_core/widgets/js/question/store.js").Entry} Entry */
/** @typedef {{name: string, status: string, done: boolean}} Row */
/**
 * @typedef {object} Known What the record alone does not tell.
 * @property {Record<string, string>} [onCards] the edition of each question that the cells show
 * @property {Record<string, string | null>} [editions] the same, when a kernel last reported
 * @property {string[]} [changed] the exercises that a kernel found changed since they were solved
 */

const CHANGED = "changed since it was solved: check it again";
export const UNTOUCHED = ["not checked", "not started", "not answered"];

/**
 * @param {import("./record.js").Contents} contents
 * @param {string[]} sources of the code cells
 * @param {Known} known
 * @returns {[string, Row[]][]} each heading that has rows, with them
 */
export function readProgress(contents, sources, { onCards = {}, editions = {}, changed = [] }) {
  const lines = sources.flatMap(logicalLines);
  const code = lines.map(({ tokens }) => tokens.join(" ")).join("\n");
  /** @type {(call: string, recorded: string[]) => string[]} */
  function names(call, recorded) {
    const pattern = String.raw`\bpractice\.${call} \( (?:name = )?(?:"(.+?)"|'(.+?)'|(\w+)) [,)]`;
    const passed = [...code.matchAll(new RegExp(pattern, "g"))].map(([, double, single, bare]) =>
      call === "check" ? bare : (double ?? single),
    );
    return [...new Set([...passed.filter(Boolean), ...recorded])];
  }

  const checks = new Map(contents.exercises.map((check) => [check.name, check]));
  const exercises = names("check", [...checks.keys()]).map((name) => {
    const check = checks.get(name);
    const isChanged =
      check?.written === undefined
        ? changed.includes(name)
        : check.written !== fingerprint(lines, Object.keys(check.code));
    const status = check?.status === "solved" && isChanged ? CHANGED : check?.status;
    return { name, status: status ?? "not checked", done: status === "solved" };
  });

  const recorded = [...contents.questions.map(({ name }) => name), ...Object.keys(onCards)];
  const questions = names("question", recorded).map((name) => {
    const entries = contents.questions.filter((entry) => entry.name === name && entry.first);
    const status = questionStatus(entries, onCards[name] ?? editions[name]);
    return { name, status, done: /^(right|wrong)/.test(status) };
  });

  /** @type {(call: string, work?: Record<string, any>) => Row[]} */
  const summaries = (call, work) =>
    names(call, Object.keys(work ?? {})).map((name) => ({
      name,
      status: String(work?.[name]?.summary ?? "not started"),
      done: Boolean(work?.[name]?.done),
    }));

  return Object.entries({
    "Exercises solved": exercises,
    "Questions answered": questions,
    "Derivations done": summaries("derivation", contents.derivations),
    "Drills done": summaries("drill", contents.drills),
  }).filter(([, rows]) => rows.length);
}

/**
 * @param {Entry[]} entries the answered editions of one question
 * @param {string | null | undefined} edition
 */
function questionStatus(entries, edition) {
  if (!entries.length) return "not answered";
  const entry = entries.findLast((entry) => !edition || entry.edition === edition);
  if (!entry?.first) return "outdated: the question has changed";
  const { first, latest } = entry;
  const wasRight = entry.was_right || latest?.correct;
  if (first.given === null) {
    if (!wasRight && (latest?.given ?? null) === null) return "revealed after a vote";
    return `${wasRight ? "right" : "wrong"}, after a vote had revealed it`;
  }
  if (first.correct) return "right at the first try";
  return wasRight ? "wrong at first, then right" : "wrong at first";
}
