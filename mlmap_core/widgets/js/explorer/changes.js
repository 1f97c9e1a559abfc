// Requests that change the parameters. They go in order, and never faster than they are answered.

import { DUE, REFRESH } from "./reel.js";

/** @import { Reply } from "./link.js" */

/**
 * @typedef {object} Change
 * @property {{kind: string} & Record<string, any>} request
 * @property {string} [key] a waiting change gives way to the next one with the same key
 * @property {string[]} [sums] the fields of its request that the next one then adds to its own
 * @property {(reply: Reply) => void} [onReply]
 */

const DRAG_SLACK = 30; // how far the kernel may fall behind a handle, in ms
const MOST_PASSED = 2; // places that a drag carries, besides the one where it ends
const CHEAP = 0.7 * REFRESH; // if frames cost the kernel more, it could not draw them all

export class Changes {
  /** @type {Change[]} */
  waiting = [];
  /** @type {Change[]} */
  sent = [];
  lastSent = 0;
  cost = 0; // of the last changes to the kernel, in ms
  frameCost = 0;
  passedAt = 0;
  delay = 0; // the round trip before these changes set out. Later ones include our own queue.
  timer = 0;

  /**
   * @param {(change: Change, then: (reply: Reply) => void) => void} send
   * @param {(change: Change, reply: Reply) => void} answered
   * @param {() => number} roundTrip
   */
  constructor(send, answered, roundTrip) {
    this.send = send;
    this.answered = answered;
    this.roundTrip = roundTrip;
  }

  /** @param {string} [key] */
  pending(key) {
    return [...this.sent, ...this.waiting].some((change) => !key || change.key === key);
  }

  /** @param {Change} change */
  add(change) {
    const last = this.waiting.at(-1);
    if (change.key && change.key === last?.key) {
      for (const field of change.sums ?? []) change.request[field] += last.request[field];
      if (change.request.kind === "drag") change.request.via = this.passed(last.request);
      this.waiting.pop();
    }
    this.waiting.push(change);
    this.sendNext();
  }

  /**
   * A request costs Jupyter and the page more than a frame does. So the moves that had to wait
   * travel with the next one, as many as the screen can show.
   * @param {Change["request"]} drag
   */
  passed({ via = [], left, top }) {
    if (this.frameCost > CHEAP) return [];
    if (performance.now() - this.passedAt < DUE) return via;
    this.passedAt = performance.now();
    return [...via, [left, top]].slice(-MOST_PASSED);
  }

  sendNext() {
    clearTimeout(this.timer);
    const [change] = this.waiting;
    if (!change) return;
    // A handle's frames cannot be fetched ahead, so enough of its moves travel to fill the link.
    const period = Math.max(this.sent.length ? 2 * REFRESH : REFRESH, 1.2 * this.cost);
    const isDrag = change.request.kind === "drag";
    if (!this.sent.length) this.delay = this.roundTrip();
    if (this.sent.length >= (isDrag ? (this.delay + DRAG_SLACK) / period : 1)) return;
    const early = this.lastSent + period - (REFRESH - DUE) - performance.now();
    if (isDrag && early > 0) {
      this.timer = window.setTimeout(() => this.sendNext(), early);
      return;
    }
    this.sent.push(change);
    this.waiting.shift();
    this.lastSent = performance.now();
    this.send(change, (reply) => {
      this.sent.shift();
      const { spent = 0, frames } = reply;
      this.cost = (this.cost + spent) / 2;
      this.frameCost = (this.frameCost + spent / (frames.length || 1)) / 2;
      this.sendNext();
      this.answered(change, reply);
    });
  }

  forget() {
    this.waiting = [];
    this.sent = [];
  }
}
