// Two mendings of the stock sliders.

/**
 * A slider that is given a value rounds it to a step and sends that back, as if the user had moved
 * it. During a drag on the picture these late echoes would pull the picture backwards.
 */
async function silenceEchoes(model) {
  for (const reference of model.get("sliders")) {
    const slider = await model.widget_manager.get_model(reference.replace("IPY_MODEL_", ""));
    const set = slider.set;
    let setting = false;
    slider.set = (...args) => {
      if (setting) return slider;
      setting = true;
      try {
        return set.apply(slider, args);
      } finally {
        setting = false;
      }
    };
  }
}

/** Their handles and editable numbers have no name for a screen reader. */
function nameSliders(root) {
  for (const handle of root.querySelectorAll(".noUi-handle:not([aria-label])")) {
    const slider = handle.closest(".widget-slider");
    const name = slider.querySelector(".widget-label").textContent;
    if (!name) continue;
    handle.ariaLabel = name;
    const number = slider.querySelector(".widget-readout");
    Object.assign(number, { role: "textbox", ariaLabel: `${name}, as a number` });
  }
}
