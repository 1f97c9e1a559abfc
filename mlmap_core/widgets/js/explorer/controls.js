// The presets, buttons and controls above the picture, built from what the scene declares.

import { make, makeButton, update } from "../shared/page.js";
import { makeSlider } from "./slider.js";
import { makeTextBox } from "./text_box.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Control, Frame, Track } from "./types.js" */

/**
 * @typedef {object} Field
 * @property {HTMLElement} root
 * @property {(HTMLInputElement | HTMLSelectElement)[]} inputs
 * @property {(value: any) => void} show
 */

const NO_PRESET = "Choose…";

export class Controls {
  toolbar = make("div", { className: "mlmap-toolbar" });
  grid = make("div", { className: "mlmap-controls" });
  root = make("div", { className: "mlmap-inputs" }, this.toolbar, this.grid);
  /** @type {Map<string, Field & {spec: string}>} */
  fields = new Map();
  /** @type {Explorer["setting"] | null} */
  built = null;
  tools = "";

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.restore = makeButton("", () => {
      const { offer } = explorer.kept;
      if (offer) explorer.change({ kind: "restore", kept: offer.kept });
    });
    this.reset = makeButton("Reset", () => explorer.change({ kind: "reset" }));
    this.presets = make("select", {
      onchange: () => {
        const name = this.presets.value;
        if (name) explorer.change({ kind: "preset", name }, { key: "the preset" });
      },
    });
  }

  /** @param {Frame} frame */
  show(frame) {
    const { setting, changes, sliding } = this.explorer;
    if (setting !== this.built) this.build();
    for (const [name, field] of this.fields) {
      for (const input of field.inputs) update(input, { disabled: frame.disabled.includes(name) });
      const isWaiting = changes.pending(name) || changes.pending(`slide ${name}`);
      if (sliding.aim?.name === name || !isWaiting) field.show(frame.values[name]);
    }
    const { offer } = this.explorer.kept;
    if (!offer && this.restore === document.activeElement) this.reset.focus(); // or it is lost
    update(this.restore, { hidden: !offer, textContent: offer?.label ?? "" });
    for (const button of this.toolbar.querySelectorAll("button")) {
      update(button, { disabled: frame.disabled.includes(button.textContent ?? "") });
    }
    const preset = sliding.aim?.name ? "" : (setting.preset ?? "");
    if (!changes.pending("the preset")) update(this.presets, { value: preset });
  }

  /**
   * The part of the page that made a request, if it is one of ours.
   * @param {Explorer["refused"]} request
   */
  sourceOf(request) {
    if (request?.kind === "set") return this.fields.get(request.name)?.root;
    const isTool = ["button", "preset", "reset", "restore"].includes(request?.kind ?? "");
    return isTool ? this.toolbar : undefined;
  }

  /** Only what has changed is made again, so that the rest keeps its focus. */
  build() {
    const { explorer } = this;
    const { controls, presets, buttons } = explorer.setting;
    this.built = explorer.setting;
    for (const { stops, ...control } of controls) {
      const [spec, old] = [JSON.stringify(control), this.fields.get(control.name)];
      const field = old?.spec === spec ? old : { ...makeField(control, explorer), spec };
      for (const each of field.root.querySelectorAll("option")) {
        update(each, { disabled: Boolean(stops && !stops.includes(each.value)) });
      }
      if (field === old) continue;
      field.root.dataset.name = control.name;
      if (old) old.root.replaceWith(field.root);
      else this.grid.append(field.root);
      this.fields.set(control.name, field);
    }
    const tools = JSON.stringify([presets, buttons]);
    if (tools !== this.tools) this.buildToolbar();
    this.tools = tools;
  }

  buildToolbar() {
    const { explorer } = this;
    const { presets, buttons } = explorer.setting;
    this.presets.replaceChildren(new Option(NO_PRESET, ""), ...presets.map(option));
    this.toolbar.replaceChildren(
      ...(presets.length ? [labelled("Preset", this.presets)] : []),
      ...buttons.map((label) =>
        makeButton(label, () => explorer.change({ kind: "button", label })),
      ),
      this.reset,
      this.restore,
    );
  }
}

/** @param {string} label */
const option = (label) => new Option(label, label);

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
function labelled(label, input) {
  input.ariaLabel = label;
  return make("label", { className: "mlmap-control" }, make("span", {}, label), input);
}

/**
 * @param {Control} control
 * @param {Explorer} explorer
 * @returns {Field}
 */
function makeField(control, explorer) {
  const { name, label, kind, options = [], placeholder = "" } = control;
  /** @param {unknown} value */
  const send = (value) => explorer.change({ kind: "set", name, value }, { key: name });
  if (kind === "slider") return makeSlider(/** @type {Control & Track} */ (control), explorer);
  if (kind === "text") {
    const { box, show } = makeTextBox(name, explorer, true);
    return { root: labelled(label, Object.assign(box, { placeholder })), inputs: [box], show };
  }
  if (kind === "choice") {
    const menu = make("select", { onchange: () => send(menu.value) }, ...options.map(option));
    return {
      root: labelled(label, menu),
      inputs: [menu],
      show: (value) => update(menu, { value }),
    };
  }
  const names = kind === "checkbox" ? [label] : options;
  const ticked = () => names.filter((_, index) => inputs[index].checked);
  const onchange = () => send(kind === "checkbox" ? inputs[0].checked : ticked());
  const inputs = names.map(() => make("input", { type: "checkbox", onchange }));
  const boxes = names.map((text, index) =>
    make("label", { className: "mlmap-tick" }, inputs[index], text),
  );
  const group = { className: "mlmap-checklist mlmap-scrolls", role: "group", ariaLabel: label };
  return {
    root: kind === "checkbox" ? boxes[0] : make("div", group, make("span", {}, label), ...boxes),
    inputs,
    show(value) {
      for (const [index, input] of inputs.entries()) {
        update(input, { checked: kind === "checkbox" ? value : value.includes(names[index]) });
      }
    },
  };
}
