// The record of answers, votes and checks that a notebook keeps in its metadata.
// docs/writing-practice.md describes the format.

import { fingerprint, logicalLines } from "./definitions.js";
import { pollsAsCsv } from "./polls-csv.js";
import { keepUnsavedWork } from "./unsaved.js";

/** @typedef {import("../mlmap_core/widgets/js/question/store.js").Entry} Entry */
/**
 * @typedef {object} Check
 * @property {string} name
 * @property {string} status
 * @property {Record<string, string[]>} code the kernel's digests of the definitions that it ran
 * @property {number | null} [written] our fingerprint of them, or null if the cells differed
 */
/** @typedef {import("../mlmap_core/widgets/js/shared/host.js").Kind} Kind */
/** @typedef {Partial<Record<Kind, Record<string, any>>>} Work by kind, and then by name */
/** @typedef {{version: number, questions: Entry[], exercises: Check[]} & Work} Contents */

const KEY = "mlmap_record";
const VERSION = 1;
const CHECKS_TARGET = "mlmap.checks";
const USES_PRACTICE = /\bpractice\b|\b(question|check|report|derivation|drill|review)\(/;

/** @type {WeakMap<object, NotebookRecord>} by document. A card finds its notebook here. */
const notebooks = new WeakMap();
Object.assign(globalThis, { mlmapNotebooks: notebooks });

/**
 * The record of a notebook panel. Several panels may show one document.
 * @param {any} panel
 */
export function recordOf({ context }) {
  const record = notebooks.get(context) ?? new NotebookRecord(context);
  notebooks.set(context, record);
  return record;
}

export class NotebookRecord {
  /** @type {Contents | undefined} JupyterLab copies metadata at each read, and it may be large. */
  #contents;

  /** @param {any} context JupyterLab's DocumentRegistry.Context */
  constructor(context) {
    this.context = context;
    this.model = context.model;
    this.model.sharedModel.metadataChanged.connect(() => {
      this.#contents = undefined;
    });
    context.ready.then(() => context.isDisposed || keepUnsavedWork(this)).catch(console.error);
    const session = context.sessionContext;
    session.kernelChanged.connect(() => this.serve(session.session?.kernel));
    this.serve(session.session?.kernel);
  }

  /** @returns {Contents} */
  get contents() {
    this.#contents ??= this.model.getMetadata(KEY);
    return this.#contents ?? { version: VERSION, questions: [], exercises: [] };
  }

  /** A record that a later release wrote, or that is damaged, is neither read nor changed. */
  get keepsRecord() {
    const { version, questions, exercises } = this.contents;
    /**
     * @param {unknown} list
     * @param {(item: any) => unknown} test
     */
    const all = (list, test) => Array.isArray(list) && list.every((item) => item && test(item));
    /** @param {Entry} entry */
    const isEntry = ({ name, edition, prompt, options, votes }) =>
      [name, edition, prompt].every((text) => typeof text === "string") &&
      Array.isArray(options) &&
      all(votes, (round) => round.values?.length === options.length);
    return (
      version === VERSION &&
      all(questions, isEntry) &&
      all(exercises, ({ name, status, code }) => name && status && code)
    );
  }

  get questions() {
    return this.keepsRecord ? this.contents.questions : [];
  }

  /** @param {Partial<Contents>} changes */
  change(changes) {
    if (!this.keepsRecord) return;
    // As the file will hold it: without what is undefined, and sharing nothing with the caller.
    this.model.setMetadata(KEY, JSON.parse(JSON.stringify({ ...this.contents, ...changes })));
  }

  /** Whether there is anything for Clear Answers and Votes to clear. */
  get hasAnswers() {
    const { questions, explorers } = this.contents;
    return this.keepsRecord && questions.length + Object.keys(explorers ?? {}).length > 0;
  }

  clearAnswers() {
    this.change({ questions: [], explorers: undefined });
  }

  /** @param {string} name */
  entries(name) {
    return this.questions.filter((entry) => entry.name === name);
  }

  /**
   * @param {string} name
   * @param {Entry[]} entries
   */
  setEntries(name, entries) {
    this.change({ questions: replaced(this.questions, name, entries) });
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   */
  kept(kind, name) {
    return this.keepsRecord ? structuredClone(this.contents[kind]?.[name]) : undefined;
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {unknown} work anything that JSON can hold, or undefined to forget it
   */
  keep(kind, name, work) {
    this.change({ [kind]: { ...this.contents[kind], [name]: work } });
  }

  cells() {
    return [...(this.model.cells ?? [])] // a notebook that has been closed has none
      .filter((cell) => cell.type === "code")
      .map((cell) => ({
        id: cell.sharedModel.getId(),
        source: cell.sharedModel.getSource(),
        has_output: cell.outputs.length > 0,
      }));
  }

  /**
   * Call `listener` when the record changes, or which cells there are and which have outputs.
   * @param {() => void} listener
   * @returns {() => void} how to stop
   */
  watch(listener) {
    const { sharedModel } = this.model;
    const outline = () => String([...this.model.cells].map((c) => c.id + !c.outputs?.length));
    let before = outline();
    function follow() {
      const now = outline();
      if (now !== before) listener();
      before = now;
    }
    const changed = () => listener();
    this.model.contentChanged.connect(follow);
    sharedModel.metadataChanged.connect(changed);
    return () => {
      this.model.contentChanged.disconnect(follow);
      sharedModel.metadataChanged.disconnect(changed);
    };
  }

  /** Download every vote, in the order of the cells. */
  savePolls() {
    const code = this.cells()
      .map(({ source }) => source.replaceAll("'", '"'))
      .join("\n");
    /** @param {Entry} entry */
    const place = ({ name }) => `${code}"${name}"`.indexOf(`"${name}"`);
    const csv = pollsAsCsv(this.questions.toSorted((a, b) => place(a) - place(b)));
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    const download = `${this.context.localPath.replace(/^.*\/|\.ipynb$/g, "")}-polls.csv`;
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }

  /**
   * Take the kernel's checks, and show it the notebook. That has to travel with the cell that
   * needs it: in Run All, any other message would be read only after the last cell.
   * @param {any} kernel
   */
  serve(kernel) {
    if (!kernel) return;
    kernel.registerCommTarget(CHECKS_TARGET, (/** @type {any} */ _, /** @type {any} */ message) => {
      const { sources, ...check } = message.content.data;
      if (!this.keepsRecord || message.parent_header.session !== kernel.clientId) return;
      check.written =
        sources && fingerprint(sources.flatMap(logicalLines), Object.keys(check.code));
      this.change({ exercises: replaced(this.contents.exercises, check.name, [check]) });
    });
    const execute = kernel.requestExecute.bind(kernel);
    /** @type {(content: {code: string}, dispose?: boolean, metadata?: object) => unknown} */
    kernel.requestExecute = (content, dispose, metadata) => {
      if (!USES_PRACTICE.test(content.code) || !this.keepsRecord) {
        return execute(content, dispose, metadata);
      }
      const sources = this.cells().map(({ source }) => source);
      const notebook = { ...this.contents, explorers: undefined, sources }; // may hold a large table
      return execute(content, dispose, { ...metadata, mlmap_notebook: notebook });
    };
  }
}

/**
 * In place, so that a check that changes nothing leaves the file as it was.
 * @template {{name: string}} Item
 * @param {Item[]} items
 * @param {string} name
 * @param {Item[]} replacements
 */
function replaced(items, name, replacements) {
  const index = items.findIndex((item) => item.name === name);
  const others = items.filter((item) => item.name !== name);
  return others.toSpliced(index < 0 ? others.length : index, 0, ...replacements);
}
