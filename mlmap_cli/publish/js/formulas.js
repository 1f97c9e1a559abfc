// A formula breaks at its signs. Where one piece is still too wide for a phone, this shrinks it.

const SMALLEST = 0.62; // of its size. Beyond that it scrolls.

const CARDS = ".worksheet, .mlmap-question, .exercise";
const MARGINS = 56; // CSS pixels, of a card and of a step within it

/**
 * A card's formulas come from Python in one piece, and change as she works.
 * @param {Element} card
 */
function fitCard(card) {
  const formulas = /** @type {HTMLElement[]} */ ([...card.querySelectorAll(".mlmap-math")]);
  for (const formula of formulas) formula.style.removeProperty("font-size");
  const room = card.clientWidth - MARGINS;
  const scales = formulas.map((formula) => room / formula.getBoundingClientRect().width);
  formulas.forEach((formula, k) => {
    if (scales[k] < 1) formula.style.fontSize = `${Math.max(SMALLEST, scales[k])}em`;
  });
}

/** @param {Element} page */
export function fitFormulas(page) {
  const formulas = /** @type {HTMLElement[]} */ ([
    ...page.querySelectorAll(".text :is(.formula, .mlmap-math.long)"),
  ]);
  /** @param {HTMLElement} formula */
  const isCut = (formula) => formula.scrollWidth > formula.clientWidth + 1;
  const cards = [...page.querySelectorAll(CARDS)];
  for (const card of cards) {
    const changes = { childList: true, subtree: true, attributeFilter: ["hidden", "open"] };
    new MutationObserver(() => fitCard(card)).observe(card, changes);
  }
  function fit() {
    cards.forEach(fitCard);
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
