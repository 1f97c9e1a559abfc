// Choose a table: upload a file, type the path of one, or take an offer to read it another way.

import { followKernel, keepListening } from "../../../mlmap_core/widgets/js/shared/host.js";
import { make, makeButton, shareKeys } from "../../../mlmap_core/widgets/js/shared/page.js";

/** @import { Model } from "../../../mlmap_core/widgets/js/shared/host.js" */

/**
 * @typedef {{label: string, id: string}} Button
 * @typedef {{text: string, buttons: Button[]}} Offer
 */

/** @param {Model} model */
function makeFileInput(model) {
  const input = make("input", { type: "file", accept: model.get("suffixes"), hidden: true });
  input.onchange = async () => {
    const file = input.files?.[0];
    if (!file) return;
    // A larger message would break the connection, so the kernel gets only the size, and explains.
    const fits = file.size <= model.get("upload_limit");
    const content = fits ? await file.arrayBuffer() : new ArrayBuffer(0);
    model.send({ name: file.name, size: file.size }, undefined, [content]);
    input.value = ""; // so that the same file can be sent again, once it is mended
  };
  return input;
}

/** @param {Model} model */
function makePathBox(model) {
  const box = make("input", {
    type: "text",
    className: "mlmap-button", // for its frame
    ariaLabel: "Path of a table",
    placeholder: "or type a path, then Enter",
    spellcheck: false,
    onkeydown: ({ key, ctrlKey }) => {
      const isEnter = key === "Enter" && !ctrlKey;
      if (isEnter && box.value.trim()) model.send({ path: box.value });
    },
  });
  return box;
}

/** @param {{model: Model, el: HTMLElement}} widget */
function render({ model, el }) {
  const [file, path] = [makeFileInput(model), makePathBox(model)];
  const upload = makeButton("Upload a table", () => file.click());
  const megabytes = model.get("upload_limit") / 1e6;
  const advice = `Up to ${megabytes} MB. Public Binder is no place for private data.`;
  const earlier = make("span", { className: "mlmap-earlier" });
  const refusal = make("div", { className: "mlmap-error mlmap-offer", role: "alert" });
  const offers = make("div", { className: "mlmap-offers mlmap-scrolls", role: "status" });
  const row = make("div", { className: "mlmap-source" }, upload, file, path, earlier);
  row.append(make("small", {}, advice));
  el.classList.add("mlmap-chooser");
  el.append(row, refusal, offers);
  shareKeys(el);

  /** @param {Button} button */
  const button = ({ label, id }) =>
    makeButton(label, () => {
      upload.focus(); // the pressed button is about to go, and the focus would go with it
      model.send({ button: id });
    });
  /** @param {Offer} offer which is empty if there is none */
  const parts = (offer) => (offer.text ? [offer.text, ...offer.buttons.map(button)] : []);
  /** @param {Offer} offer */
  const line = (offer) => make("div", { className: "mlmap-offer" }, ...parts(offer));
  const showPath = () => Object.assign(path, { value: model.get("path") });
  const showers = {
    path: showPath,
    loads: showPath,
    earlier: () => earlier.replaceChildren(...model.get("earlier").map(button)),
    refusal: () => refusal.replaceChildren(...parts(model.get("refusal"))),
    offers: () => offers.replaceChildren(...model.get("offers").map(line)),
  };
  for (const [name, show] of Object.entries(showers)) {
    model.on(`change:${name}`, show);
    show();
  }
  return followKernel(model, el, (live) => el.toggleAttribute("inert", !live));
}

export default {
  /** @param {{model: Model}} widget */
  initialize: ({ model }) => keepListening(model),
  render,
};
