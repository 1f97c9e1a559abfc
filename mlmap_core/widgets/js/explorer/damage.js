// Which parts of a canvas must be painted again. From one frame to the next, the axes, the legend
// and often whole panels stay as they are.

/** @typedef {[left: number, top: number, right: number, bottom: number]} Box in whole pixels */

/**
 * @param {Box} a
 * @param {Box} b
 */
export const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/**
 * @param {ArrayLike<number>} points x, y, x, y, ...
 * @param {number} margin
 * @returns {Box} one that overlaps nothing, if there are no points
 */
export function boxAround(points, margin) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i += 2) {
    [left, right] = [Math.min(left, points[i]), Math.max(right, points[i])];
    [top, bottom] = [Math.min(top, points[i + 1]), Math.max(bottom, points[i + 1])];
  }
  const { floor, ceil } = Math;
  return [floor(left - margin), floor(top - margin), ceil(right + margin), ceil(bottom + margin)];
}

/**
 * The ids of the layers that come or go; or null if the others change their order.
 * @param {string[]} before
 * @param {string[]} after
 */
export function changedLayers(before, after) {
  const [old, now] = [new Set(before), new Set(after)];
  const inOrder =
    `${before.filter((id) => now.has(id))}` === `${after.filter((id) => old.has(id))}`;
  return inOrder ? [...before, ...after].filter((id) => old.has(id) !== now.has(id)) : null;
}

/**
 * A few boxes that do not overlap, and that cover all of these.
 * @param {Box[]} boxes
 */
export function merged(boxes) {
  /** @type {Box[]} */
  let apart = [];
  for (let box of boxes) {
    while (apart.some((other) => overlap(other, box))) {
      const met = apart.filter((other) => overlap(other, box));
      apart = apart.filter((other) => !met.includes(other));
      box = boxAround([box, ...met].flat(), 0);
    }
    apart.push(box);
  }
  return apart;
}
