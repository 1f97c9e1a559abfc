// Shows a handle's frames one for each refresh of the screen. They arrive unevenly, and of two
// that were painted between the same refreshes, only the second would be seen.

/** @import { Frame } from "./types.js" */

export const REFRESH = 1000 / 60; // ms, of a usual screen
export const DUE = REFRESH - 4; // since a refresh or a pointer's event may come a little early

export class Reel {
  /** @type {Frame[]} */
  frames = [];
  clock = 0;
  shownAt = 0;

  /** @param {(frame: Frame) => void} show */
  constructor(show) {
    this.show = show;
  }

  /** @param {Frame[]} frames */
  add(frames) {
    if (frames.length && !this.frames.length)
      this.clock = requestAnimationFrame((now) => this.tick(now));
    // Each frame that is left over keeps the picture one more refresh behind the hand.
    this.frames = [...this.frames.slice(-1), ...frames];
  }

  /** @param {number} now */
  tick(now) {
    const isDue = now - this.shownAt >= DUE || this.frames.length === 1;
    const frame = isDue && this.frames.shift();
    if (this.frames.length) this.clock = requestAnimationFrame((next) => this.tick(next));
    if (!frame) return;
    this.shownAt = now;
    this.show(frame);
  }

  clear() {
    cancelAnimationFrame(this.clock);
    this.frames = [];
  }
}
