// A handle reports only when it moves. On a drawing, a press alone must ink its pixel too.

export default {
  /** @param {{el: HTMLElement}} context */
  render({ el }) {
    const shown = new AbortController();
    el.classList.add("mlmap-taps");
    /** @param {PointerEvent} down */
    const pressed = (down) => {
      if (el.closest(".mlmap-explorer")?.querySelector(".mlmap-held")) {
        window.dispatchEvent(new PointerEvent("pointermove", down));
      }
    };
    window.addEventListener("pointerdown", pressed, { signal: shown.signal });
    return () => shown.abort();
  },
};
