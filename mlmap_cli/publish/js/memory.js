// What the browser keeps of her work on one page, from one visit to the next.

import { announce } from "./notice.js";

/**
 * A notebook's record has the first five too. `code` is what she has typed for an exercise, and
 * `replies` what Python said of her lines.
 * @typedef {"questions" | "exercises" | "derivations" | "drills" | "explorers"} Recorded
 * @typedef {Recorded | "code" | "replies"} Kind
 */

const NOT_KEPT = "This browser does not let the page keep your work. Download it before you leave.";

/** Each item has a key of its own in localStorage, so that two tabs do not undo each other. */
export class Memory {
  /** @type {Record<string, Record<string, any>>} by kind, and then by name */
  work = {};
  /** @type {Set<(kind: string, name: string) => void>} */
  watchers = new Set();

  /** @param {{pathname: string}} address of the page */
  constructor({ pathname }) {
    // A host may serve one page with and without its ending.
    this.prefix = `mlmap ${pathname.replace(/\.html$/, "")}`;
    this.readAll();
    addEventListener("storage", ({ key }) => key && this.read(key));
    addEventListener("pageshow", ({ persisted }) => persisted && this.readAll()); // after Back
  }

  readAll() {
    try {
      for (const key of Object.keys(localStorage)) this.read(key);
    } catch {} // storage may be forbidden
  }

  /** @param {string} key */
  read(key) {
    if (!key.startsWith(this.prefix)) return;
    const found = key.slice(this.prefix.length).match(/^(?:#(\w+))? (.*)$/s);
    if (!found) return;
    let value;
    try {
      value = JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
    } catch {} // damaged
    this.take(found[1] ?? "questions", found[2], value);
  }

  /**
   * @param {string} kind
   * @param {string} name
   * @param {unknown} value
   */
  take(kind, name, value) {
    this.work = { ...this.work, [kind]: { ...this.work[kind], [name]: value } };
    for (const watcher of this.watchers) watcher(kind, name);
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   */
  kept(kind, name) {
    return this.work[kind]?.[name];
  }

  /**
   * @param {Kind} kind
   * @returns {[string, any][]}
   */
  all(kind) {
    return Object.entries(this.work[kind] ?? {}).filter(([, value]) => value);
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {unknown} value
   */
  keep(kind, name, value) {
    const key = `${this.prefix}${kind === "questions" ? "" : `#${kind}`} ${name}`;
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      announce(NOT_KEPT, { once: true });
    }
    this.take(kind, name, value);
  }
}
