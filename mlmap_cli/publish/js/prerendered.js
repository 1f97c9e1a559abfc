// What prerendering.py writes, and the loading of its frames.

import { unpack } from "../../../mlmap_core/widgets/js/explorer/link.js";

/** @import { Control, Frame } from "../../../mlmap_core/widgets/js/explorer/types.js" */

/**
 * @typedef {object} Sweep
 * @property {[wide: string, narrow: string]} files
 * @property {number} count of its frames
 * @property {Record<number, string>} refusals the kernel's words, for each place that has no frame
 * @property {Record<string, any[]>} [stops] by control. The last control changes fastest.
 * @property {Record<number, number>} [cases] the places that lead to another case
 *
 * @typedef {object} Case a setting that the reader can jump to
 * @property {Control[]} controls
 * @property {Sweep} still its one frame
 * @property {Sweep | null} run its animation
 * @property {Sweep[]} sweeps of its controls, and then of the handles that have no slider
 * @property {Record<string, Sweep>} buttons a frame for each press
 * @property {Record<string, number>} draggable for each that can be dragged, the sweep that it moves in
 * @property {boolean} fixed whether the notebook has handles that this case lacks
 *
 * @typedef {object} Prerendered
 * @property {string} name
 * @property {Case[]} cases the first is the opening one
 * @property {Record<string, number>} presets the case of each
 *
 * @typedef {Frame & {menus?: Control[]}} PrerenderedFrame with the menus whose options can change
 */

const MOST_UNPACKED = 6; // sweeps. Unpacked, one takes about thirty times the memory.
const UNREACHABLE = "These frames could not be loaded. Check your connection, and try again.";

/** @type {Map<string, Promise<ArrayBuffer>>} */
const downloads = new Map();
/** @type {Map<string, Promise<(PrerenderedFrame | null)[]>>} the last used comes last */
const unpacked = new Map();

/** @param {string} file */
export function download(file) {
  const bytes =
    downloads.get(file) ??
    fetch(`${document.body.dataset.root}${file}`)
      .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject()))
      .catch(() => {
        downloads.delete(file);
        unpacked.delete(file);
        throw new Error(UNREACHABLE);
      });
  downloads.set(file, bytes);
  return bytes;
}

/**
 * @param {string} file
 * @returns {Promise<(PrerenderedFrame | null)[]>}
 */
export function framesIn(file) {
  const frames = unpacked.get(file) ?? download(file).then((bytes) => unpack(bytes));
  unpacked.delete(file);
  unpacked.set(file, frames);
  if (unpacked.size > MOST_UNPACKED) unpacked.delete([...unpacked.keys()][0]);
  return frames;
}

/**
 * The place in a sweep at which its controls have these values; -1 if there is none.
 * @param {Sweep} sweep
 * @param {Record<string, any>} values
 */
export function placeOf({ stops = {} }, values) {
  let place = 0;
  for (const [name, choices] of Object.entries(stops)) {
    if (!choices.includes(values[name])) return -1;
    place = place * choices.length + choices.indexOf(values[name]);
  }
  return place;
}

/**
 * The reverse of `placeOf`.
 * @param {Sweep} sweep
 * @param {number} place
 */
export function valuesAt({ stops = {} }, place) {
  /** @type {Record<string, any>} */
  const values = {};
  let rest = place;
  for (const [name, choices] of Object.entries(stops).reverse()) {
    values[name] = choices[rest % choices.length];
    rest = Math.floor(rest / choices.length);
  }
  return values;
}
