// Keeps an explorer within the window, so that its controls, picture, player and sentence can be
// seen together. First the picture shrinks, then a stack of panels folds into one large panel and
// small ones, and last the list of controls scrolls. On a slide, the slide show does the fitting.

/** @import { Frame } from "./types.js" */

// In CSS pixels for each inch of the picture. At 72, a point of its type is a pixel.
const SMALLEST = 70;
const COMFORTABLE = 88;
const LARGEST_STACKED = 110;
const TALLEST = 0.62; // of the window's height, for a wide picture
const MARGIN = 10; // CSS pixels
const SPARE_LINES = 2; // for the sentence to grow into, without anything moving
const FEWEST_LINES = 4.5; // of a list of controls that scrolls

/**
 * The height of a picture in inches, when all its panels but one are scaled by `small`.
 * @param {Pick<Frame, "inches" | "stack">} frame
 * @param {number} small 0 to leave the picture whole
 */
export function heightOf({ inches, stack }, small) {
  if (!stack || !small) return inches[1];
  return stack.legend + ((inches[1] - stack.legend) / stack.titles.length) * (1 + small);
}

/**
 * How to show a picture in this many CSS pixels. It may come out higher than that.
 * @param {Pick<Frame, "inches" | "stack">} frame
 * @param {number} width
 * @param {number} height
 */
export function arrange(frame, width, height) {
  const { inches, stack } = frame;
  const largest = Math.min(width / inches[0], stack ? LARGEST_STACKED : Infinity);
  const others = (stack?.titles.length ?? 1) - 1;
  const choices = others ? [0, Math.min(0.5, 1 / others), Math.min(0.3, 1 / others)] : [0];
  /** @param {number} small */
  const isRoomy = (small) => height / heightOf(frame, small) >= Math.min(largest, COMFORTABLE);
  const small = choices.find(isRoomy) ?? choices[choices.length - 1];
  const scale = Math.min(largest, Math.max(height / heightOf(frame, small), SMALLEST));
  return { small, width: scale * inches[0], height: scale * heightOf(frame, small) };
}

/**
 * What scrolls to bring an element into view.
 * @param {Element} el
 */
export const paneOf = (el) => el.closest(".jp-WindowedPanel-outer") ?? document.documentElement;

/** @param {Element} pane */
function visibleHeight(pane) {
  // An output in a frame of its own is given whatever height it takes.
  if (pane === document.documentElement && window.top !== window) return screen.availHeight;
  const covered = Number.parseFloat(getComputedStyle(pane).scrollPaddingTop) || 0;
  return Math.min(pane.clientHeight, innerHeight) - covered - MARGIN;
}

export class Fit {
  fittedTo = "";
  small = 0;

  /**
   * @param {HTMLElement} inputs the first part of the view
   * @param {HTMLElement} picture
   * @param {HTMLElement} readout the last part that must be in sight
   */
  constructor(inputs, picture, readout) {
    this.inputs = inputs;
    this.picture = picture;
    this.readout = readout;
  }

  /**
   * In the same window, nothing moves for as long as everything is in sight.
   * @param {Frame} frame
   */
  apply(frame) {
    const { inputs, picture, readout } = this;
    const [width, room] = [readout.clientWidth, visibleHeight(paneOf(picture))];
    const used = readout.getBoundingClientRect().bottom - inputs.getBoundingClientRect().top;
    const conditions = `${width} ${room} ${frame.narrow}`;
    if (conditions === this.fittedTo && used <= room) return;
    this.fittedTo = conditions;

    const line = 1.4 * Number.parseFloat(getComputedStyle(readout).fontSize);
    const shared = room - (used - inputs.offsetHeight - picture.offsetHeight) - SPARE_LINES * line;
    const tallest = frame.stack ? Infinity : Math.max(TALLEST * innerHeight, 300);
    const fitted = arrange(frame, width, Math.min(shared - inputs.scrollHeight, tallest));
    const left = Math.max(shared - fitted.height, FEWEST_LINES * line);
    const isHidingLittle = inputs.scrollHeight - left < line; // which the spare lines can give
    this.set(fitted.small, `${fitted.width}px`, isHidingLittle ? "" : `${left}px`);
  }

  release() {
    this.fittedTo = "";
    this.set(0, "", "");
  }

  /**
   * @param {number} small
   * @param {string} width of the picture
   * @param {string} maxHeight of the controls
   */
  set(small, width, maxHeight) {
    this.small = small;
    this.picture.style.setProperty("--fitted-width", width);
    this.inputs.style.maxHeight = maxHeight;
    this.inputs.classList.toggle("mlmap-scrolls", Boolean(maxHeight));
  }
}
