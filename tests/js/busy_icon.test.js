import assert from "node:assert/strict";
import { test } from "node:test";

import { steadyBusyIcon } from "../../labextension/busy-icon.js";
import { pretendedTime } from "./pretended_time.js";

/** When the icon is held and let go, as the kernel answers a request at each of these times. */
function changesOfIcon(t, times, hasExplorer) {
  const { after, run } = pretendedTime(t);
  const [changes, kernel, start] = [[], {}, performance.now()];
  const note = (what) => changes.push([what, performance.now() - start]);
  let tell;
  const statusChanged = { connect: (listener) => (tell = listener) };
  steadyBusyIcon(
    { setBusy: () => note("held") && { dispose: () => note("let go") } },
    {
      sessionContext: { statusChanged, session: { kernel } },
      disposed: { connect() {} },
      node: { querySelector: () => hasExplorer },
    },
  );
  const becomes = (status) => () => tell(Object.assign(kernel, { status }));
  for (const time of times) {
    after(time, becomes("busy"));
    after(time + 10, becomes("idle"));
  }
  run();
  return changes;
}

test("the busy icon is held once for a run of requests, and let go after it", (t) => {
  assert.deepEqual(changesOfIcon(t, [0, 30, 60, 90], true), [
    ["held", 0],
    ["let go", 350],
  ]);
});

test("a notebook with no explorer keeps JupyterLab's own icon", (t) => {
  assert.deepEqual(changesOfIcon(t, [0, 30], false), []);
});
