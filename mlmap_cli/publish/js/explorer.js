// Puts the notebook's own view of an explorer on the page, with a stand-in for the kernel behind it.

import { Explorer } from "../../../mlmap_core/widgets/js/explorer/explorer.js";
import { View } from "../../../mlmap_core/widgets/js/explorer/view.js";
import { make, update } from "../../../mlmap_core/widgets/js/shared/page.js";
import { download } from "./frame_files.js";
import { KernelStandIn } from "./kernel_stand_in.js";
import { LockLine } from "./lock_line.js";
import { PageModel } from "./model.js";

/** @import { Prerendered } from "./kernel_stand_in.js" */

const NOT_LOADED = "A still picture, since its frames could not be loaded. Reload the page, or";
const NARROW = 608; // CSS pixels. Only a guess at the view's choice, to fetch the right frames.
const MOST_AHEAD = 24; // files

/**
 * @param {HTMLElement} figure holds a still picture, and a caption that leads to the notebook
 * @param {Prerendered} prerendered
 */
export function showExplorer(figure, prerendered) {
  const model = new PageModel({}, (request) => standIn.receive(request));
  const standIn = new KernelStandIn(prerendered, (message) => model.emit("msg:custom", message));
  standIn.narrow = figure.clientWidth < NARROW;
  const caption = /** @type {HTMLElement} */ (figure.querySelector(".recorded-state"));
  Promise.all([download(prerendered.first[Number(standIn.narrow)]), standIn.loaded]).then(
    ([bytes]) => {
      model.traits = { first: standIn.setting(), first_frame: bytes };
      const el = make("div");
      figure.querySelector(".still")?.replaceWith(make("div", { className: "mlmap-explorer" }, el));
      const explorer = new Explorer(model);
      explorer.narrow = standIn.narrow;
      const [view, line] = [new View(explorer, el), new LockLine(explorer)];
      view.controls.root.after(line.root);
      explorer.views.add(view).add(line);
      explorer.link.inbox.then(() => explorer.refresh());
      const parts = "partial" in figure.dataset ? ", and the parts that are left out" : "";
      update(caption, { textContent: `These frames are recorded. For any other setting${parts},` });
      loadOnApproach(figure, standIn);
    },
    () => update(caption, { textContent: NOT_LOADED }),
  );
  return standIn;
}

/**
 * A finger gives no warning, so fetch what her next move may need while the explorer is near.
 * @param {HTMLElement} figure
 * @param {KernelStandIn} standIn
 */
function loadOnApproach(figure, standIn) {
  let isNear = false;
  let turn = 0;
  async function load() {
    const mine = ++turn;
    for (const file of isNear ? standIn.nextFiles().slice(0, MOST_AHEAD) : []) {
      if (mine === turn) await download(file).catch(() => {}); // she is told when it is used
    }
  }
  const approach = new IntersectionObserver(
    (entries) => {
      isNear = entries[entries.length - 1].isIntersecting;
      load();
    },
    { rootMargin: "50% 0px" },
  );
  const begin = () => approach.observe(figure); // not at once, which would swell the first load
  if (scrollY) begin();
  for (const type of ["scroll", "pointerdown", "keydown"])
    addEventListener(type, begin, { once: true });
  standIn.watchers.add(load);
}
