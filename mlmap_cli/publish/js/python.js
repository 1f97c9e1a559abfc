// The page's Python. It loads at her first use, and runs in a worker that can be ended.
//
// The worker is sent {files} once, and then {request}, one at a time. It answers each with {reply}
// or {error}, or with {failure} if it cannot go on. Meanwhile it may send {loaded}, in bytes, and
// {seconds}, the time that the code which it is about to run may take.

import { announce } from "./notice.js";

/**
 * Addresses from the top of the site, as page_python.py lists them.
 * @typedef {object} Files
 * @property {string} worker
 * @property {string} home
 * @property {string} loader
 * @property {string} engine
 * @property {string} library
 * @property {string} lock
 * @property {string[]} packages
 * @property {number} bytes of all that the worker counts
 */

const PATIENCE = 30; // seconds, for a request that names no time of its own
const GRACE = 4;
const NOT_LOADED = "Python could not be loaded. Check your connection, or reload the page.";
const STOPPED = "It did not finish in time, and was stopped. Look for a loop that never ends.";
const CRASHED = "Python crashed, perhaps for lack of memory. Your work is kept, so try again.";

export class Python {
  /** @type {Promise<Worker> | undefined} */
  ready;
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();
  hasFailed = false;

  /**
   * @param {Files} files
   * @param {string} notebook the address of what Python needs of this page's notebook
   * @param {string} root of the site
   */
  constructor(files, notebook, root) {
    this.files = { ...files, notebook, root };
  }

  /** She has begun to type, so she will soon need it. */
  prepare() {
    if (!this.hasFailed) this.start().catch(() => {});
  }

  /**
   * @param {object} request see in_page/service.py
   * @returns {Promise<any>} fails with words for the student
   */
  ask(request) {
    const starting = this.start();
    starting.catch(() => {});
    const answer = this.queue.then(async () => {
      await starting; // so that a lost connection fails all who wait, at once
      const worker = await this.start(); // an earlier request may have ended that one
      return this.exchange(worker, { request: JSON.stringify(request) }, CRASHED, PATIENCE);
    });
    this.queue = answer.catch(() => {});
    return answer;
  }

  start() {
    this.ready ??= this.load();
    return this.ready;
  }

  async load() {
    this.showProgress(0);
    const { files } = this;
    const worker = new Worker(files.root + files.worker, { type: "module" });
    try {
      await this.exchange(worker, { files }, NOT_LOADED);
    } catch (error) {
      this.hasFailed = true;
      announce(NOT_LOADED);
      throw error;
    }
    announce("");
    return worker;
  }

  /** @param {number} loaded */
  showProgress(loaded) {
    const { bytes } = this.files;
    const words =
      loaded < bytes ? `Loading Python, ${Math.round(bytes / 1e6)} MB…` : "Starting Python…";
    announce(words, { share: Math.min(1, loaded / bytes) });
  }

  /**
   * @param {Worker} worker
   * @param {object} message
   * @param {string} ifItFails
   * @param {number} [seconds]
   */
  exchange(worker, message, ifItFails, seconds) {
    return new Promise((resolve, reject) => {
      let timer = 0;
      /** @param {string} words */
      const end = (words) => {
        clearTimeout(timer);
        worker.onmessage = worker.onerror = null;
        worker.terminate();
        this.ready = undefined;
        reject(new Error(words));
      };
      /** @param {number} limit */
      function allow(limit) {
        clearTimeout(timer);
        timer = window.setTimeout(() => end(STOPPED), 1000 * (limit + GRACE));
      }
      worker.onerror = () => end(ifItFails);
      worker.onmessage = ({ data }) => {
        if ("loaded" in data) return this.showProgress(data.loaded);
        if ("seconds" in data) return allow(data.seconds);
        if ("failure" in data) {
          console.warn(data.failure);
          return end(ifItFails);
        }
        clearTimeout(timer);
        return "error" in data ? reject(new Error(data.error)) : resolve(data.reply);
      };
      if (seconds) allow(seconds);
      worker.postMessage(message);
    });
  }
}
