/** Replaces the clock, the timers and the screen's refresh. `run` plays all that is due, in order. */
export function pretendedTime(t, refresh = 1000 / 60) {
  let [now, due] = [1000, []];
  const after = (delay, then) => due.push({ time: now + delay, then }) && then;
  const cancel = (then) => {
    due = due.filter((each) => each.then !== then);
  };
  t.mock.method(performance, "now", () => now);
  t.mock.method(globalThis, "clearTimeout", cancel);
  globalThis.window = { setTimeout: (then, delay) => after(delay, then) };
  globalThis.cancelAnimationFrame = cancel;
  globalThis.requestAnimationFrame = (then) =>
    after((Math.floor(now / refresh + 1e-6) + 1) * refresh - now, () => then(now));
  function run() {
    while (due.length) {
      const next = due.sort((a, b) => a.time - b.time).shift();
      now = next.time;
      next.then();
    }
    t.mock.restoreAll();
  }
  return { after, run };
}
