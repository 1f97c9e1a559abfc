// The frames of one slider, or of an animation, by notch; and which of them to fetch next.

import { REFRESH } from "./reel.js";

/** @import { Frame, Track } from "./types.js" */

export const MOST_FRAMES = 400;
const SPREAD = 100; // at most this many are fetched along the whole of a slider
const NEAR = 4; // and every notch this near the thumb
export const BATCH = 40; // the most frames in one request
const HORIZON = 300; // ms of a moving thumb's way that are fetched in order
const SPARE = 1.2; // it gets a frame for this many times a frame's cost, so the kernel stays ahead

/**
 * A slider's positions, stretched to hold `value`.
 * @param {Track} track
 * @param {number} value
 */
export function notches({ low, high, step, log }, value) {
  const [least, most] = [Math.min(low, value), Math.max(high, value)];
  /** @param {number} number */
  const place = (number) => (log ? Math.log10(number / low) : number - low) / step;
  return {
    first: Math.floor(place(least) + 1e-6),
    last: Math.ceil(place(most) - 1e-6),
    /** @param {number} number */
    nearest: (number) => Math.round(place(number)),
    /** @param {number} notch */
    value(notch) {
      const exact = log
        ? (low * 10 ** (notch * step)).toPrecision(3)
        : (low + notch * step).toFixed(10);
      return Math.min(Math.max(Number(exact), least), most);
    },
  };
}

/** @typedef {Pick<ReturnType<typeof notches>, "first" | "last" | "value">} Notches */

export class FrameCache {
  /** @type {Map<number, Frame | null>} null where the scene fails */
  frames = new Map();
  /** @type {Set<number>} the notches whose frames are on their way */
  asked = new Set();
  cost = 0; // of a frame to the kernel, in ms. It is 0 until a batch has come back.

  /**
   * @param {string} name of the slider; empty for the animation
   * @param {Notches} notches
   */
  constructor(name, notches) {
    this.name = name;
    this.notches = notches;
  }

  /**
   * @param {number} notch
   * @param {Frame | null} frame
   */
  keep(notch, frame) {
    this.frames.delete(notch);
    this.frames.set(notch, frame);
    if (this.frames.size > MOST_FRAMES) this.frames.delete([...this.frames.keys()][0]);
  }

  /** @param {number} notch */
  nearest(notch) {
    let best = Infinity;
    for (const [held, frame] of this.frames) {
      // Ties all go one way, or a thumb could move by a whole gap and still see the same frame.
      if (frame && Math.abs(held - notch + 0.1) < Math.abs(best - notch + 0.1)) best = held;
    }
    return best;
  }

  /**
   * @param {number} spent by the kernel on a batch, in ms
   * @param {number} count of its frames
   */
  noteCost(spent, count) {
    const each = Math.max(spent, 1) / count;
    // A frame that took the whole of the first batch may have done work that is needed only once.
    this.cost = ((this.cost || (count > 1 ? each : 0)) + each) / 2;
  }

  /** @param {number} notch */
  lacks(notch) {
    const { first, last } = this.notches;
    return first <= notch && notch <= last && !this.frames.has(notch) && !this.asked.has(notch);
  }

  /**
   * The frames that a thumb which keeps its speed needs for a new one at each refresh of the
   * screen, or for as many as the kernel can make.
   * @param {number} from the notch where it will be when they arrive
   * @param {number} speed in notches a ms
   */
  onTheWay(from, speed) {
    const way = Math.sign(speed);
    const gap = Math.max(1, Math.abs(speed) * Math.max(0.9 * REFRESH, SPARE * this.cost));
    const taken = [...this.frames.keys(), ...this.asked].map((notch) => way * notch);
    const { first, last } = this.notches;
    const end = Math.min(way * (from + speed * HORIZON), Math.max(way * first, way * last));
    const needed = [];
    for (let at = Math.round(way * from); at < end; ) {
      const reach = at + gap;
      const within = taken.filter((notch) => at + 0.5 < notch && notch <= reach + 0.5);
      at = within.length ? Math.max(...within) : reach;
      needed.push(way * Math.round(at) + 0);
    }
    return needed.filter((notch) => this.lacks(notch));
  }

  /**
   * Coarse before fine, so that a quick thumb always has something near to see.
   * @param {number} at the notch under the thumb
   * @param {number} lead how far the thumb will have gone when the frames arrive
   */
  wanted(at, lead) {
    const { first, last } = this.notches;
    const stride = Math.ceil((last - first) / SPREAD);
    const next = Math.min(Math.max(Math.round(at + lead), first), last);
    const candidates = new Set([first, last]);
    for (let notch = Math.ceil(first / stride) * stride; notch < last; notch += stride) {
      candidates.add(notch);
    }
    if (Math.abs(lead) < 2 * NEAR * stride) {
      for (let notch = next - NEAR; notch <= next + NEAR; notch++) candidates.add(notch);
    }
    /** @param {number} notch */
    const wait = (notch) => {
      const ahead = (notch - next) / stride;
      const fineness = [4, 2, 1].findIndex((every) => notch % (every * stride) === 0);
      const isBehind = ahead * lead < 0;
      return (3 + Math.abs(ahead)) * ([1, 3, 8][fineness] ?? 24) * (isBehind ? 30 : 1);
    };
    return [...candidates]
      .filter((notch) => this.lacks(notch))
      .sort((a, b) => wait(a) - wait(b))
      .slice(0, BATCH);
  }
}
