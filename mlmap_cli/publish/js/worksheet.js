// Puts the notebook's own card of a derivation, a drill or the review on the page.

import { make } from "../../../mlmap_core/widgets/js/shared/page.js";
import { approach } from "./approach.js";
import { PageModel } from "./model.js";

/** @import { Memory } from "./memory.js" */
/** @import { Python } from "./python.js" */
/** @typedef {import("../../../mlmap_core/widgets/js/worksheet/types.js").Sheet} Sheet */

const KINDS = /** @type {const} */ (["derivations", "drills", "explorers"]);
const NOT_LOADED = "This card could not be loaded. Check your connection, and reload the page.";
const REMEMBERED = 14; // replies to one card: enough for its sheet, each step and its solution
const OTHER_NUMBERS = "Python draws other numbers than these. Press Another to go on.";

/**
 * @param {HTMLElement} el holds the card as it stands on a slide
 * @param {{sheet: Sheet, module: string, stylesheet: string}} card
 * @param {Python} python
 * @param {Memory} memory
 */
export async function showWorksheet(el, { sheet, module, stylesheet }, python, memory) {
  const { root } = python.files;
  const replies = new Replies(`${sheet.kind} ${sheet.name}`, python, memory, approach(el));
  let widget;
  let first;
  try {
    widget = (await import(root + module)).default;
    const seed = memory.kept(sheet.kind, sheet.name)?.seed ?? sheet.seed;
    const { kind, name } = sheet;
    first = seed === sheet.seed ? sheet : await replies.to({ type: "pose", kind, name, seed });
  } catch {
    return el.append(make("p", { className: "aside" }, NOT_LOADED));
  }

  /** @param {any} request */
  async function answer({ id, ...request }) {
    try {
      if (request.type !== "read" && request.seed && request.seed === sheet.seed) {
        await requireSameNumbers(sheet, replies);
      }
      model.emit("msg:custom", { id, reply: await replies.to(request) });
    } catch (error) {
      model.emit("msg:custom", { id, error: /** @type {Error} */ (error).message });
    }
  }
  const model = new PageModel({ sheet: first, work: memory.work }, answer, () => {
    const work = model.get("work");
    const changed = KINDS.flatMap((kind) =>
      Object.keys(work[kind] ?? {})
        .filter((name) => work[kind][name] !== memory.kept(kind, name))
        .map((name) => ({ kind, name })),
    );
    for (const { kind, name } of changed) memory.keep(kind, name, work[kind][name]);
  });
  memory.watchers.add((kind, name) => {
    const isNews = model.get("work")[kind]?.[name] !== memory.work[kind][name];
    if (isNews && KINDS.some((each) => each === kind)) model.set("work", memory.work);
  });
  el.addEventListener("input", () => python.prepare());
  el.replaceChildren(make("link", { rel: "stylesheet", href: root + stylesheet }));
  widget.render({ model, el });
}

/**
 * The build posed a drill's first problem, with a NumPy that may draw otherwise than the page's.
 * @param {Sheet} sheet
 * @param {Replies} replies
 */
async function requireSameNumbers(sheet, replies) {
  /** @param {Sheet} posed */
  const asked = ({ prompt, table, steps }) =>
    String([prompt, ...table.flat(), ...steps.map((step) => step.prompt)].map((x) => x.markdown));
  const { kind, name, seed } = sheet;
  const posed = await replies.to({ type: "pose", kind, name, seed });
  if (asked(posed) !== asked(sheet)) throw new Error(OTHER_NUMBERS);
}

/** Python's latest replies to one card, so that a later visit shows her work without Python. */
class Replies {
  /**
   * @param {string} name
   * @param {Python} python
   * @param {Memory} memory
   * @param {Promise<void>} isNear
   */
  constructor(name, python, memory, isNear) {
    this.name = name;
    this.python = python;
    this.memory = memory;
    this.isNear = isNear;
    this.edition = String([python.files.packages, python.files.notebook]);
  }

  /** @returns {Map<string, any>} */
  get kept() {
    const { edition, replies } = this.memory.kept("replies", this.name) ?? {};
    return new Map(edition === this.edition ? replies : []);
  }

  /**
   * @param {Record<string, any>} request
   * @returns {Promise<any>}
   */
  async to(request) {
    const { type, kind, name, position, typed, step } = request;
    const seed = kind === "drills" ? request.seed : 0;
    /** @type {(type: string, typed?: string) => string} */
    const keyOf = (type, typed) => JSON.stringify([type, kind, name, seed, position, typed, step]);
    let reply = this.kept.get(keyOf(type, typed));
    if (!reply) {
      await this.isNear;
      reply = await this.python.ask(request);
    }
    // The card recalls a step that was shown by having it marked. Of a step, only the last line counts.
    const key = type === "show" ? keyOf("mark", reply.typed) : keyOf(type, typed);
    const slot = (/** @type {string} */ text) => String(JSON.parse(text).slice(0, 5));
    const others = [...this.kept].filter(([other]) => slot(other) !== slot(key));
    const replies = [...others, [key, reply]].slice(-REMEMBERED);
    this.memory.keep("replies", this.name, { edition: this.edition, replies });
    return reply;
  }
}
