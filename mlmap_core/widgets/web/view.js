// One place on the page where an explorer is shown. There may be several.

const NO_KERNEL = "This picture has lost its kernel. Run the cell again to bring it back to life.";

class View {
  width = 0; // in the screen's own pixels

  constructor(picture, el) {
    Object.assign(this, { picture, el });
    this.canvas = element("canvas", "", { role: "img" });
    this.context = this.canvas.getContext("2d", { alpha: false });
    this.error = element("div", "mlmap-error", { role: "alert" });
    this.notice = element("div", "mlmap-notice", { role: "status" });
    this.announcer = element("div", "mlmap-unseen", { ariaLive: "polite" });
    this.area = element("div", "mlmap-picture");
    this.area.append(this.canvas, this.error, this.notice);
    this.handles = new Handles(this.area, picture.link);
    this.bar = picture.frame.count ? new PlayerBar(picture.player) : null;
    this.readout = new Readout(picture);
    const { root, takeaway, call } = this.readout;
    const below = element("div", "mlmap-below");
    below.append(root, takeaway);
    el.classList.add("mlmap-stage");
    el.append(this.area, ...(this.bar ? [this.bar.root] : []), below, call, this.announcer);

    this.sizes = new ResizeObserver((entries) => entries.forEach((entry) => this.resized(entry)));
    // Not every browser can watch device pixels, which also change with zoom and between screens.
    const exact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    this.sizes.observe(this.area, exact ? { box: "device-pixel-content-box" } : {});
    this.sizes.observe(root);
    // Left alone, JupyterLab takes Enter, Space and the arrows from a focused button or slider.
    el.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  }

  resized({ target, contentRect }) {
    if (!contentRect.width) return; // scrolled out of the page, or on another slide
    if (target === this.area) {
      const first = !this.width;
      this.width = Math.round(contentRect.width * devicePixelRatio);
      this.readout.root.style.minHeight = "";
      this.picture.resized(first);
    } else if (!this.area.closest("[data-jp-deck-mode]")) {
      // The readout may grow but does not shrink again, or the page would jump during a drag.
      requestAnimationFrame(() => (target.style.minHeight = `${contentRect.height}px`));
    }
  }

  update() {
    const { frame, error, live, answering, progress, player } = this.picture;
    if (frame.bitmap && frame !== this.painted) this.paint(frame);
    this.bar?.show(frame);
    this.readout.show(frame, progress);
    setText(this.error, error);
    setText(this.notice, live ? "" : NO_KERNEL);
    const status = !live ? "dead" : answering ? "live" : "waiting";
    const root = this.el.closest(".mlmap") ?? this.el;
    if (this.area.dataset.mlmap !== status) {
      this.area.dataset.mlmap = status;
      const controls = ".mlmap-toolbar, .mlmap-controls, .mlmap-player, .mlmap-takeaway";
      for (const part of root.querySelectorAll(controls)) part.inert = !live;
    }
    nameSliders(root);
    clearTimeout(this.announcing);
    if (!player.playing && root.contains(document.activeElement)) {
      this.announcing = setTimeout(() => setText(this.announcer, this.canvas.ariaLabel), 600);
    }
  }

  paint(frame) {
    const { bitmap } = frame;
    if (this.canvas.width !== bitmap.width || this.canvas.height !== bitmap.height) {
      Object.assign(this.canvas, { width: bitmap.width, height: bitmap.height });
    }
    this.context.drawImage(bitmap, 0, 0);
    this.canvas.ariaLabel = [...frame.numbers.map((pair) => pair.join(": ")), frame.sentence].join(". ");
    this.handles.show(frame.handles);
    this.painted = frame;
  }

  remove() {
    this.sizes.disconnect();
    clearTimeout(this.announcing);
    this.canvas.width = 0; // frees the pixels without waiting for the garbage collector
  }
}
