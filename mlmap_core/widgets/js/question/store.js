// Where a card's answers and votes are kept: in the notebook if it can, or else in the model.

/**
 * @typedef {object} Wording
 * @property {string} name
 * @property {string} edition
 * @property {string} prompt
 * @property {string[]} options none for a number
 * @property {string} hint
 */
/** @typedef {number | string | null} Given an option's position, typed text, or null after a vote */
/** @typedef {{given: Given, correct: boolean, feedback?: string}} Attempt */
/** @typedef {{unit: "count" | "percent", values: (number | null)[]}} Round */
/**
 * What is kept of one edition of one question.
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} edition
 * @property {string} prompt
 * @property {string[]} options
 * @property {Attempt | null} first
 * @property {Attempt | null} latest null while the question is open
 * @property {boolean} [was_right] whether an answer that was since withdrawn was right
 * @property {Round[]} votes
 */
/** @typedef {{id: string, source: string, has_output: boolean}} Cell */
/**
 * What our JupyterLab extension offers.
 * @typedef {object} Notebook
 * @property {boolean} keepsRecord
 * @property {(name: string) => Entry[]} entries
 * @property {(name: string, entries: Entry[]) => void} setEntries
 * @property {() => Cell[]} cells
 * @property {() => void} savePolls
 * @property {(listener: () => void) => () => void} watch
 */

export class Store {
  /** @param {import("../shared/host.js").Model} model */
  constructor(model) {
    this.model = model;
    /** @type {Wording} */
    this.wording = model.get("wording");
    /** @type {Notebook | undefined} */
    this.notebook = Reflect.get(globalThis, "mlmapNotebooks")?.get(model.widget_manager?.context);
  }

  /** @returns {Entry[]} */
  get entries() {
    const { notebook, wording } = this;
    return notebook?.keepsRecord ? notebook.entries(wording.name) : this.model.get("entries");
  }

  /** @returns {Entry} */
  get entry() {
    const { name, edition, prompt, options } = this.wording;
    const blank = { name, edition, prompt, options, first: null, latest: null, votes: [] };
    return this.entries.find((entry) => entry.edition === edition) ?? blank;
  }

  /** What was given when the question was worded otherwise. */
  get outdated() {
    return this.entries.filter((entry) => entry.edition !== this.wording.edition);
  }

  /** @param {Partial<Entry>} changes */
  change(changes) {
    this.save([...this.outdated, { ...this.entry, ...changes }]);
  }

  /** @param {Attempt} attempt */
  answer(attempt) {
    const { given, correct } = attempt;
    this.change({ first: this.entry.first ?? { given, correct }, latest: attempt });
  }

  /** Open the question again. */
  withdraw() {
    this.change({ latest: null, ...(this.entry.latest?.correct && { was_right: true }) });
  }

  /** Of every edition. A reveal that was only the end of a vote goes with them. */
  clearVotes() {
    /** @param {Attempt | null} attempt */
    const own = (attempt) => (attempt?.given === null ? null : attempt);
    this.save(
      this.entries.map((entry) => {
        const latest = own(entry.latest);
        return { ...entry, votes: [], first: own(entry.first) ?? latest, latest };
      }),
    );
  }

  /** @param {Entry[]} entries */
  save(entries) {
    const kept = entries.filter(({ first, votes }) => first || votes.length);
    if (this.notebook?.keepsRecord) {
      this.notebook.setEntries(this.wording.name, kept);
    } else {
      this.model.set("entries", kept);
      this.model.save_changes();
    }
  }

  /**
   * @param {() => void} listener
   * @returns {() => void} how to stop
   */
  watch(listener) {
    this.model.on("change:entries", listener);
    return this.notebook?.watch(listener) ?? (() => {});
  }
}
