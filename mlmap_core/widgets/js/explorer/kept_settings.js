// Keeps what the reader has entered in the notebook's record, and offers to bring it back.
//
// The record has a list of settings for each explorer, newest first. Her changes rewrite the entry
// from which they began. If they began anywhere else, such as the cell's call or a preset, they
// make a new entry, so touching a slider after reopening a lesson never costs her the earlier work.

import { workRecord } from "../shared/host.js";

/** @import { Model } from "../shared/host.js" */
/** @typedef {Record<string, string>} Kept each parameter as a Python literal */

const MOST_ENTRIES = 8;
const ENTERED = ["set", "drag", "nudge", "button"];
const PLAYED = ["seek", "step"];

/** @param {Kept} kept */
const signature = (kept) => JSON.stringify(Object.entries({ ...kept, step: "" }).sort());

/** @param {unknown} list from a file, which may be damaged */
const entriesOf = (list) =>
  Array.isArray(list) ? list.filter((entry) => entry?.constructor === Object) : [];

export class KeptSettings {
  /** @type {Kept[]} */
  entries = [];
  /** @type {Kept | null} where the changes that are not yet in the record began */
  unsavedSince = null;
  /** @type {{label: string, kept: Kept} | null} */
  offer = null;

  /**
   * @param {Model} model
   * @param {string} name of the explorer
   */
  constructor(model, name) {
    const { cell, number } = model.get("place") ?? {};
    this.model = model;
    this.name = name;
    this.key = `${name} ${cell} ${number}`;
  }

  /** A cell that was cut and pasted, or renumbered, has a new id. It inherits from those now gone. */
  read() {
    const record = /** @type {any} */ (workRecord(this.model));
    this.entries = entriesOf(record?.kept("explorers", this.key));
    if (!record || this.entries.length) return;
    const cells = new Set(record.cells().map((/** @type {{id: string}} */ { id }) => id));
    for (const [key, list] of Object.entries(record.contents.explorers ?? {})) {
      const [name, cell] = key.split(" ");
      if (name === this.name && !cells.has(cell)) this.entries.push(...entriesOf(list));
    }
  }

  /** @param {Kept} kept */
  indexOf(kept) {
    return this.entries.map(signature).indexOf(signature(kept));
  }

  /**
   * @param {string} kind of the request that has just succeeded
   * @param {Kept} [before]
   */
  note(kind, before = {}) {
    const isHers = ENTERED.includes(kind) || (PLAYED.includes(kind) && this.indexOf(before) >= 0);
    if (isHers) this.unsavedSince ??= before;
  }

  /**
   * Call when nothing is moving, since each write to the record is slow.
   * @param {Kept} [now]
   */
  settle(now) {
    if (!now) return;
    const { unsavedSince } = this;
    this.unsavedSince = null;
    if (unsavedSince) {
      const replaced = [unsavedSince, now].map(signature);
      const others = this.entries.filter((entry) => !replaced.includes(signature(entry)));
      workRecord(this.model)?.keep("explorers", this.key, [now, ...others].slice(0, MOST_ENTRIES));
      this.read();
    }
    const [at, count] = [this.indexOf(now), this.entries.length];
    const next = (at + 1) % count;
    const other = next ? "My earlier settings" : "My latest settings";
    const label = at < 0 ? "Bring back my settings" : other;
    this.offer = count && next !== at ? { label, kept: this.entries[next] } : null;
  }
}
