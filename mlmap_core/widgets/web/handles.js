// The rings on the picture that a mouse, a finger or the arrow keys can move.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.008; // of the picture's width

class Handles {
  rings = new Map(); // by label
  tabStop = null; // many minor handles share one stop of the Tab key

  constructor(area, link) {
    Object.assign(this, { area, link });
  }

  show(handles) {
    this.handles = handles;
    const labels = new Set(handles.map(({ label }) => label));
    for (const [label, ring] of this.rings) {
      if (!labels.has(label) && this.rings.delete(label)) ring.remove();
    }
    if (!labels.has(this.tabStop)) this.tabStop = handles.find(({ minor }) => minor)?.label;
    for (const handle of handles) {
      const ring = this.rings.get(handle.label) ?? this.add(handle);
      ring.style.left = `${100 * handle.left}%`;
      ring.style.top = `${100 * handle.top}%`;
      const tabIndex = !handle.minor || handle.label === this.tabStop ? 0 : -1;
      if (ring.tabIndex !== tabIndex) ring.tabIndex = tabIndex;
    }
  }

  add({ label, along, minor }) {
    const keys = minor ? "arrow keys move it, N and P go to the next and previous" : "arrow keys move it";
    const ring = element("div", `mlmap-handle mlmap-along-${along} ${minor ? "mlmap-minor" : ""}`, {
      role: "application", // so that a screen reader passes the arrow keys on
      ariaLabel: label,
      ariaDescription: keys,
      title: `${label}: drag, or ${keys}`,
      onpointerdown: (event) => this.grab(event),
      onkeydown: (event) => this.press(label, minor, event),
    });
    ring.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take the arrows for itself
    this.rings.set(label, ring);
    this.area.append(ring);
    return ring;
  }

  grab(down) {
    if (down.button !== 0) return;
    down.preventDefault();
    const { left, top, width, height } = this.area.getBoundingClientRect();
    const offset = (handle) => [
      down.clientX - left - handle.left * width,
      down.clientY - top - handle.top * height,
    ];
    // Rings overlap in a crowd of points. The nearest is the one that was meant.
    const distance = (handle) => Math.hypot(...offset(handle)) + (handle.minor ? 6 : 0);
    const handle = this.handles.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const [dx, dy] = offset(handle);
    const ring = this.rings.get(handle.label);
    ring.setPointerCapture(down.pointerId);
    ring.focus({ preventScroll: true, focusVisible: false });
    ring.classList.add("mlmap-held");
    ring.onpointermove = ({ clientX, clientY }) => {
      const place = { left: (clientX - dx - left) / width, top: (clientY - dy - top) / height };
      this.link.askLatest("drag", { label: handle.label, ...place });
    };
    ring.onlostpointercapture = () => {
      ring.onpointermove = null;
      ring.classList.remove("mlmap-held");
    };
  }

  press(label, minor, event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const turn = minor && { n: 1, p: -1 }[event.key.toLowerCase()];
    if (event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      const step = KEY_STEP * (event.shiftKey ? 5 : 1);
      const shape = this.area.clientWidth / this.area.clientHeight;
      this.link.askLatest("nudge", { label, right: right * step, down: down * step * shape });
    } else if (turn) {
      const labels = this.handles.filter((handle) => handle.minor).map((handle) => handle.label);
      this.tabStop = labels.at((labels.indexOf(label) + turn) % labels.length);
      this.show(this.handles);
      this.rings.get(this.tabStop).focus({ preventScroll: true });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
