// A checkbox for each column that could be a feature.

function render({ model, el }) {
  const title = element("span", "", { textContent: "features" });
  const list = element("div", "", { role: "group", ariaLabel: "features" });
  el.append(title, list);

  const boxes = () => [...list.querySelectorAll("input")];
  const tick = () => boxes().forEach((box) => (box.checked = model.get("value").includes(box.value)));
  const build = () => {
    list.replaceChildren();
    for (const name of model.get("options")) {
      const box = element("input", "", { type: "checkbox", value: name });
      list.appendChild(element("label")).append(box, name);
    }
    tick();
  };
  list.addEventListener("change", () => {
    model.set("value", boxes().filter((box) => box.checked).map((box) => box.value));
    model.save_changes();
  });
  model.on("change:options", build);
  model.on("change:value", tick);
  build();
}

export default { initialize, render };
