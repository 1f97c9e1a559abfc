// Keeps a link's section in view while the explorers above it take their size, which Safari does not.

/** @param {Element} page */
export function holdAnchor(page) {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (!location.hash || visit?.type !== "navigate") return; // a reload returns to the reader's place
  const growth = new ResizeObserver(() => document.querySelector(":target")?.scrollIntoView());
  growth.observe(page);
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(type, () => growth.disconnect(), { once: true, passive: true });
  }
  setTimeout(() => growth.disconnect(), 5000); // a scroll bar can be dragged without an event
}
