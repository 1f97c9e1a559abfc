// A drawing needs two things of its handles that other explorers do not: a press alone must ink
// a pixel, and quick arrow keys must not be added up into one move.

export default {
  /** @param {{el: HTMLElement}} context */
  render({ el }) {
    const shown = new AbortController();
    const { signal } = shown;
    const explorer = () => el.closest(".mlmap-explorer");
    const isBusy = () => Boolean(explorer()?.querySelector('[aria-busy="true"]'));
    /** @type {KeyboardEvent[]} */
    const waiting = [];
    el.classList.add("mlmap-pen");

    /** @param {PointerEvent} down */
    const pressed = (down) => {
      if (explorer()?.querySelector(".mlmap-held")) {
        window.dispatchEvent(new PointerEvent("pointermove", down));
      }
    };

    const passOn = () => {
      const key = isBusy() ? undefined : waiting.shift();
      key?.target?.dispatchEvent(new KeyboardEvent("keydown", key));
      if (waiting.length && !signal.aborted) requestAnimationFrame(passOn);
    };

    /** @param {KeyboardEvent} key */
    const typed = (key) => {
      const handle = key.target instanceof Element && key.target.closest(".mlmap-handle");
      if (!handle || !explorer()?.contains(handle)) return;
      if (!key.isTrusted || !key.key.startsWith("Arrow") || !(waiting.length || isBusy())) return;
      key.preventDefault();
      key.stopPropagation();
      // A key that is held down would run on after it was let go.
      if (!key.repeat && waiting.push(key) === 1) requestAnimationFrame(passOn);
    };

    window.addEventListener("pointerdown", pressed, { signal });
    window.addEventListener("keydown", typed, { signal, capture: true });
    return () => shown.abort();
  },
};
