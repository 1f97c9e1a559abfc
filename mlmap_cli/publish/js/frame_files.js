// Fetching and unpacking the files that frame_files.py writes.

import { unpack } from "../../../mlmap_core/widgets/js/explorer/link.js";

/** @import { Control, Frame } from "../../../mlmap_core/widgets/js/explorer/types.js" */
/** @typedef {Frame & {menus?: Control[]}} RecordedFrame with the menus whose options can change */

const MOST_UNPACKED = 2000; // frames. Unpacked, one takes about thirty times the memory.
const UNREACHABLE = "These frames could not be loaded. Check your connection, and try again.";

/** @type {Map<string, Promise<ArrayBuffer>>} */
const downloads = new Map();
/** @type {Map<string, {frames: Promise<(RecordedFrame | null)[]>, count: number}>} oldest first */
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

/** @param {string} file */
export async function jsonIn(file) {
  const stream = new Blob([await download(file)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * @param {string} file
 * @param {number} count of its frames
 */
export function framesIn(file, count) {
  const entry = unpacked.get(file) ?? { frames: download(file).then((b) => unpack(b)), count };
  unpacked.delete(file);
  let held = [...unpacked.values()].reduce((sum, each) => sum + each.count, 0);
  for (const [oldest, each] of unpacked) {
    if (held <= MOST_UNPACKED) break;
    unpacked.delete(oldest);
    held -= each.count;
  }
  unpacked.set(file, entry);
  return entry.frames;
}
