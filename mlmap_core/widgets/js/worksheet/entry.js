// What the record keeps of one derivation or drill, and how each event changes it.

/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {import("./types.js").Line} Line */
/** @typedef {import("./types.js").Sheet} Sheet */

const MARKS = { open: "", wrong: " ✗", right: " ✓", shown: " (shown)" };
const HISTORY = 200;

/** @param {Line} line */
export const isSettled = ({ status }) => status === "right" || status === "shown";

/**
 * The entry for this sheet. Lines that were typed for another wording of a derivation are kept in
 * `earlier`, and come back unmarked.
 * @param {Sheet} sheet
 * @param {Entry} [kept]
 * @returns {Entry}
 */
export function entryFor(sheet, kept) {
  const fits = kept?.edition === sheet.edition && kept.steps.length === sheet.steps.length;
  if (fits && kept.seed === sheet.seed) return kept;
  const entry = afresh(sheet, kept);
  if (!kept || sheet.kind === "drills") return entry;
  const typed = kept.steps.map((line) => line.typed);
  const steps = entry.steps.map((line, position) => ({ ...line, typed: typed[position] ?? "" }));
  return { ...entry, steps, earlier: [...(kept.earlier ?? []), { edition: kept.edition, typed }] };
}

/**
 * An empty sheet, with the history of those before it.
 * @param {Sheet} sheet
 * @param {Entry} [kept]
 */
export function afresh(sheet, kept) {
  /** @type {Line[]} */
  const steps = sheet.steps.map(() => ({
    typed: "",
    status: "open",
    wrong: 0,
    hints: 0,
    markdown: "",
  }));
  const blank = { history: [], done: false, summary: "", markdown: "" };
  const seed = sheet.seed === undefined ? {} : { seed: sheet.seed };
  return described(sheet, { ...blank, ...kept, ...seed, edition: sheet.edition, steps });
}

/**
 * @param {Sheet} sheet
 * @param {Entry} entry
 * @param {Line[]} steps
 * @returns {Entry}
 */
export function withLines(sheet, entry, steps) {
  const ended = steps.every(isSettled) && !entry.steps.every(isSettled);
  const history = ended ? [...entry.history, outcome(steps)].slice(-HISTORY) : entry.history;
  return described(sheet, { ...entry, steps, history });
}

/**
 * A problem that she leaves after a wrong answer counts as missed.
 * @param {Sheet} sheet
 * @param {Entry} [entry]
 * @returns {Entry}
 */
export function leaving(sheet, entry) {
  if (!entry) return afresh(sheet);
  const { steps, history } = entry;
  const slipped = steps.some((line) => line.wrong || line.status === "shown");
  const missed = slipped && !steps.every(isSettled) ? [outcome(steps)] : [];
  return afresh(sheet, { ...entry, history: [...history, ...missed] });
}

/** @param {Line[]} steps */
function outcome(steps) {
  const clean = steps.every((line) => line.status === "right" && !line.wrong);
  return { clean, shown: steps.filter((line) => line.status === "shown").length, at: Date.now() };
}

/**
 * Add what the report shows, and what is shown with no kernel.
 * @param {Sheet} sheet
 * @param {Entry} entry
 * @returns {Entry}
 */
function described(sheet, entry) {
  const { steps, history } = entry;
  /** @param {Line["status"]} status */
  const count = (status) => steps.filter((line) => line.status === status).length;
  let done = steps.every(isSettled);
  let summary = `${count("right")} of ${steps.length} steps right`;
  if (count("shown")) summary += `, ${count("shown")} shown`;
  if (sheet.homework) {
    const typed = steps.filter((line) => line.typed.trim()).length;
    [done, summary] = [typed === steps.length, `${typed} of ${steps.length} steps typed`];
  } else if (sheet.kind === "drills") {
    const right = history.filter(({ clean }) => clean).length;
    [done, summary] = [right > 0, `${right} of ${history.length} right at the first try`];
  }
  return { ...entry, done, summary, markdown: markdown(sheet, steps) };
}

/**
 * @param {Sheet} sheet
 * @param {Line[]} steps
 */
function markdown(sheet, steps) {
  const rows = sheet.table.map((row) => `| ${row.map((cell) => cell.markdown).join(" | ")} |`);
  if (rows.length) rows.splice(1, 0, `${"|---".repeat(sheet.table[0].length)}|`);
  const lines = steps.map((line, position) => {
    const { label, prompt } = sheet.steps[position];
    const typed = line.typed.trim() && `\`${line.typed.replaceAll("`", "'")}\``;
    const given = line.markdown || typed || "…";
    return `${position + 1}. ${(label ?? prompt).markdown} ${given}${MARKS[line.status] ?? ""}`;
  });
  const heading = `**${sheet.kind === "drills" ? "Drill" : "Derivation"}.** ${sheet.prompt.markdown}`;
  return [heading, rows.join("\n"), lines.join("\n")].filter(Boolean).join("\n\n");
}
