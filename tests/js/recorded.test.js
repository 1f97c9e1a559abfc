import assert from "node:assert/strict";
import { test } from "node:test";

import { KernelStandIn } from "../../mlmap_cli/publish/js/kernel_stand_in.js";
import { END, Recording } from "../../mlmap_cli/publish/js/recording.js";

const STOPS = Array.from({ length: 101 }, (_, hundredths) => hundredths / 100);

/** An explorer with one slider, whose handle rides on a steep hill. */
function hill() {
  const recording = new Recording({
    batches: [],
    cases: [[40, END]],
    frames: STOPS.map((_, setting) => ({ [END]: setting })),
    runs: {},
    lines: [{ stops: STOPS, targets: [...STOPS.keys()] }],
    moved: { mu: STOPS.map(() => 0) },
    handles: { dot: "mu" },
    presses: {},
  });
  const recordedAt = async ({ setting }) => {
    const mu = STOPS[setting];
    return { handles: [["dot", mu / 2, 1 - 6 * mu ** 2 * (1 - mu), "x", false]] };
  };
  const parts = { recording, recordedAt, spot: recording.case(0) };
  return Object.assign(Object.create(KernelStandIn.prototype), parts);
}

test("a handle that moves along x follows the pointer's x, at any height", async () => {
  const standIn = hill();
  for (const [setting, mu] of STOPS.entries()) {
    for (const top of [0, 0.4, 1]) {
      const to = await standIn.afterHandle({ kind: "drag", label: "dot", left: mu / 2, top });
      assert.equal(to.setting, setting);
    }
  }
});

test("a typed number is taken if it is recorded, and its neighbours are named if not", () => {
  const standIn = hill();
  for (const text of ["0.25", " .250", "1/4", "250/1,000"]) {
    assert.equal(standIn.afterSetting("mu", text).setting, 25);
  }
  assert.equal(standIn.afterSetting("mu", "1/3"), "1/3 is not recorded here. Try 0.33 or 0.34.");
  assert.equal(standIn.afterSetting("mu", "−2"), "−2 is not recorded here. Try 0.");
  for (const text of ["", "0,250", "1/0", "1/2/3", "half"]) {
    assert.match(standIn.afterSetting("mu", text), /^Type one number/);
  }
});

test("a run that can be played stands in for any step, and another only for its own", () => {
  const frames = [
    { 0: 0, 10: 1, 20: 2, [END]: 3 },
    { 10: 4, [END]: 5 },
  ];
  const recording = new Recording({ batches: [], frames, runs: { 0: 24 } });
  const shown = (setting) =>
    [10, 15, 24, END].map((step) => recording.shownStep({ setting, step }));
  assert.deepEqual(shown(0), [10, 10, END, END]);
  assert.deepEqual(shown(1), [10, undefined, undefined, END]);
});
