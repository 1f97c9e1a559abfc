import assert from "node:assert/strict";
import { test } from "node:test";

import { Changes } from "../../mlmap_core/widgets/js/explorer/changes.js";
import { onDark } from "../../mlmap_core/widgets/js/explorer/colors.js";
import {
  FrameCache,
  MOST_FRAMES,
  notches,
} from "../../mlmap_core/widgets/js/explorer/frame_cache.js";
import { KeptSettings } from "../../mlmap_core/widgets/js/explorer/kept_settings.js";
import { inchesFor } from "../../mlmap_core/widgets/js/explorer/slide_room.js";
import { written } from "../../mlmap_core/widgets/js/explorer/slider.js";

const LINEAR = { low: 0.1, high: 20, step: 0.1, log: false };
const LOG = { low: 0.1, high: 50, step: 0.025, log: true };

test("every notch has a tidy value that leads back to it, and the ends are exact", () => {
  for (const track of [LINEAR, LOG]) {
    const { first, last, value, nearest } = notches(track, 1);
    assert.deepEqual([value(first), value(last)], [track.low, track.high]);
    for (let notch = first; notch <= last; notch++) {
      assert.equal(nearest(value(notch)), notch);
      assert.ok(String(value(notch)).length <= 5);
    }
  }
});

test("a slider stretches to a value past its end", () => {
  const { first, last, value } = notches(LOG, 0.01);
  assert.deepEqual([value(first), value(last)], [0.01, 50]);
});

test("a number is written with all of its digits", () => {
  const whole = { ...LINEAR, step: 1 };
  const cases = [
    written(LINEAR, 1),
    written(LINEAR, -0.995),
    written(LOG, 18),
    written(whole, 1234567),
  ];
  assert.deepEqual(cases, ["1.00", "−0.995", "18.0", "1234567"]);
});

test("fetching goes from coarse to fine, and ends, however long the slider", () => {
  const cache = new FrameCache("n", { first: 0, last: 1e6, value: Number });
  const [opening] = [cache.wanted(500_000, 0)];
  assert.ok(Math.max(...opening) - Math.min(...opening) > 600_000);
  for (let batch = opening; batch.length; batch = cache.wanted(500_000, 0)) {
    for (const notch of batch) cache.keep(notch, {});
  }
  assert.ok(cache.frames.size < 120 && cache.frames.has(500_001));
  assert.equal(cache.nearest(123_456), 120_000);
});

test("a moving thumb gets the frames in front of it", () => {
  const cache = new FrameCache("n", { first: 0, last: 100, value: Number });
  assert.ok(
    cache
      .wanted(50, -10)
      .slice(0, 12)
      .every((notch) => notch <= 40),
  );
});

test("a cache's memory is bounded", () => {
  const cache = new FrameCache("", { first: 0, last: 5000, value: Number });
  for (let notch = 0; notch <= 5000; notch++) cache.keep(notch, {});
  assert.ok(cache.frames.size === MOST_FRAMES && cache.frames.has(5000));
});

test("changes keep their order, and only a repeated one is dropped or summed", () => {
  const [sent, replies] = [[], []];
  const send = ({ request }, then) => sent.push(request) && replies.push(then);
  const changes = new Changes(send, Object, () => 80);
  const add = (kind, n, sums) => changes.add({ request: { kind, n }, key: kind, sums });
  for (const n of [1, 2, 3]) add("set", n);
  for (const n of [1, 1]) add("step", n, ["n"]);
  add("set", 4);
  assert.equal(sent.length, 1);
  while (changes.pending()) replies.shift()({ frames: [] });
  assert.deepEqual(
    sent.map(({ kind, n }) => kind + n),
    ["set1", "set3", "step2", "set4"],
  );
});

test("on dark paper, ink is light, a stronger tint is lighter, and each hue stays", () => {
  const paper = [17, 17, 17];
  assert.deepEqual(onDark([255, 255, 255], paper), paper);
  assert.ok(Math.min(...onDark([34, 34, 34], paper)) > 220);
  for (const color of [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [86, 180, 233],
  ]) {
    const tints = [0.1, 0.3, 0.6, 1].map((share) =>
      color.map((level) => 255 - share * (255 - level)),
    );
    const brightest = tints.map((tint) => Math.max(...onDark(tint, paper)));
    assert.deepEqual(
      brightest,
      [...brightest].sort((a, b) => a - b),
    );
    assert.equal(onDark(color, paper).indexOf(brightest.at(-1)), color.indexOf(Math.max(...color)));
  }
});

test("on a slide the picture fits its room with full-sized type, and then keeps its size", () => {
  const type = 18.4;
  for (let height = 345; height < 700; height += 7) {
    const room = { width: 1008, height };
    const [wide, high] = inchesFor(room, type, null);
    assert.ok(Math.min(room.width / wide, height / high) / 8 >= 18, `${height} px`);
  }
  const first = inchesFor({ width: 1008, height: 460 }, type, null);
  assert.equal(inchesFor({ width: 1008, height: 440 }, type, first), first);
  assert.ok(inchesFor({ width: 1008, height: 400 }, type, first)[1] < first[1]);
  assert.deepEqual(inchesFor({ width: 400, height: 50 }, type, first), [8, 2.3]);
});

test("settings begun afresh never replace earlier ones, and damaged ones are passed over", () => {
  const explorers = { "coin a 0": [{ heads: "9" }, null, "x"] };
  const record = {
    keepsRecord: true,
    kept: (_, name) => explorers[name],
    keep: (_, name, work) => Object.assign(explorers, { [name]: work }),
  };
  globalThis.mlmapNotebooks = { get: () => record };
  const kept = new KeptSettings({ get: () => ({ cell: "a", number: 0 }) }, "coin");
  kept.read();
  function change(kind, from, to) {
    kept.note(kind, { heads: from });
    kept.settle({ heads: to });
    return kept.entries.map(({ heads }) => heads).join();
  }
  assert.equal(change("preset", "1", "5"), "9");
  assert.equal(change("set", "5", "6"), "6,9");
  assert.equal(change("set", "6", "7"), "7,9");
  assert.deepEqual(kept.offer, { label: "My earlier settings", kept: { heads: "9" } });
});
