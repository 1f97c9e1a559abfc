// The lessons to tick, the problem in hand, and a table of where she stands.

import { make, makeButton, shareKeys, update } from "../../../mlmap_core/widgets/js/shared/page.js";
import { isSettled, leaving } from "../../../mlmap_core/widgets/js/worksheet/entry.js";
import { rich } from "../../../mlmap_core/widgets/js/worksheet/rich.js";
import { freshSeed, Worksheet } from "../../../mlmap_core/widgets/js/worksheet/worksheet.js";
import { describe, nextKey, outcomesOf } from "./schedule.js";

/** @typedef {import("../../../mlmap_core/widgets/js/worksheet/types.js").Rich} Rich */
/** @typedef {{kind: "drills" | "derivations", name: string, title: Rich}} Topic */
/** @typedef {{heading: string, topics: Topic[]}} Lesson */

const REMEMBERED = 300; // problems posed

/** @param {Topic} topic */
const keyOf = ({ kind, name }) => `${kind}/${name}`;

export class Review {
  /**
   * @param {Lesson[]} lessons
   * @param {import("../../../mlmap_core/widgets/js/worksheet/types.js").Ask} ask
   * @param {import("../../../mlmap_core/widgets/js/worksheet/link.js").Store} store
   */
  constructor(lessons, ask, store) {
    this.lessons = lessons;
    this.ask = ask;
    this.store = store;
    this.live = true;
    this.shown = ""; // the key of the problem in sight, or on its way
    /** @type {Worksheet | undefined} */
    this.worksheet = undefined;
    this.boxes = lessons.map(() =>
      make("input", { type: "checkbox", onchange: () => this.tick() }),
    );
    const labels = lessons.map(({ heading }, k) => make("label", {}, this.boxes[k], heading));
    const legend = make("legend", {}, "Tick the lessons to review");
    this.start = makeButton("Start", () => this.next(), "mlmap-primary");
    this.status = make("span", { className: "mlmap-status", role: "status" });
    this.place = make("div");
    this.rows = lessons.map(({ heading, topics }) =>
      topics.map(({ kind, title }) => {
        const name = make("td", {}, rich("span", "", title));
        const cells = [heading.split(" · ")[0], kind.slice(0, -1), "", ""].map((text) =>
          make("td", {}, text),
        );
        return make("tr", {}, cells[0], name, ...cells.slice(1));
      }),
    );
    const headings = ["Lesson", "Problem", "Kind", "Last five", "Where you stand"];
    const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
    this.table = make("table", {}, head, ...this.rows.flat());
    const ticks = make("fieldset", {}, legend, ...labels);
    const tools = make("div", { className: "mlmap-tools" }, this.start, this.status);
    const top = make("div", {}, ticks, tools);
    shareKeys(top);
    this.root = make("div", { className: "mlmap-review" }, top, this.place, this.table);
  }

  /** @returns {{ticked: string[], recent: string[], markdown?: string}} */
  get state() {
    const kept = this.store.read("explorers", "review");
    /** @param {unknown} list */
    const texts = (list) => (Array.isArray(list) ? list.map(String) : []);
    return { ...kept, ticked: texts(kept?.ticked), recent: texts(kept?.recent) };
  }

  /** @param {Lesson} lesson */
  isTicked({ heading }) {
    return this.state.ticked.includes(heading.split(" · ")[0]);
  }

  get topics() {
    return this.lessons.filter((lesson) => this.isTicked(lesson)).flatMap(({ topics }) => topics);
  }

  /** @param {Topic} topic */
  outcomes({ kind, name }) {
    return outcomesOf(this.store.kept(kind, name));
  }

  tick() {
    const lessons = this.lessons.filter((_, k) => this.boxes[k].checked);
    const ticked = lessons.map(({ heading }) => heading.split(" · ")[0]);
    this.store.keep("explorers", "review", { ...this.state, ticked });
  }

  async next() {
    const { topics, store } = this;
    if (!topics.length) return this.boxes[0].focus();
    const standings = topics.map((topic) => ({
      key: keyOf(topic),
      outcomes: this.outcomes(topic),
    }));
    const key = nextKey(standings, this.state.recent);
    const { kind, name } = topics[standings.findIndex((standing) => standing.key === key)];
    const sheet = await this.pose({ kind, name, seed: freshSeed() });
    if (!sheet) return;
    const kept = store.kept(kind, name);
    this.worksheet = undefined;
    this.shown = key;
    // A derivation that she skipped halfway goes on from where she left it.
    if (kind === "drills" || kept?.steps.every(isSettled))
      store.keep(kind, name, leaving(sheet, kept));
    store.keep("explorers", "review", {
      ...this.state,
      recent: [...this.state.recent, key].slice(-REMEMBERED),
    });
    this.show(sheet).focus();
  }

  /** @param {Record<string, unknown>} request */
  async pose(request) {
    try {
      return await this.ask({ type: "pose", ...request });
    } catch (error) {
      this.status.textContent = String(error);
    }
  }

  /** @param {import("../../../mlmap_core/widgets/js/worksheet/types.js").Sheet} sheet */
  show(sheet) {
    this.worksheet = new Worksheet(sheet, this.ask, this.store, () => this.next());
    this.place.replaceChildren(this.worksheet.root);
    this.draw();
    return this.worksheet;
  }

  /** The record has changed, or the card is new and takes up the problem that was in hand. */
  async follow() {
    this.draw();
    this.worksheet?.follow();
    const topic = this.topics.find((one) => keyOf(one) === this.state.recent.at(-1));
    if (!topic || this.shown) return;
    const { kind, name } = topic;
    this.shown = keyOf(topic);
    const sheet = await this.pose({ kind, name, seed: this.store.kept(kind, name)?.seed });
    if (sheet && !this.worksheet) this.show(sheet);
  }

  /** @param {boolean} live */
  setLive(live) {
    this.live = live;
    this.worksheet?.setLive(live);
    this.draw();
  }

  draw() {
    const lines = ["| Problem | Where you stand |", "|---|---|"];
    this.lessons.forEach((lesson, k) => {
      const checked = this.isTicked(lesson);
      update(this.boxes[k], { checked });
      lesson.topics.forEach((topic, place) => {
        const [row, outcomes] = [this.rows[k][place], this.outcomes(topic)];
        const marks = outcomes.slice(-5).map((clean) => (clean ? "✓" : "✗"));
        row.hidden = !checked;
        row.dataset.last = String(outcomes.at(-1));
        update(row.cells[3], { textContent: marks.join(" ") });
        update(row.cells[4], { textContent: describe(outcomes) });
        if (checked)
          lines.push(`| ${topic.title.markdown.replaceAll("|", "\\|")} | ${describe(outcomes)} |`);
      });
    });
    const count = this.topics.length;
    this.root.dataset.mlmap = this.live ? "live" : "dead";
    this.table.hidden = !count;
    update(this.start, { hidden: Boolean(this.worksheet), disabled: !count || !this.live });
    const ticked = count ? `${count} kinds of problem are ticked.` : "Tick at least one lesson.";
    update(this.status, {
      textContent: this.live ? ticked : "The kernel has gone. Run this cell again.",
    });
    const markdown = `**Review.**\n\n${lines.join("\n")}`; // for a reader with no kernel
    if (count && markdown !== this.state.markdown)
      this.store.keep("explorers", "review", { ...this.state, markdown });
  }
}
