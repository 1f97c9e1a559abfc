// The movement of a slider or of the scrubber. It shows the nearest frame that the page holds,
// with that frame's own numbers, and the kernel is told the value when the thumb rests.

import { BATCH, FrameCache } from "./frame_cache.js";

/** @import { Notches } from "./frame_cache.js" */
/** @import { Explorer } from "./explorer.js" */

const REST_MS = 150;
const PASSING_MS = 50; // a pointer that only crosses a slider fetches nothing
const BATCH_MS = 40; // of the kernel's work
const MOST_BATCHES = 3; // on their way at once. Any other request may have to wait for them.
const FIRST_BATCH = 4; // frames, while their cost is unknown
const HEAD_START = 4; // frames. The costlier they are, the harder it is to overtake the thumb.
const SLOW_MS = 60; // a frame that costs the kernel more is not made on spec

export class Sliding {
  /** @type {{name: string, notches: Notches, notch: number} | null} the slider that it is near */
  near = null;
  /** @type {{name: string, notches: Notches, notch: number, shown: number, told: boolean} | null} */
  aim = null; // from the first move until the kernel has caught up
  speed = 0; // notches a ms
  moves = 0; // since the thumb last rested
  movedAt = 0;
  heldBack = false;
  approaching = 0;
  resting = 0;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
  }

  /**
   * @param {string} name of the slider; empty for the scrubber
   * @param {Notches} notches
   * @param {number} notch
   */
  approach(name, notches, notch) {
    this.leave();
    this.approaching = window.setTimeout(() => {
      this.near = { name, notches, notch };
      this.explorer.fetch();
    }, PASSING_MS);
  }

  leave() {
    clearTimeout(this.approaching);
    this.near = null;
    this.heldBack = false;
  }

  /**
   * @param {string} name
   * @param {Notches} notches
   * @param {number} from
   * @param {number} notch
   */
  move(name, notches, from, notch) {
    if (this.aim?.name !== name) {
      this.explorer.beginChange(name, Boolean(name));
      this.aim = { name, notches, notch, shown: from, told: false };
    }
    const now = performance.now();
    const pause = Math.max(now - this.movedAt, 8);
    const speed = (notch - from) / Math.min(pause, REST_MS);
    this.moves = pause > REST_MS ? 0 : this.moves + 1;
    this.speed += (speed - this.speed) / Math.min(Math.max(this.moves, 1), 3);
    this.movedAt = now;
    clearTimeout(this.approaching);
    this.near = { name, notches, notch };
    Object.assign(this.aim, { notch, told: false });
    this.present();
    clearTimeout(this.resting);
    if (this.explorer.setting.slow) return;
    if (this.fetchesAhead()) this.resting = window.setTimeout(() => this.tell(), REST_MS);
    else this.tell();
    this.explorer.fetch();
  }

  /** @param {{name: string, notches: Notches}} slider */
  cacheOf({ name, notches }) {
    const { caches } = this.explorer;
    const cache = caches.get(name) ?? new FrameCache(name, notches);
    // A slider that has stretched or shrunk keeps its notches, but for the one at the end.
    if (cache.notches.first !== notches.first || cache.notches.last !== notches.last)
      cache.frames.clear();
    cache.notches = notches;
    caches.set(name, cache);
    return cache;
  }

  fetchesAhead() {
    if (!this.near || this.heldBack || this.explorer.setting.slow) return false;
    return this.cacheOf(this.near).cost < SLOW_MS;
  }

  /**
   * The frames to ask for now, if any. Several batches travel at once to fill a slow link.
   * @param {number} underWay how many batches are
   */
  wanted(underWay) {
    if (!this.near || !this.fetchesAhead()) return null;
    const cache = this.cacheOf(this.near);
    const { roundTrip } = this.explorer.link;
    const speed = performance.now() - this.movedAt < REST_MS ? this.speed : 0;
    const isMoving = speed !== 0 && this.moves > 0; // a first move tells only the direction
    const most = cache.cost < BATCH_MS / 2 ? MOST_BATCHES : MOST_BATCHES - 1;
    // While the thumb moves, the kernel should not wait for a busy page to ask for the next batch.
    const filling = Math.max(1 + Math.round(roundTrip / BATCH_MS), isMoving ? 2 : 1);
    const room = cache.cost || isMoving ? Math.min(filling, most) : 1;
    if (underWay >= room) return null;
    const lead = speed * (roundTrip + BATCH_MS + HEAD_START * cache.cost);
    const { notch } = this.near;
    const onTheWay = isMoving ? cache.onTheWay(notch + lead, speed) : [];
    const notches = new Set([...onTheWay, ...cache.wanted(notch, lead)]);
    const count = cache.cost ? Math.min(Math.ceil(BATCH_MS / cache.cost), BATCH) : FIRST_BATCH;
    return { cache, notches: [...notches].slice(0, count), budget: 1.2 * BATCH_MS };
  }

  present() {
    const { aim } = this;
    if (!aim) return;
    const cache = this.cacheOf(aim);
    const nearest = cache.nearest(aim.notch);
    const frame = cache.frames.get(nearest);
    if (frame && Math.abs(nearest - aim.notch) <= Math.abs(aim.shown - aim.notch)) {
      aim.shown = nearest;
      this.explorer.show(frame);
    } else this.explorer.tellViews();
  }

  /** Make the value under the thumb the explorer's own. */
  tell() {
    clearTimeout(this.resting);
    const { aim, explorer } = this;
    if (!aim || aim.told) return;
    aim.told = true;
    const { name, notch } = aim;
    const cache = this.cacheOf(aim);
    explorer.changes.add({
      request: { kind: name ? "set" : "seek", name, value: aim.notches.value(notch) },
      key: `slide ${name}`,
      onReply: ({ frames: [frame = null] }) => {
        cache.keep(notch, frame);
        if (this.aim === aim && aim.told && !explorer.changes.pending()) this.aim = null;
      },
    });
  }

  /** Before any other change. */
  letGo() {
    this.tell();
    this.aim = null;
  }
}
