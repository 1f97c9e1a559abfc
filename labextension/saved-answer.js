// With no kernel, a question, derivation or drill is Markdown. This adds what the notebook's record holds.

/** @typedef {import("../mlmap_core/widgets/js/question/store.js").Entry} Entry */
/** @typedef {import("../mlmap_core/widgets/js/shared/host.js").Kind} Kind */

const MARKDOWN = "text/markdown";
const LETTERS = "ABCDEF";

/**
 * Draw a card's fallback, and again whenever what is kept of it changes.
 * @param {any} renderer
 * @param {any} output the output's model
 * @param {{question: {name: string, edition: string}} | {work: {kind: Kind, name: string}}} marker
 * @param {import("./record.js").NotebookRecord} record
 * @param {any} rendermime
 */
export async function renderSaved(renderer, output, marker, record, rendermime) {
  function markdown() {
    if ("question" in marker) {
      const { name, edition } = marker.question;
      return withAnswer(output.data[MARKDOWN], edition, record.entries(name));
    }
    const work = record.kept(marker.work.kind, marker.work.name)?.markdown;
    return typeof work === "string"
      ? `${work}\n\n*Run this cell to go on.*`
      : output.data[MARKDOWN];
  }
  let shown = "";
  async function draw() {
    const text = markdown();
    if (text === shown) return;
    shown = text;
    // Never trusted: running a cell makes its output trusted, but not the file's metadata.
    await renderer.renderModel(rendermime.createModel({ data: { [MARKDOWN]: text } }));
  }
  renderer.disposed.connect(record.watch(draw));
  await draw();
}

/**
 * @param {string} markdown whose last paragraph is the invitation to answer
 * @param {string} edition
 * @param {Entry[]} entries
 */
export function withAnswer(markdown, edition, entries) {
  const { first, latest, votes = [] } = entries.find((entry) => entry.edition === edition) ?? {};
  const end = markdown.lastIndexOf("\n\n");
  const paragraphs = [markdown.slice(0, end)];
  votes.forEach(({ unit, values }, round) => {
    const sign = unit === "percent" ? "%" : "";
    const counts = values.map((value, option) => `${LETTERS[option]} ${value ?? 0}${sign}`);
    const name = round ? "Second" : "First";
    if (values.some(Boolean)) paragraphs.push(`**${name} vote:** ${counts.join(", ")}.`);
  });
  if (latest) paragraphs.push(latest.feedback ?? "");
  const given = first?.given ?? null;
  if (given !== null && given !== latest?.given) {
    const answer = typeof given === "number" ? LETTERS[given] : given.trim();
    paragraphs.push(`Your first answer was ${answer}.`);
  }
  if (entries.some((entry) => entry.edition !== edition)) {
    paragraphs.push("Outdated: an answer or vote is kept from another wording of this question.");
  }
  paragraphs.push(latest ? "*Run this cell to try again.*" : markdown.slice(end + 2));
  return paragraphs.join("\n\n");
}
