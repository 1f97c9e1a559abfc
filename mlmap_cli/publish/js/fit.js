// Before the slides are printed, makes each one's type and pictures as large as its page allows.

const SMALLEST = 0.3;

/** @param {HTMLElement} slide */
function fit(slide) {
  const content = /** @type {HTMLElement} */ (slide.querySelector(".content"));
  const parts = [content, ...content.querySelectorAll("pre, .formula")];
  const overflows = () =>
    content.scrollHeight > content.clientHeight + 1 ||
    parts.some((part) => part.scrollWidth > part.clientWidth + 1);
  for (let scale = 1; scale > SMALLEST && overflows(); scale *= 0.96) {
    slide.style.setProperty("--scale", String(scale));
  }
}

addEventListener("load", async () => {
  await document.fonts.ready;
  for (const slide of document.querySelectorAll(".slide")) fit(/** @type {HTMLElement} */ (slide));
});
