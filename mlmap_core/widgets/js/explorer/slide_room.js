// On a slide, a picture is drawn for the room that the slide leaves it, so that its smallest type
// is as large as that of the controls. The slide show gives that room in two CSS properties.

import { make } from "../shared/page.js";

/** @typedef {[width: number, height: number]} Inches */

const SMALLEST_TYPE = 9 / 72; // inches
// tests/course/test_every_explorer.py checks the labels of every explorer at the least size.
const [NARROWEST, WIDEST, LOWEST, HIGHEST] = [6.9, 8, 2.3, 4];
const SPARE = 0.15; // inches, for the sentence to gain a line
const WORTH_GROWING = 0.5;

/**
 * The size to draw at. It stays as it is for as long as that fits.
 * @param {{width: number, height: number}} room in CSS pixels
 * @param {number} type the size of the controls' text
 * @param {Inches | null} now
 * @returns {Inches}
 */
export function inchesFor(room, type, now) {
  const scale = Math.min(type / SMALLEST_TYPE, room.width / NARROWEST, room.height / LOWEST);
  /** @param {number} inches */
  const tenths = (inches) => Math.floor(10 * inches + 1e-6) / 10;
  const width = Math.min(tenths(room.width / scale), WIDEST);
  const most = Math.min(room.height / scale, HIGHEST + SPARE);
  if (now?.[0] === width && now[1] <= most && most < now[1] + WORTH_GROWING) return now;
  return [width, Math.max(tenths(most - SPARE), LOWEST)];
}

export class SlideRoom {
  gauge = make("div", { className: "mlmap-room" }); // unseen, and as large as the room

  /**
   * Null if the picture is not on the slide that is showing.
   * @param {Inches | null} now
   */
  inches(now) {
    const room = this.gauge.getBoundingClientRect();
    const type = Number.parseFloat(getComputedStyle(this.gauge).fontSize);
    return room.width && room.height ? inchesFor(room, type, now) : null;
  }
}
