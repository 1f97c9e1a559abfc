// A worksheet's two links: to the Python that marks it, and to where its work is kept.

import { workRecord } from "../shared/host.js";

/** @typedef {import("../shared/host.js").Model} Model */
/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {"derivations" | "drills"} Kind */

/**
 * @param {Model} model
 * @returns {import("./types.js").Ask}
 */
export function asker(model) {
  return (request) =>
    new Promise((resolve, reject) => {
      const id = Math.random().toString(36).slice(2); // one model may have several views
      /** @param {{id: string, reply?: unknown, error?: string}} message */
      function receive(message) {
        if (message.id !== id) return;
        model.off("msg:custom", receive);
        if (message.error) reject(new Error(message.error));
        else resolve(message.reply);
      }
      model.on("msg:custom", receive);
      model.send({ ...request, id });
    });
}

/** The notebook's record if there is one, and otherwise the model's `work`. */
export class Store {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @returns {Entry | undefined}
   */
  kept(kind, name) {
    const record = workRecord(this.model);
    const entry = record ? record.kept(kind, name) : this.model.get("work")[kind]?.[name];
    /** @param {unknown} list */
    const isList = (list) => Array.isArray(list) && list.every(Boolean);
    return isList(entry?.steps) && isList(entry.history) ? entry : undefined;
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {Entry} entry
   */
  keep(kind, name, entry) {
    const record = workRecord(this.model);
    if (record) return record.keep(kind, name, entry);
    const work = this.model.get("work");
    this.model.set("work", { ...work, [kind]: { ...work[kind], [name]: entry } });
    this.model.save_changes();
  }

  /**
   * @param {() => void} listener
   * @returns {() => void} how to stop
   */
  watch(listener) {
    this.model.on("change:work", listener);
    const stop = workRecord(this.model)?.watch(listener);
    return () => {
      this.model.off("change:work", listener);
      stop?.();
    };
  }
}
