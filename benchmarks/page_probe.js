// Times, inside the page, the way from a pointer's move to the screen.
//
// The end is Chromium's presentation time (Element Timing) of a one-letter marker that is added in
// the same task as the new picture or text. Pictures that share a refresh of the screen count once.

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const refresh = () => new Promise(requestAnimationFrame);

/** @returns {HTMLElement} */
const output = () => document.querySelector(".jp-Cell-outputArea") ?? document.body;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLInputElement} */ (output().querySelector(selector));

const SLIDER = ".mlmap-controls [type=range]:enabled, .noUi-handle";
const HANDLE = ".mlmap-handle:not(.mlmap-minor)";

/** @typedef {{time: number, place: string}} Paint and where the first handle was in it */

class Probe {
  /** @type {Paint[]} */
  paints = [];
  /** @type {Set<string>} widget messages that the kernel has not finished with */
  unfinished = new Set();
  slider = SLIDER; // selects the one to move
  onPaint = () => {};
  changed = () => {};

  constructor() {
    const { unfinished } = this;
    /** @param {any} data */
    const head = (data) =>
      typeof data === "string"
        ? data
        : new TextDecoder().decode(
            new Uint8Array(data.buffer ?? data, 0, Math.min(data.byteLength, 1500)),
          );
    window.WebSocket = class extends WebSocket {
      /** @param {ConstructorParameters<typeof WebSocket>} parameters */
      constructor(...parameters) {
        super(...parameters);
        this.addEventListener("message", ({ data }) => {
          const text = head(data);
          if (!text.includes('"idle"')) return;
          for (const id of unfinished) if (text.includes(id)) unfinished.delete(id);
        });
      }
      /** @param {any} data */
      send(data) {
        const text = head(data);
        if (text.includes('"comm_msg"'))
          unfinished.add(text.match(/"msg_id":\s*"([^"]+)"/)?.[1] ?? "");
        super.send(data);
      }
    };
  }

  install() {
    const box = document.body.appendChild(document.createElement("div"));
    box.style.cssText =
      "position:fixed;left:0;top:0;width:9px;height:14px;z-index:99999;font:10px serif;contain:strict";
    this.changed = () => {
      const marker = box.appendChild(document.createElement("div"));
      marker.setAttribute("elementtiming", "probe");
      marker.textContent = "x";
      marker.style.position = "absolute";
      queueMicrotask(() => (marker.id = find(HANDLE)?.style.cssText ?? ""));
    };
    new PerformanceObserver((list) => {
      for (const entry of /** @type {any[]} */ (list.getEntries())) {
        if (this.paints.at(-1)?.time === entry.renderTime) this.paints.pop();
        this.paints.push({ time: entry.renderTime, place: entry.id });
        entry.element?.remove();
      }
      this.onPaint();
    }).observe({ type: "element" });
    output().addEventListener("load", this.changed, true);
    const { prototype } = CanvasRenderingContext2D;
    const [{ fillRect }, { changed }] = [prototype, this];
    prototype.fillRect = function (...parameters) {
      changed(); // each frame begins by clearing its canvas
      return fillRect.apply(this, parameters);
    };
  }

  /** @param {string} label of a slider; empty for the first that is enabled */
  choose(label) {
    this.slider = label ? `[type=range][aria-label="${label}"]` : SLIDER;
  }

  watchLabel() {
    new MutationObserver(this.changed).observe(find(".reference"), { childList: true });
  }

  /** @param {number} quiet ms */
  async settle(quiet) {
    for (let seen = -1; seen !== this.paints.length || this.unfinished.size; await sleep(quiet)) {
      seen = this.paints.length;
    }
  }

  /**
   * Bring the pointer to the slider, and press after `rest` ms.
   * @param {number} rest
   */
  async holdSlider(rest) {
    const thumb = find(this.slider);
    const track = (thumb.closest(".noUi-base") ?? thumb).getBoundingClientRect();
    const isStock = thumb.tagName !== "INPUT";
    /**
     * @param {string} type
     * @param {number} [clientX]
     */
    const fire = (type, clientX = thumb.getBoundingClientRect().x + 8) => {
      const details = { bubbles: true, clientX, clientY: track.y, buttons: type === "up" ? 0 : 1 };
      thumb.dispatchEvent(new PointerEvent((isStock ? "mouse" : "pointer") + type, details));
    };
    fire("enter");
    await sleep(rest);
    fire("down");
    return {
      /** @param {number} share of the track. The result is whether the value changed. */
      to(share) {
        const before = thumb.value + thumb.ariaValueNow;
        if (isStock) fire("move", track.x + share * track.width);
        else thumb.value = String(Math.round(+thumb.min + share * (+thumb.max - +thumb.min)));
        const isNew = before !== thumb.value + thumb.ariaValueNow;
        if (isNew && !isStock) thumb.dispatchEvent(new Event("input", { bubbles: true }));
        return isNew;
      },
      release() {
        fire("up");
        fire("leave");
      },
    };
  }

