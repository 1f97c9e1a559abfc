// Makes a slide fill the screen: pictures take the height that the text leaves, and on a screen
// that is squarer than 16:9, a slide without pictures gets larger type and wider spacing.

import { sum } from "./page.js";

const PICTURES = ".mlmap-picture, .jp-RenderedImage img, .jp-RenderedSVG img";
const NEVER_WRAPS = ".cm-scroller, pre, mjx-container[display], .jp-RenderedHTMLCommon";
const SMALLEST = 0.33; // of the screen's height; a slide that leaves less overflows instead
const WORTH_GROWING = 0.08; // so that a readout that gains and loses a line does not pump it
const LARGEST_TYPE = 4 / 3;
const TYPE_STEP = 1 / 12;
const WIDEST_SPREAD = 0.07; // of the screen's height, above each cell

/** @param {Element} node */
const heightOf = (node) => node.getBoundingClientRect().height;

/**
 * Keeps these cells fitted to the area of the slide, until the result is called.
 * @param {HTMLElement} area
 * @param {HTMLElement[]} cells
 */
export function fitSlide(area, cells) {
  let screen = "";
  let pictureHeight = 0;
  let typeScale = 1;
  let frame = 0;

  /** @param {string} selector */
  const all = (selector) => cells.flatMap((cell) => [...cell.querySelectorAll(selector)]);
  /** @type {(name: string, value: string) => void} */
  const set = (name, value) => {
    for (const cell of cells) cell.style.setProperty(name, value);
  };
  function spareHeight() {
    const { paddingTop, paddingBottom } = getComputedStyle(area);
    const room = heightOf(area) - parseFloat(paddingTop) - parseFloat(paddingBottom);
    return room - sum(cells.map(heightOf));
  }

  /** @param {number[]} heights */
  function fitPictures(heights) {
    const each = (spareHeight() + sum(heights)) / heights.length;
    const wanted = Math.floor(Math.max(each, SMALLEST * innerHeight));
    if (wanted >= pictureHeight && wanted < pictureHeight + WORTH_GROWING * innerHeight) return;
    pictureHeight = wanted;
    set("--mlmap-picture-height", `${wanted}px`);
  }

  /** @param {number} scale */
  function setType(scale) {
    typeScale = Math.max(1, scale);
    set("--type-scale", typeScale > 1 ? String(typeScale) : "");
  }

  const overflows = () =>
    spareHeight() < 0 || all(NEVER_WRAPS).some((node) => node.scrollWidth > node.clientWidth + 1);

  function spread() {
    const each = Math.min(spareHeight() / (cells.length + 1), WIDEST_SPREAD * innerHeight);
    set("--spread", `${Math.floor(each)}px`);
    cells[0].style.removeProperty("--spread"); // headings stay in one place from slide to slide
  }

  function fit() {
    set("--spread", "");
    if (screen !== `${innerWidth}x${innerHeight}`) {
      screen = `${innerWidth}x${innerHeight}`;
      pictureHeight = 0;
      setType(Math.min(LARGEST_TYPE, ((16 / 9) * innerHeight) / innerWidth));
    }
    if (all(PICTURES).length) setType(1);
    const heights = all(PICTURES).map(heightOf).filter(Boolean);
    if (heights.length) fitPictures(heights);
    while (typeScale > 1 && overflows()) setType(typeScale - TYPE_STEP);
    if (typeScale > 1 + TYPE_STEP / 2) spread();
  }

  // Resizing inside the observer's own callback would be reported as a loop.
  const observer = new ResizeObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(fit);
  });
  for (const node of [area, ...cells]) observer.observe(node);
  fit();
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
    set("--mlmap-picture-height", "");
    set("--spread", "");
    setType(1);
  };
}
