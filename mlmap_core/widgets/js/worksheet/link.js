// A worksheet's two links: to the Python that marks it, and to where its work is kept.

import { workRecord } from "../shared/host.js";

/** @typedef {import("../shared/host.js").Model} Model */
/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {import("../shared/host.js").Kind} Kind */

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
   */
  read(kind, name) {
    const record = workRecord(this.model);
    return record ? record.kept(kind, name) : this.model.get("work")[kind]?.[name];
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @returns {Entry | undefined} undefined also for an entry that is damaged
   */
  kept(kind, name) {
    const entry = this.read(kind, name);
    const { steps, history } = entry ?? {};
    const hasLines = Array.isArray(steps) && steps.every((line) => typeof line?.typed === "string");
    return hasLines && Array.isArray(history) && history.every(Boolean) ? entry : undefined;
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {object} entry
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
