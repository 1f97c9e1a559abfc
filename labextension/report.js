// Draws the output of `practice.report()` from the notebook as it is now, with or without a kernel.

import { readProgress, UNTOUCHED } from "./progress.js";
import { recordOf } from "./record.js";
import { make } from "./slides/page.js";

const REPORT = "application/vnd.mlmap.report+json";
const MARKER = "application/vnd.mlmap+json";
const AHEAD_OF_HTML = 0; // the lowest rank wins
const PAUSE = 150; // ms, so that typing in a cell does not redraw it at every key

/**
 * @param {any} panel
 * @param {new () => any} Widget Lumino's
 */
export function showReports(panel, Widget) {
  const record = recordOf(panel);

  class Report extends Widget {
    /** @type {Record<string, any>} */
    data = {};
    timer = 0;

    constructor() {
      super();
      this.addClass("mlmap-progress");
      // Disposing of a widget disconnects the signals that it receives.
      record.model.contentChanged.connect(this.drawSoon, this);
    }

    /** @param {any} output */
    async renderModel(output) {
      this.data = output.data;
      this.draw();
    }

    drawSoon() {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.isDisposed || this.draw(), PAUSE);
    }

    draw() {
      const report = record.keepsRecord
        ? makeReport(record, this.data[REPORT])
        : make("pre", {}, String(this.data["text/plain"]));
      if (!report.isEqualNode(this.node.firstChild)) this.node.replaceChildren(report);
    }
  }

  const factory = { safe: true, mimeTypes: [REPORT], createRenderer: () => new Report() };
  panel.content.rendermime.addFactory(factory, AHEAD_OF_HTML);
}

/**
 * @param {import("./record.js").NotebookRecord} record
 * @param {import("./progress.js").Known} known as of the last run of the report's cell
 */
function makeReport(record, known) {
  const sources = record.cells().map(({ source }) => source);
  const onCards = editionsOnCards(record.model);
  const sections = readProgress(record.contents, sources, { ...known, onCards });
  const everything = sections.flatMap(([, rows]) => rows);
  if (everything.every(({ status }) => UNTOUCHED.includes(status))) {
    const title = make("strong", {}, "○ Nothing has been checked or answered yet.");
    return make("div", {}, title, " This report follows your work as you go.");
  }
  const tables = sections.map(([heading, rows]) => {
    const count = rows.filter(({ done }) => done).length;
    const mark = count === rows.length ? "✓" : "○";
    const lines = rows.map(({ name, status }) =>
      make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, status)),
    );
    const caption = make("caption", {}, `${mark} ${heading}: ${count} of ${rows.length}`);
    return make("table", {}, caption, ...lines);
  });
  const className = everything.every(({ done }) => done) ? "mlmap-all-done" : "";
  return make("div", { className }, ...tables);
}

/** @param {any} model the notebook's */
function editionsOnCards(model) {
  const shown = [...(model.cells ?? [])].flatMap(({ outputs }) =>
    Array.from({ length: outputs?.length ?? 0 }, (_, i) => outputs.get(i).data[MARKER]?.question),
  );
  return Object.fromEntries(shown.filter(Boolean).map(({ name, edition }) => [name, edition]));
}
