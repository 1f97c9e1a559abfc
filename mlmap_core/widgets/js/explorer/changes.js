// Requests that change the parameters. They go in order, and never faster than they are answered.

/** @import { Reply } from "./link.js" */

/**
 * @typedef {object} Change
 * @property {{kind: string} & Record<string, any>} request
 * @property {string} [key] a waiting change gives way to the next one with the same key
 * @property {string[]} [sums] the fields of its request that the next one then adds to its own
 * @property {(reply: Reply) => void} [onReply]
 */

const REFRESH = 1000 / 60; // ms. A handle sends at most one move for each refresh of a usual screen.
const JITTER = 4; // ms by which a pointer's events may come early
const DRAG_SLACK = 30; // how far the kernel may fall behind a handle, in ms

export class Changes {
  /** @type {Change[]} */
  waiting = [];
  /** @type {Change[]} */
  sent = [];
  lastSent = 0;
  cost = 0; // of the last changes to the kernel, in ms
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
      this.waiting.pop();
    }
    this.waiting.push(change);
    this.sendNext();
  }

  sendNext() {
    clearTimeout(this.timer);
    const [change] = this.waiting;
    if (!change) return;
    // A handle's frames cannot be fetched ahead, so enough of its moves travel to fill the link.
    const period = Math.max(REFRESH, 1.2 * this.cost);
    const isDrag = change.request.kind === "drag";
    if (!this.sent.length) this.delay = this.roundTrip();
    if (this.sent.length >= (isDrag ? (this.delay + DRAG_SLACK) / period : 1)) return;
    const early = this.lastSent + period - JITTER - performance.now();
    if (isDrag && early > 0) {
      this.timer = window.setTimeout(() => this.sendNext(), early);
      return;
    }
    this.sent.push(change);
    this.waiting.shift();
    this.lastSent = performance.now();
    this.send(change, (reply) => {
      this.sent.shift();
      this.cost = (this.cost + (reply.spent ?? 0)) / 2;
      this.sendNext();
      this.answered(change, reply);
    });
  }

  forget() {
    this.waiting = [];
    this.sent = [];
  }
}
