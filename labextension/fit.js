// Gives a slide's pictures the height that its text and controls leave.

const PICTURES = ".mlmap-picture, .jp-RenderedImage img, .jp-RenderedSVG img";
const SMALLEST = 0.33; // of the screen's height; a slide that leaves less overflows instead
const WORTH_GROWING = 0.08; // so that a readout that gains and loses a line does not pump it

const heightOf = (node) => node.getBoundingClientRect().height;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Keeps the pictures of these cells fitted to the stage, until the result is called. */
export function fitPictures(stage, cellNodes) {
  let height = 0;
  let screenHeight = 0;
  let frame;

  function fit() {
    const pictures = cellNodes.flatMap((node) => [...node.querySelectorAll(PICTURES)]);
    const heights = pictures.map(heightOf).filter(Boolean);
    if (!heights.length) return;
    const { paddingTop, paddingBottom } = getComputedStyle(stage);
    const room = heightOf(stage) - parseFloat(paddingTop) - parseFloat(paddingBottom);
    const left = room - sum(cellNodes.map(heightOf)) + sum(heights);
    const wanted = Math.floor(Math.max(left / heights.length, SMALLEST * innerHeight));
    const closeEnough = wanted >= height && wanted < height + WORTH_GROWING * innerHeight;
    if (closeEnough && screenHeight === innerHeight) return;
    [height, screenHeight] = [wanted, innerHeight];
    for (const node of cellNodes) node.style.setProperty("--mlmap-picture-height", `${height}px`);
  }

  // Resizing inside the observer's own callback would be reported as a loop.
  const observer = new ResizeObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(fit);
  });
  for (const node of [stage, ...cellNodes]) observer.observe(node);
  fit();
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
  };
}
