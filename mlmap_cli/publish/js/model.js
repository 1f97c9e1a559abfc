// As much of anywidget's model as our views use, for a page that has no Jupyter behind it.

/** @typedef {(...details: any[]) => void} Listener */

export class PageModel {
  /** @type {Map<string, Set<Listener>>} */
  listeners = new Map();

  /**
   * @param {Record<string, any>} traits
   * @param {(message: any) => void} send takes what a view would send to the kernel
   * @param {() => void} [save]
   */
  constructor(traits, send, save = () => {}) {
    this.traits = traits;
    this.send = send;
    this.save_changes = save;
  }

  /** @param {string} name */
  get(name) {
    return this.traits[name];
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    this.traits[name] = value;
    this.emit(`change:${name}`);
  }

  /**
   * @param {string} event
   * @param {Listener} listener
   */
  on(event, listener) {
    this.listeners.set(event, (this.listeners.get(event) ?? new Set()).add(listener));
  }

  /**
   * @param {string} event
   * @param {Listener} listener
   */
  off(event, listener) {
    this.listeners.get(event)?.delete(listener);
  }

  /**
   * @param {string} event
   * @param {unknown[]} details
   */
  emit(event, ...details) {
    for (const listener of this.listeners.get(event) ?? []) listener(...details);
  }
}
