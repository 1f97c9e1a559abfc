// Puts the notebook's own view of an explorer on the page, with a stand-in for the kernel behind it.

import makeWidget from "../../../mlmap_core/widgets/js/explorer/index.js";
import { make, makeButton, update } from "../../../mlmap_core/widgets/js/shared/page.js";
import { KernelStandIn } from "./kernel_stand_in.js";
import { PageModel } from "./model.js";
import { download } from "./prerendered.js";

/** @import { Prerendered } from "./prerendered.js" */

const NOT_LOADED = "A still picture, since its frames could not be loaded. Reload the page, or";
const LIST = new Intl.ListFormat("en-GB");
const NARROW = 608; // CSS pixels. Only a guess at the view's choice, to fetch the right frames.

/**
 * @param {HTMLElement} figure holds a still picture, and a caption that says what was recorded
 * @param {Prerendered} prerendered
 */
export function showExplorer(figure, prerendered) {
  const model = new PageModel({}, (request) => standIn.receive(request));
  const standIn = new KernelStandIn(prerendered, (message) => model.emit("msg:custom", message));
  standIn.narrow = figure.clientWidth < NARROW;
  const state = /** @type {HTMLElement} */ (figure.querySelector(".recorded-state"));
  download(standIn.case.still.files[Number(standIn.narrow)]).then(
    (bytes) => {
      model.traits = { first: standIn.setting(), first_frame: bytes };
      const el = make("div");
      figure.querySelector(".still")?.replaceWith(make("div", { className: "mlmap-explorer" }, el));
      const widget = makeWidget();
      widget.initialize({ model });
      widget.render({ model, el });
      describeLimits(state, standIn, "partial" in figure.dataset);
      loadOnApproach(figure, standIn);
    },
    () => update(state, { textContent: NOT_LOADED }),
  );
  return standIn;
}

/**
 * @param {HTMLElement} line
 * @param {KernelStandIn} standIn
 * @param {boolean} isPartial whether the explorer has parts that only a kernel can run
 */
function describeLimits(line, standIn, isPartial) {
  const text = make("span");
  const undo = makeButton("Undo the change", () => standIn.showCase(standIn.spot.number));
  const lacks = make("span");
  line.replaceChildren(text, " ", undo, " ", lacks);
  function describe() {
    const { sweeps, controls, buttons, run, fixed } = standIn.case;
    const { isChanged } = standIn;
    const pair = sweeps
      .map(({ stops = {} }) => Object.keys(stops))
      .find(({ length }) => length > 1);
    const labels = controls.filter(({ name }) => pair?.includes(name)).map(({ label }) => label);
    const sentences = ["These frames are recorded."];
    if (pair) sentences.push(`You can move ${labels.join(" and ")} together.`);
    if (sweeps.length + Object.keys(buttons).length > 1) {
      sentences.push(`${pair ? "Otherwise, one" : "One"} change at a time: each undoes the last.`);
    }
    if (run && isChanged) sentences.push("Only the end of the changed run was recorded.");
    update(text, { textContent: sentences.join(" ") });
    const wants = ["other settings"];
    if (controls.some(({ name }) => !standIn.sweepOf(name))) wants.push("what is greyed out");
    if (fixed) wants.push("points that have no ring here");
    if (isPartial) wants.push("the parts that are left out");
    update(lacks, { textContent: `For ${LIST.format(wants)},` });
    update(undo, { hidden: !(run && isChanged) });
  }
  standIn.watchers.add(describe);
  describe();
}

/**
 * A finger gives no warning, so fetch a case's sweeps, one by one, while its explorer is near.
 * @param {HTMLElement} figure
 * @param {KernelStandIn} standIn
 */
function loadOnApproach(figure, standIn) {
  let isNear = false;
  let loading = "";
  async function load() {
    const wanted = () => (isNear ? `${standIn.spot.number} ${standIn.narrow}` : "");
    if (loading === wanted()) return;
    const mine = wanted();
    loading = mine;
    const { run, sweeps } = standIn.case;
    for (const sweep of run ? [run, ...sweeps] : sweeps) {
      if (!mine || loading !== mine) return;
      await download(sweep.files[Number(standIn.narrow)]).catch(() => {}); // told when it is used
    }
  }
  const approach = new IntersectionObserver(
    (entries) => {
      isNear = entries[entries.length - 1].isIntersecting;
      load();
    },
    { rootMargin: "50% 0px" },
  );
  approach.observe(figure);
  standIn.watchers.add(load);
}
