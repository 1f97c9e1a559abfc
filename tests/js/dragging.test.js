import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { Changes } from "../../mlmap_core/widgets/js/explorer/changes.js";
import { Explorer } from "../../mlmap_core/widgets/js/explorer/explorer.js";
import { Reel } from "../../mlmap_core/widgets/js/explorer/reel.js";
import { pretendedTime } from "./pretended_time.js";

/**
 * Drags for a second, with a move at each refresh of the screen. A request costs the kernel
 * `overhead` ms, and each of its frames `cost`. A frame is the time of its move.
 */
async function dragged(t, { roundTrip, cost, overhead = 0, rate = 60 }) {
  const settings = { first: {}, first_frame: deflateSync('{"frames":[],"layers":{}}') };
  const explorer = new Explorer({ get: (name) => settings[name], on() {} });
  await explorer.link.inbox;
  explorer.link.roundTrips = [roundTrip + overhead];
  explorer.settle = () => {};
  const { after, run } = pretendedTime(t, 1000 / rate);
  const seen = new Map(); // by refresh
  let [free, requests, behind, last] = [0, 0, 0, 0];
  explorer.link.ask = ({ via = [], left }, _, then) => {
    const frames = [...via.map(([at]) => at), left].map((at) => ({ at }));
    const spent = cost * frames.length;
    requests++;
    free = Math.max(free, performance.now()) + overhead + spent;
    after(free - performance.now() + roundTrip, () => then({ frames, spent }));
  };
  explorer.views.add({
    update() {
      const at = explorer.frame?.at;
      if (!at || at === [...seen.values()].at(-1)) return;
      seen.set(Math.floor((performance.now() * rate) / 1000 + 1e-6), at);
      behind = Math.max(behind, performance.now() - at);
    },
  });
  for (let move = 0; move < rate; move++) {
    after((1000 * move) / rate + [1, 3, 0][move % 3], () => {
      last = performance.now();
      explorer.change({ kind: "drag", left: last, top: 0 }, { key: "drag" });
    });
  }
  run();
  const shown = [...seen.values()];
  assert.deepEqual(
    shown,
    [...shown].sort((a, b) => a - b),
  );
  assert.equal(shown.at(-1), last);
  return { painted: shown.length, requests, behind };
}

test("a quick kernel is sent each move at once", async (t) => {
  const { painted, requests, behind } = await dragged(t, { roundTrip: 5, cost: 3 });
  assert.deepEqual([painted, requests], [60, 60]);
  assert.ok(behind < 17);
});

test("where requests are costly or slow, fewer of them carry nearly all the moves", async (t) => {
  for (const rate of [60, 144]) {
    for (const link of [{ roundTrip: 80 }, { roundTrip: 5, overhead: 20 }]) {
      const { painted, requests, behind } = await dragged(t, { ...link, cost: 4, rate });
      assert.ok(painted >= 55 && requests <= 40, `${painted} in ${requests} at ${rate}`);
      assert.ok(behind < link.roundTrip + 100);
    }
  }
});

test("a slow kernel skips moves, and does not fall behind", async (t) => {
  const { painted, behind } = await dragged(t, { roundTrip: 80, cost: 40 });
  assert.ok(painted > 15 && painted < 30 && behind < 350, `${painted}, ${behind} ms behind`);
});

test("a round trip that grows with the queue does not let the queue grow", (t) => {
  const { after, run } = pretendedTime(t);
  let sent = 0;
  const roundTrip = () => 5 + 30 * sent;
  const changes = new Changes(() => sent++, Object, roundTrip);
  for (let ms = 0; ms < 900; ms += 20) {
    after(ms, () => changes.add({ request: { kind: "drag" }, key: "a" }));
  }
  run();
  assert.equal(sent, 2);
});

test("frames that pile up are dropped, and any other picture ends the reel", (t) => {
  const { after, run } = pretendedTime(t);
  const shown = [];
  const reel = new Reel((frame) => shown.push(frame));
  for (const frames of [[1, 2], [], [3, 4], [5]]) reel.add(frames);
  after(100, () => reel.add([6, 7, 8]));
  after(120, () => reel.clear());
  run();
  assert.deepEqual(shown, [4, 5, 6]);
});
