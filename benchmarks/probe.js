// Times, inside the page, the way from a pointer's move to the screen.
//
// The end is Chromium's presentation time (Element Timing) of a one-letter marker that is added in
// the same task as the new picture or text.
(() => {
  const probe = (window.probe = { paints: [], unfinished: new Set() });
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const head = (data) =>
    typeof data === "string"
      ? data
      : new TextDecoder().decode(new Uint8Array(data.buffer ?? data, 0, Math.min(data.byteLength, 1500)));

  // Widget messages that the kernel has not finished with.
  window.WebSocket = class extends WebSocket {
    constructor(...parameters) {
      super(...parameters);
      this.addEventListener("message", ({ data }) => {
        const text = head(data);
        if (!text.includes('"idle"')) return;
        for (const id of probe.unfinished) if (text.includes(id)) probe.unfinished.delete(id);
      });
    }
    send(data) {
      const text = head(data);
      if (text.includes('"comm_msg"')) probe.unfinished.add(text.match(/"msg_id":\s*"([^"]+)"/)[1]);
      super.send(data);
    }
  };

  const output = () => document.querySelector(".jp-Cell-outputArea");

  probe.install = () => {
    const box = document.body.appendChild(document.createElement("div"));
    box.style.cssText = "position:fixed;left:0;top:0;width:9px;height:14px;z-index:99999;font:10px serif;contain:strict";
    let marked = false;
    const changed = () => {
      if (marked) return;
      marked = true;
      requestAnimationFrame(() => (marked = false));
      const marker = box.appendChild(document.createElement("div"));
      marker.setAttribute("elementtiming", "probe");
      marker.textContent = "x";
      marker.style.position = "absolute";
    };
    new PerformanceObserver((list) => {
      for (const entry of list.getEntries()) {
        probe.paints.push(entry.renderTime);
        entry.element?.remove();
        probe.onPaint?.();
      }
    }).observe({ type: "element" });
    output().addEventListener("load", changed, true);
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...parameters) {
      changed();
      return drawImage.apply(this, parameters);
    };
    probe.watchLabel = () =>
      new MutationObserver(changed).observe(output().querySelector(".reference"), { childList: true });
  };

  const settle = (probe.settle = async (quiet) => {
    for (let seen = -1; seen !== probe.paints.length || probe.unfinished.size; await sleep(quiet)) {
      seen = probe.paints.length;
    }
  });

  /** The enabled sliders, then the picture's handles, with one for all the minor ones. */
  const grips = () => [
    ...output().querySelectorAll(".slider:not([disabled]) .noUi-handle, .mlmap-handle:not(.mlmap-minor)"),
    ...[...output().querySelectorAll(".mlmap-minor")].slice(0, 1),
  ];
  probe.gripNames = () => grips().map((grip) => grip.ariaLabel);

  /** Hold a grip. `to(share)` moves it, and says whether that changed anything. */
  const hold = (index) => {
    const grip = grips()[index];
    const { x, y, width, height } = grip.getBoundingClientRect();
    const track = grip.closest(".noUi-base")?.getBoundingClientRect();
    let at = { clientX: x + width / 2, clientY: y + height / 2 };
    const start = at;
    const fire = (type) =>
      grip.dispatchEvent(
        new PointerEvent((track ? "mouse" : "pointer") + type, {
          ...{ bubbles: true, cancelable: true, pointerId: 1, buttons: type === "up" ? 0 : 1 },
          ...at,
        }),
      );
    fire("down");
    return {
      to(share) {
        const before = grip.ariaValueNow + grip.ariaValueText;
        at = track
          ? { ...start, clientX: track.x + share * track.width }
          : { clientX: start.clientX + 160 * (share - 0.5), clientY: start.clientY + 120 * (share - 0.5) };
        fire("move");
        return !track || before !== grip.ariaValueNow + grip.ariaValueText;
      },
      release: () => fire("up"),
    };
  };

  /** Milliseconds for single moves, each of which is waited for. */
  probe.moves = async (index, count, warmUp) => {
    const grip = hold(index);
    const times = [];
    for (let i = 0; times.length < count + warmUp && i < 10 * count; i++) {
      await settle(30);
      await sleep(Math.random() * 17); // so as not to fall in step with the screen
      probe.paints = [];
      const painted = new Promise((resolve) => (probe.onPaint = resolve));
      const start = performance.now();
      if (!grip.to(0.1 + 0.8 * ((0.3 + i * 0.618034) % 1))) continue;
      await Promise.race([painted, sleep(8000)]);
      if (!probe.paints.length) throw new Error("A move was never painted.");
      times.push(probe.paints[0] - start);
    }
    grip.release();
    return times.slice(warmUp);
  };

  /** Sweep the first slider, with 60 moves a second. */
  probe.sweep = async (seconds) => {
    const grip = hold(0);
    grip.to(0.05);
    await settle(100);
    probe.paints = [];
    const start = performance.now();
    let changes = 0;
    let lastChange;
    for (let i = 1; i <= 60 * seconds; i++) {
      await sleep(start + (1000 * i) / 60 - performance.now());
      if (grip.to(0.05 + (0.9 * i) / (60 * seconds))) [changes, lastChange] = [changes + 1, performance.now()];
    }
    const end = performance.now();
    grip.release();
    await settle(150);
    const perSecond = (count) => (1000 * count) / (end - start);
    return {
      rate: perSecond(probe.paints.filter((time) => time <= end).length),
      offered: perSecond(changes),
      lag: probe.paints.at(-1) - lastChange,
    };
  };

  /** Play, then pause. The lag is how long the step on show went on changing. */
  probe.play = async (seconds) => {
    const toggle = output().querySelector('[aria-label="Play"]');
    const position = output().querySelector(".mlmap-position");
    toggle.click();
    await sleep(700);
    probe.paints = [];
    await sleep(1000 * seconds);
    const paints = [...probe.paints];
    const width = output().querySelector("canvas").width;
    if (toggle.ariaLabel !== "Pause") throw new Error("The animation ended too soon to be timed.");
    const start = performance.now();
    toggle.click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    let still = performance.now();
    const watcher = new MutationObserver(() => (still = performance.now()));
    watcher.observe(position, { childList: true });
    await settle(300);
    watcher.disconnect();
    return { rate: (1000 * (paints.length - 1)) / (paints.at(-1) - paints[0]), pause: still - start, width };
  };
})();
