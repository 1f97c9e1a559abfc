// Puts the notebook's own view of an explorer on the page, with a projector behind it.

import makeWidget from "../../../mlmap_core/widgets/js/explorer/index.js";
import { make, makeButton, update } from "../../../mlmap_core/widgets/js/shared/page.js";
import { PageModel } from "./model.js";
import { Projector } from "./projector.js";
import { download } from "./recording.js";

/** @import { Recording } from "./recording.js" */

const NOT_LOADED = "A still picture, since its frames could not be loaded. Reload the page, or";
const LIST = new Intl.ListFormat("en-GB");
const NARROW = 608; // CSS pixels. Only a guess at the view's choice, to fetch the right frames.

/**
 * @param {HTMLElement} figure holds a still picture, and a caption that says what was recorded
 * @param {Recording} recording
 */
export function showExplorer(figure, recording) {
  const model = new PageModel({}, (request) => projector.receive(request));
  const projector = new Projector(recording, (message) => model.emit("msg:custom", message));
  projector.narrow = figure.clientWidth < NARROW;
  const state = /** @type {HTMLElement} */ (figure.querySelector(".recorded-state"));
  download(projector.case.still.files[Number(projector.narrow)]).then(
    (bytes) => {
      model.traits = { first: projector.setting(), first_frame: bytes };
      const el = make("div");
      figure.querySelector(".still")?.replaceWith(make("div", { className: "mlmap-explorer" }, el));
      const widget = makeWidget();
      widget.initialize({ model });
      widget.render({ model, el });
      describeRecording(state, projector, "partial" in figure.dataset);
      loadOnApproach(figure, projector);
    },
    () => update(state, { textContent: NOT_LOADED }),
  );
  return projector;
}

/**
 * @param {HTMLElement} line
 * @param {Projector} projector
 * @param {boolean} isPartial whether the explorer has parts that only a kernel can run
 */
function describeRecording(line, projector, isPartial) {
  const text = make("span");
  const undo = makeButton("Undo the change", () => projector.showCase(projector.spot.number));
  const lacks = make("span");
  line.replaceChildren(text, " ", undo, " ", lacks);
  function describe() {
    const { reels, controls, buttons, run, fixed } = projector.case;
    const { isChanged } = projector;
    const pair = reels.map(({ stops = {} }) => Object.keys(stops)).find(({ length }) => length > 1);
    const labels = controls.filter(({ name }) => pair?.includes(name)).map(({ label }) => label);
    const sentences = ["These frames are recorded."];
    if (pair) sentences.push(`You can move ${labels.join(" and ")} together.`);
    if (reels.length + Object.keys(buttons).length > 1) {
      sentences.push(`${pair ? "Otherwise, one" : "One"} change at a time: each undoes the last.`);
    }
    if (run && isChanged) sentences.push("Only the end of the changed run was recorded.");
    update(text, { textContent: sentences.join(" ") });
    const wants = ["other settings"];
    if (controls.some(({ name }) => !projector.reelOf(name))) wants.push("what is greyed out");
    if (fixed) wants.push("points that have no ring here");
    if (isPartial) wants.push("the parts that are left out");
    update(lacks, { textContent: `For ${LIST.format(wants)},` });
    update(undo, { hidden: !(run && isChanged) });
  }
  projector.watchers.add(describe);
  describe();
}

/**
 * A finger gives no warning, so fetch a case's reels, one by one, while its explorer is near.
 * @param {HTMLElement} figure
 * @param {Projector} projector
 */
function loadOnApproach(figure, projector) {
  let isNear = false;
  let loading = "";
  async function load() {
    const wanted = () => (isNear ? `${projector.spot.number} ${projector.narrow}` : "");
    if (loading === wanted()) return;
    const mine = wanted();
    loading = mine;
    const { run, reels } = projector.case;
    for (const reel of run ? [run, ...reels] : reels) {
      if (!mine || loading !== mine) return;
      await download(reel.files[Number(projector.narrow)]).catch(() => {}); // told when it is used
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
  projector.watchers.add(load);
}
