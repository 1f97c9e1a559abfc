// Playback. The page keeps the clock and holds the next frames, so the round trip to the kernel
// does not set the frame rate, and Pause takes effect at once.

/** @import { Run } from "./types.js" */
/** @import { Explorer } from "./explorer.js" */

const TOP_RATE = 60; // frames a second; higher speeds skip frames
const SECONDS_AHEAD = 1.5;
const SECONDS_A_BATCH = 0.3; // at least, since Jupyter takes four messages for each request

export class Player {
  playing = false;
  waiting = false; // for the end of a change, after which it plays on
  speed = 1;
  index = 0; // of the frame on show
  due = 0;
  clock = 0;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
  }

  get run() {
    return /** @type {Run} */ (this.explorer.frame?.run);
  }

  get notches() {
    return { first: 0, last: this.run.count - 1, value: (/** @type {number} */ index) => index };
  }

  get cache() {
    return this.explorer.sliding.cacheOf({ name: "", notches: this.notches });
  }

  get stride() {
    return Math.ceil((this.run.rate * this.speed) / TOP_RATE);
  }

  /** @param {number} index */
  after(index) {
    return Math.min((Math.floor(index / this.stride) + 1) * this.stride, this.run.count - 1);
  }

  play() {
    this.waiting = true;
    this.explorer.sliding.letGo();
    this.resume(true);
    this.explorer.tellViews();
  }

  /** @param {boolean} [again] whether to start over, if the run is at its end */
  resume(again = false) {
    const { explorer } = this;
    if (!this.waiting || explorer.changes.pending() || explorer.sliding.aim || explorer.isHeld)
      return;
    const atEnd = this.run.index === this.run.count - 1;
    this.waiting = false;
    if ((atEnd && !again) || this.run.frozen) return;
    this.playing = true;
    this.index = atEnd ? -1 : this.run.index;
    this.due = 0;
    explorer.beginChange("", false, true);
    this.clock = requestAnimationFrame((now) => this.tick(now));
    explorer.fetch();
  }

  /** Stop on the frame that is showing, and make that the explorer's step. */
  pause() {
    const { playing } = this;
    this.halt();
    const request = { kind: "seek", value: this.run?.index };
    if (playing) this.explorer.changes.add({ request, key: "slide " });
    this.explorer.tellViews();
  }

  halt() {
    this.playing = this.waiting = false;
    cancelAnimationFrame(this.clock);
  }

  /** @param {number} now */
  tick(now) {
    this.clock = requestAnimationFrame((next) => this.tick(next));
    const period = (1000 * this.stride) / (this.run.rate * this.speed);
    const next = this.after(this.index);
    const frame = this.cache.frames.get(next);
    if (now < this.due - 4 || frame === undefined) return this.explorer.fetch();
    if (!frame) return this.fail(next);
    this.due = (now - this.due < period ? this.due : now) + period;
    this.index = next;
    this.explorer.show(frame);
    if (next === this.run.count - 1) this.pause();
    else this.explorer.fetch();
  }

  /**
   * Asking the kernel to go to a frame that it could not make brings the reason.
   * @param {number} index
   */
  fail(index) {
    this.pause();
    this.explorer.change({ kind: "seek", value: index });
  }

  /**
   * The frames to ask for now, if any.
   * @param {number} underWay how many batches are
   */
  wanted(underWay) {
    if (underWay) return null;
    const { cache, run } = this;
    const rate = (run.rate * this.speed) / this.stride;
    const notches = [];
    let index = this.index;
    for (
      let count = 0;
      count < Math.max(SECONDS_AHEAD * rate, 2) && index < run.count - 1;
      count++
    ) {
      index = this.after(index);
      if (!cache.frames.has(index)) notches.push(index);
    }
    const isWorthIt = notches.length >= SECONDS_A_BATCH * rate || index === run.count - 1;
    // In ms of the kernel's work. A longer batch makes up for a slow link.
    const budget = Math.min(Math.max(this.explorer.link.roundTrip, 35), 80);
    return isWorthIt ? { cache, notches, budget } : null;
  }
}
