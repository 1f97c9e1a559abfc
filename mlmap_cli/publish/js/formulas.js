// A formula breaks at its signs. Where one piece is still too wide for a phone, this shrinks it.

const SMALLEST = 0.62; // of its size. Beyond that it scrolls.

/** @param {Element} page */
export function fitFormulas(page) {
  const formulas = /** @type {HTMLElement[]} */ ([
    ...page.querySelectorAll(".text :is(.formula, .mlmap-math.long)"),
  ]);
  /** @param {HTMLElement} formula */
  const isCut = (formula) => formula.scrollWidth > formula.clientWidth + 1;
  function fit() {
    for (const formula of formulas) formula.style.removeProperty("font-size");
    let cut = formulas.filter(isCut);
    for (let scale = 0.95; cut.length && scale >= SMALLEST; scale *= 0.95) {
      for (const formula of cut) formula.style.fontSize = `${scale}em`;
      cut = cut.filter(isCut);
    }
  }
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) fit(); // a phone's address bar changes the height as she scrolls
    width = innerWidth;
  });
  document.fonts.addEventListener("loadingdone", fit);
  document.fonts.ready.then(fit);
}
