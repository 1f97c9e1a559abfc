import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { Explorer } from "../../mlmap_core/widgets/js/explorer/explorer.js";
import { pretendedTime } from "./pretended_time.js";

const MOVES = 90;
const SLOW_LINK = 90; // ms for a round trip

/** Grabs a slider and sweeps it to its end and partly back, as benchmarks/latency.py does. */
async function swept(t, { cost, last, roundTrip = SLOW_LINK }) {
  const settings = { first: {}, first_frame: deflateSync('{"frames":[],"layers":{}}') };
  const explorer = new Explorer({ get: (name) => settings[name], on() {} });
  await explorer.link.inbox;
  explorer.link.roundTrips = [roundTrip];
  explorer.settle = () => {};
  const { after, run } = pretendedTime(t);
  const made = [];
  let [free, longestWait, painted, shown] = [0, 0, 0, undefined];
  explorer.link.ask = ({ kind, values = [], budget }, _, then) => {
    const frames = values.slice(0, Math.floor(budget / cost) + 1).map((value) => ({ value }));
    made.push(...frames.map(({ value }) => value));
    const [now, spent] = [performance.now(), cost * (kind === "ahead" ? frames.length : 1)];
    free = Math.max(free, now) + spent;
    longestWait = Math.max(longestWait, free - now);
    after(free - now + roundTrip, () => then({ frames, spent }));
  };
  let from = Math.round(0.2 * last);
  for (let move = 1; move <= MOVES; move++) {
    after((1000 * move) / 60, () => {
      const notch = Math.round(last * (1 - Math.abs(0.8 - (1.2 * move) / MOVES)));
      explorer.sliding.move("x", { first: 0, last, value: Number }, from, notch);
      from = notch;
      painted += explorer.frame !== shown;
      shown = explorer.frame;
    });
  }
  run();
  return { share: painted / MOVES, longestWait, made };
}

test("on a slow link, a scene five times as costly paints nearly as many moves", async (t) => {
  for (const last of [112, 200, 348, 5000]) {
    const [cheap, costly] = [await swept(t, { cost: 2, last }), await swept(t, { cost: 10, last })];
    assert.ok(cheap.share > 0.85 && costly.share > 0.9 * cheap.share, `${last} notches`);
  }
});

test("no frame is made twice, and the kernel is never far behind", async (t) => {
  for (const cost of [2, 8, 25, 50]) {
    const { made, longestWait } = await swept(t, { cost, last: 200 });
    assert.equal(new Set(made).size, made.length);
    assert.ok(longestWait < 200, `${longestWait} ms behind, at ${cost} ms a frame`);
  }
});