  /**
   * Milliseconds for single moves of the slider, each of which is waited for.
   * @param {number} count
   */
  async moves(count) {
    const thumb = await this.holdSlider(500);
    const times = [];
    for (let i = 0; times.length < count && i < 10 * count; i++) {
      await sleep(40 + Math.random() * 17); // so as not to fall in step with the screen
      if (!find("canvas")) await this.settle(10);
      this.paints = [];
      const painted = new Promise((resolve) => (this.onPaint = () => resolve(0)));
      const start = performance.now();
      if (!thumb.to(0.1 + 0.8 * ((0.3 + i * 0.618034) % 1))) continue;
      await Promise.race([painted, sleep(8000)]);
      if (!this.paints.length) throw new Error("A move was never painted.");
      times.push(this.paints[0].time - start);
    }
    thumb.release();
    return times;
  }

  /**
   * Offer a move at each refresh of the screen. Returns how many changed something and were painted.
   * @param {number} seconds
   * @param {(share: number) => boolean} to
   */
  async offer(seconds, to) {
    this.paints = [];
    const start = performance.now();
    let [offered, ticks] = [0, 0];
    for (let share = 0; share < 1; ticks++) {
      await refresh();
      share = Math.min((performance.now() - start) / 1000 / seconds, 1);
      offered += Number(to(share));
    }
    const end = performance.now();
    await sleep(40); // for the last of them to be presented
    const painted = this.paints.filter(({ time }) => time <= end + 25).length;
    // A page that misses a refresh has missed a move too.
    return { painted, offered: offered * Math.max(1, (60 * seconds) / ticks) };
  }

  /**
   * Sweep the slider from where it is to its farther end, and back to the other.
   * @param {number} rest ms for which the pointer lies on it first
   * @param {number} seconds
   */
  async sweep(rest, seconds) {
    const { min, max, value } = find(this.slider);
    const from = (+value - +min) / (+max - +min);
    const [far, length] = [Math.round(1 - from), 1.5 * Math.max(from, 1 - from)];
    const thumb = await this.holdSlider(rest);
    const along = (/** @type {number} */ share) =>
      Math.abs(far - Math.abs(Math.abs(far - from) - share * length));
    const counts = await this.offer(seconds, (share) => thumb.to(along(share)));
    thumb.release();
    await this.settle(100);
    return counts;
  }

  /**
   * Drag the first handle in a straight line. The lag of a picture runs from when the pointer was
   * where that picture has the handle. `off` is how far the ring is from the pointer at the last move.
   * @param {number} seconds
   */
  async drag(seconds) {
    const ring = find(HANDLE);
    if (!ring) return null;
    const area = find(".mlmap-picture").getBoundingClientRect();
    /** @param {string} place */
    const at = (place) =>
      (place.match(/-?[\d.]+/g) ?? []).map(
        (percent, k) => (+percent * [area.width, area.height][k]) / 100,
      );
    const [x, y] = at(ring.style.cssText);
    const isUpright = ring.classList.contains("mlmap-along-y");
    const reach = isUpright ? 110 * Math.sign(area.height / 2 - y) : 110;
    const [origin, axis] = isUpright ? [y, 1] : [x, 0];
    /**
     * @param {string} type
     * @param {number} distance
     */
    const fire = (type, distance) => {
      const place = {
        clientX: area.x + x + distance * (1 - axis),
        clientY: area.y + y + distance * axis,
      };
      return ring.dispatchEvent(
        new PointerEvent(type, { bubbles: true, cancelable: true, pointerId: 1, ...place }),
      );
    };
    fire("pointerdown", 0);
    const start = performance.now();
    let off = 0;
    const counts = await this.offer(seconds, (share) => {
      fire("pointermove", share * reach);
      if (share < 1) return true;
      const box = find(".mlmap-held").getBoundingClientRect();
      const middle = [box.x + box.width / 2 - area.x, box.y + box.height / 2 - area.y];
      off = Math.abs(middle[axis] - origin - reach);
      return true;
    });
    fire("pointerup", reach);
    const lags = [];
    let reached = origin;
    for (const { time, place } of this.paints) {
      const position = at(place)[axis];
      if (position !== reached)
        lags.push(time - start - (1000 * seconds * (position - origin)) / reach);
      reached = position;
    }
    await this.settle(100);
    return { ...counts, lags, off };
  }

  /**
   * Play, then pause. The lag is how long the step on show went on changing.
   * @param {number} seconds
   */
  async play(seconds) {
    const toggle = find('[aria-label="Play"]');
    toggle.click();
    await sleep(700);
    this.paints = [];
    await sleep(1000 * seconds);
    const times = this.paints.map(({ time }) => time);
    if (toggle.ariaLabel !== "Pause") throw new Error("The animation ended too soon to be timed.");
    const start = performance.now();
    toggle.click();
    await refresh();
    await sleep(0);
    let still = performance.now();
    const watcher = new MutationObserver(() => (still = performance.now()));
    watcher.observe(find(".mlmap-position"), { childList: true });
    await this.settle(300);
    watcher.disconnect();
    const rate = (1000 * (times.length - 1)) / (Math.max(...times) - times[0]);
    return { rate, pause: still - start, width: find("canvas").width };
  }
}

Object.assign(window, { probe: new Probe() });
