import assert from "node:assert/strict";
import { test } from "node:test";

import {
  boxAround,
  changedLayers,
  merged,
  overlap,
} from "../../mlmap_core/widgets/js/explorer/damage.js";

test("a box holds its points and their margin in whole pixels", () => {
  assert.deepEqual(boxAround([4.5, 9.2, 2.7, 11.1], 1), [1, 8, 6, 13]);
  assert.equal(overlap(boxAround([], 1), [-9, -9, 9, 9]), false);
});

test("the layers that come or go have changed, and all have if their order changes", () => {
  assert.deepEqual(changedLayers(["axes", "a", "key"], ["axes", "b", "key"]), ["a", "b"]);
  assert.deepEqual(changedLayers(["axes", "a"], ["axes", "a"]), []);
  assert.equal(changedLayers(["a", "b"], ["b", "a"]), null);
});

test("merged boxes cover each pixel of the given ones exactly once", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 16807) % 2147483647;
    return seed % limit;
  };
  for (let round = 0; round < 200; round++) {
    const boxes = Array.from({ length: 6 }, () => {
      const [left, top] = [below(15), below(15)];
      return [left, top, left + 1 + below(5), top + 1 + below(5)];
    });
    const apart = merged(boxes);
    for (let at = 0; at < 400; at++) {
      const [x, y] = [at % 20, Math.floor(at / 20)];
      const covering = (some) => some.filter((box) => overlap(box, [x, y, x + 1, y + 1])).length;
      assert.ok(Math.min(covering(boxes), 1) <= covering(apart) && covering(apart) <= 1);
    }
  }
});

test("boxes that are apart stay apart", () => {
  const boxes = [
    [0, 0, 5, 5],
    [5, 0, 9, 5],
  ];
  assert.deepEqual(merged(boxes), boxes);
});
