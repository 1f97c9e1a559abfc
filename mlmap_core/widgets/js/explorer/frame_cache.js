// The frames of one slider, or of an animation, by notch; and which of them to fetch next.

/** @import { Frame, Track } from "./types.js" */

export const MOST_FRAMES = 400;
const SPREAD = 100; // at most this many are fetched along the whole of a slider
const NEAR = 4; // and every notch this near the thumb
const BATCH = 40;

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
  cost = 0; // of a frame to the kernel, in ms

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
      if (frame && Math.abs(held - notch) < Math.abs(best - notch)) best = held;
    }
    return best;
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
      .filter((notch) => first <= notch && notch <= last && !this.frames.has(notch))
      .sort((a, b) => wait(a) - wait(b))
      .slice(0, BATCH);
  }
}
